#include "runtime/random_kernel.h"

#include <gtest/gtest.h>

#include <cstdlib>

namespace gridsan::runtime_test {
namespace {

/// GRIDSAN_TEST_SEEDS asks for a longer run.
std::uint32_t seed_count() {
    const char* asked = std::getenv("GRIDSAN_TEST_SEEDS");
    return asked != nullptr ? std::stoul(asked) : 16;
}

/// Runs a kernel one work-item at a time on one thread, and expects the same of every other way.
Run compare_tiers(const RandomKernel& random) {
    // A program of its own for each, since a program remembers which findings explain which values.
    const auto run = [&](const Setup& setup) {
        return WordKernel(random.source, "-cl-std=CL3.0").run(random.grid, random.buffers, setup);
    };
    Run plain = run({"exact", 1});
    for (const Setup& setup : {Setup{"exact", 3}, Setup{"auto", 2}, Setup{"vector", 1}, Setup{"vector", 3}}) {
        const Run other = run(setup);
        EXPECT_EQ(other.text(), plain.text()) << setup.tier << " on " << setup.threads;
        EXPECT_EQ(other.outcome, plain.outcome) << setup.tier << " on " << setup.threads;
        EXPECT_TRUE(other.buffers == plain.buffers) << setup.tier << " on " << setup.threads;
    }
    return plain;
}

TEST(Differential, CorrectKernelsAreSilentAndStayInTheVectorTier) {
    for (std::uint32_t seed = 0; seed < seed_count() && !HasFailure(); ++seed) {
        const RandomKernel random = make_random_kernel(seed, false);
        SCOPED_TRACE("seed " + std::to_string(seed) + "\n" + random.source);
        EXPECT_EQ(compare_tiers(random).text(), "");
        EXPECT_TRUE(WordKernel(random.source, "-cl-std=CL3.0").stays_in_vector_tier(random.grid, random.buffers));
    }
}

TEST(Differential, PlantedFaultsReadTheSameInEveryTier) {
    std::uint32_t found = 0;
    for (std::uint32_t seed = 0; seed < seed_count() && !HasFailure(); ++seed) {
        const RandomKernel random = make_random_kernel(1'000'000 + seed, true);
        SCOPED_TRACE("seed " + std::to_string(seed) + "\n" + random.source);
        found += compare_tiers(random).findings.empty() ? 0 : 1;
    }
    EXPECT_GT(found, seed_count() / 2);
}

TEST(Differential, StridedAccessesOnAnyGridReadTheSameInEveryTier) {
    std::uint32_t found = 0;
    for (std::uint32_t seed = 0; seed < 2 * seed_count() && !HasFailure(); ++seed) {
        const RandomKernel clean = make_random_layout(seed, false);
        SCOPED_TRACE("seed " + std::to_string(seed) + "\n" + clean.source);
        EXPECT_EQ(compare_tiers(clean).text(), "");
        EXPECT_TRUE(WordKernel(clean.source, "-cl-std=CL3.0").stays_in_vector_tier(clean.grid, clean.buffers));
        const RandomKernel faulty = make_random_layout(seed, true);
        SCOPED_TRACE(faulty.source);
        found += compare_tiers(faulty).findings.empty() ? 0 : 1;
    }
    EXPECT_GT(found, seed_count() * 3 / 2);
}

/// An optimiser may take a half to fit any int, and then see no need to guard INT_MIN / -1.
TEST(Differential, AConversionOutOfRangeSaturatesAndDividesSafely) {
    const RandomKernel kernel{R"(#pragma OPENCL EXTENSION cl_khr_fp16 : enable
        kernel void k(global int* n) {
            half tiny = n[0];
            int lowest = -1 / tiny;
            n[0] = lowest / n[1];
            n[1] = lowest < -100000;
        })",
                              line_of(1, 1),
                              {{{0, ~0U}}}};
    EXPECT_EQ(compare_tiers(kernel).buffers.front(), (std::vector<std::uint32_t>{1U << 31, 1}));
}

/// The vector tier leaves out checks for these clean kernels. Each twin differs only in what makes that wrong.
TEST(Differential, ShortcutsMissNothing) {
    struct Twins {
        const char* before;
        const char* clean;
        const char* faulty;
        const char* after;
    };
    constexpr const char* clear = "bins[lid] = 0; barrier(1);";
    constexpr const char* merge = "barrier(1); atomic_add(&out[lid], bins[lid]);";
    const Twins all[] = {
        {clear, "atomic_inc(&bins[lid / 3]);", "atomic_inc(&bins[lid / 3]); if (gid == 70) bins[0] = 5;", merge},
        {clear, "atomic_inc(&bins[lid / 3]);", "atomic_inc(&bins[lid / 3]); out[64 + gid] = bins[0];", merge},
        {clear, "atomic_inc(&bins[lid]);", "atomic_inc(&bins[lid + (gid == 127)]);", merge},
        {"", "bins[lid] = 0; barrier(1);", "bins[lid] = 0;", "atomic_inc(&bins[lid / 3]);"},
        {"if (lid < 60) bins[lid] = 0; barrier(1);", "if (atomic_inc(&bins[lid / 2]) > 9) out[gid] = 1;",
         "if (atomic_inc(&bins[lid]) > 9) out[gid] = 1;", ""},
        {"if (lid < 60) bins[lid] = lid; barrier(1); if (bins[", "lid % 60", "lid % 61", "]) out[gid] = 1;"},
        {"if (lid < 60) bins[lid] = lid; barrier(1); if (lid < ", "60", "61", " && bins[lid]) out[gid] = 1;"},
        {"if (lid <= get_group_id(0) % 2) bins[lid] = 1; barrier(1); if (bins[", "get_group_id(0) % 2",
         "get_group_id(0) != 0", "]) out[gid] = 1;"},
        {"atomic_add(&out[gid % 3], gid);", "", "if (gid == 200) out[0] = 1;", ""},
        {"atomic_sub(&out[gid * ", "2", "3", "], 1);"},
        {"for (uint i = 0; i < lid % 7; i++) out[", "gid", "gid - (gid == 70)", "] += i;"},
        {"for (uint i = 0; i < lid % 7; i++) if (i > 1) out[", "gid", "gid - (gid == 70)", "] += i;"},
        {"for (float x = 16777200; x < 1677", "7210", "7300", "; x += 1) out[gid] = x;"},
        {"atomic_max(&out[0], gid);", "", "if (gid == 200) out[0] = 1;", ""},
        {"out[gid * 7 % 50] = 1;", "", "if (gid == 200) out[3] = 2;", ""},
        {"out[gid * 7 % 50] = 1;", "", "bins[lid] = out[3];", ""},
        {"bins[lid] = gid; barrier(1); uint at = ", "lid * 5 % 64;", "lid * 6 % 64;",
         "if (bins[at] % 3) bins[at] += 9; barrier(1); out[gid] = bins[lid];"},
        {"bins[lid] = gid; barrier(1); event_t copied = async_work_group_copy(out + get_group_id(0) * ", "64", "63",
         ", bins, 64, 0); wait_group_events(1, &copied);"},
        {"event_t copied = async_work_group_copy(bins, out + 448, ", "64", "65",
         ", 0); wait_group_events(1, &copied);"},
    };
    for (const Twins& twins : all) {
        for (const char* middle : {twins.clean, twins.faulty}) {
            const RandomKernel kernel{std::string("kernel void k(global uint* out) {\nlocal uint bins[64];\n"
                                                  "uint lid = get_local_id(0), gid = get_global_id(0);\n") +
                                          twins.before + middle + twins.after + "\n}",
                                      line_of(4, 64),
                                      {zeros(512)}};
            SCOPED_TRACE(kernel.source);
            EXPECT_EQ(compare_tiers(kernel).findings.empty(), middle == twins.clean);
        }
    }
}

} // namespace
} // namespace gridsan::runtime_test
