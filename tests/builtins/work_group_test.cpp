// Work-item functions, atomics, copies and collectives.
#include "builtins/kernel_runner.h"

#include <gmock/gmock.h>

#include <numeric>

namespace gridsan::builtins_test {
namespace {

using testing::ElementsAre;
using testing::ElementsAreArray;
using testing::IsEmpty;

TEST(WorkItems, KnowTheirPlaceInARaggedGrid) {
    const TestKernel kernel(R"(kernel void place(global int* out) {
        if (get_global_linear_id() != 12 * 19 - 1)
            return;
        const int facts[] = {get_work_dim(), get_global_id(0), get_global_id(1), get_global_size(0), get_group_id(1),
                             get_num_groups(0), get_local_id(0), get_local_size(0), get_enqueued_local_size(0),
                             get_local_linear_id(), get_global_offset(1), get_global_size(7), get_global_id(7),
                             get_num_sub_groups(), get_enqueued_num_sub_groups(), get_sub_group_id(),
                             get_sub_group_local_id(), get_sub_group_size(), get_max_sub_group_size()};
        for (int i = 0; i < 19; ++i)
            out[i] = facts[i];
    })");
    std::vector<int> out(19);
    EXPECT_THAT(kernel.run({2, {19, 12, 1}, {12, 6, 1}, {100, 200, 0}}, {out}), IsEmpty());
    EXPECT_THAT(out, ElementsAre(2, 118, 211, 19, 1, 2, 6, 7, 12, 41, 200, 1, 0, 2, 3, 1, 9, 10, 32));
}

TEST(Atomics, Legacy) {
    const TestKernel kernel(R"(kernel void update(global int* n, global ulong* wide) {
        const int i = get_global_id(0);
        atomic_add(n, i); atomic_sub(n + 1, i); atomic_inc(n + 2); atomic_dec(n + 3);
        atomic_min(n + 4, i - 50); atomic_max((global uint*)n + 5, (uint)(i - 50));
        atomic_or(n + 6, i); atomic_xor(n + 7, i + 1); atomic_and(n + 8, ~i);
        if (atomic_cmpxchg(n + 9, 0, 7) == 0)
            atomic_inc(n + 10);
        atomic_xchg((global float*)n + 11, 1.0f);
        atom_add(wide, 1UL << 33); atom_max(wide + 1, (ulong)i << 57);
    })",
                            "");
    std::vector<int> n{0, 0, 0, 0, 0, 0, 0, 0, 255, 0, 0, 0};
    std::vector<std::uint64_t> wide(2);
    EXPECT_THAT(kernel.run(line_of(100, 20), {n, wide}), IsEmpty());
    EXPECT_THAT(n, ElementsAre(4950, -4950, 100, -100, -50, -1, 127, 100, 128, 7, 1, 0x3f800000));
    EXPECT_THAT(wide, ElementsAre(100ULL << 33, 99ULL << 57));
}

TEST(Atomics, C11) {
    const TestKernel kernel(R"(kernel void update(global atomic_int* n, global atomic_double* sum) {
        local atomic_uint arrived;
        if (get_local_id(0) == 0)
            atomic_init(&arrived, 0);
        work_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_device);
        if (atomic_fetch_add_explicit(&arrived, 1, memory_order_relaxed, memory_scope_work_group) == 19)
            atomic_fetch_sub(n, 1);
        if (!atomic_flag_test_and_set(n + 1))
            atomic_fetch_add_explicit(n + 2, 1, memory_order_acq_rel);
        atomic_store(n + 3, 9);
        double seen = -1;
        while (!atomic_compare_exchange_weak(sum, &seen, seen + 0.5)) {}
    })");
    std::vector<int> n(4);
    std::vector<double> sum(1);
    EXPECT_THAT(kernel.run(line_of(100, 20), {n, sum}), IsEmpty());
    EXPECT_THAT(n, ElementsAre(-5, 1, 1, 9));
    EXPECT_THAT(sum, ElementsAre(50.0));
}

TEST(Atomics, FloatLimits) {
    const TestKernel kernel(R"(kernel void limit(global atomic_float* n) {
        const float x = get_global_id(0) == 3 ? NAN : get_global_id(0) - 4.0f;
        atomic_fetch_min(n, x); atomic_fetch_min(n + 1, x + 5); atomic_fetch_max(n + 2, x); atomic_fetch_max(n + 3, x - 5);
    })");
    std::vector<float> n{9, 9, -9, -9};
    EXPECT_THAT(kernel.run(line_of(8), {n}), IsEmpty());
    EXPECT_THAT(n, ElementsAre(-4, 1, 3, -2));
}

TEST(AsyncCopies, GatherAndScatterWithStrides) {
    const TestKernel kernel(R"(kernel void copy(global const short2* in, global short2* out) {
        local short2 tile[4];
        event_t event = async_work_group_strided_copy(tile, in, 2, 2, 0);
        event = async_work_group_copy(tile + 2, in + 3, 1, event);
        wait_group_events(1, &event);
        event = async_work_group_strided_copy(out, tile, 3, 2, 0);
        wait_group_events(1, &event);
    })",
                            "");
    std::vector<short> in{1, 2, 3, 4, 5, 6, 7, 8}, out(10);
    EXPECT_THAT(kernel.run(line_of(4, 4), {in, out}), IsEmpty());
    EXPECT_THAT(out, ElementsAre(1, 2, 0, 0, 5, 6, 0, 0, 7, 8));
}

TEST(GenericPointers, TellTheirSpace) {
    const TestKernel kernel(R"(
        int describe(int* p) { return (to_global(p) != 0) + 2 * (to_local(p) != 0) + 4 * (to_private(p) != 0) + 8 * get_fence(p); }
        kernel void spaces(global int* out) {
            local int shared;
            int own;
            out[0] = describe(out); out[1] = describe(&shared); out[2] = describe(&own);
            *to_global((int*)out + 3) = 5;
        })");
    std::vector<int> out(4);
    EXPECT_THAT(kernel.run(line_of(1), {out}), IsEmpty());
    EXPECT_THAT(out, ElementsAre(1 + 16, 2 + 8, 4 + 16, 5));
}

/// What the collectives of `collect` give for values that are split into groups of `size`.
std::vector<int> expected_collectives(std::span<const int> values, std::size_t size) {
    std::vector<int> expected;
    for (std::size_t i = 0; i < values.size(); ++i) {
        const std::size_t first = i / size * size;
        const auto group = values.subspan(first, std::min(size, values.size() - first));
        const auto earlier = group.first(i - first);
        expected.insert(expected.end(),
                        {std::reduce(group.begin(), group.end()), std::ranges::min(group),
                         std::reduce(earlier.begin(), earlier.end()), std::ranges::max(group.first(i - first + 1)),
                         earlier.empty() ? INT32_MAX : std::ranges::min(earlier), group[2],
                         std::ranges::max(group) > 48, std::ranges::min(group) > -48});
    }
    return expected;
}

void expect_collectives(const std::string& scope, std::size_t local_size, std::size_t collective_size) {
    const TestKernel kernel(R"(kernel void collect(global const int* in, global int8* out) {
        const int x = in[get_global_id(0)];
        out[get_global_id(0)] = (int8)(OF(reduce_add)((float)x), OF(reduce_min)((long)x), OF(scan_exclusive_add)(x),
                                       OF(scan_inclusive_max)((double)x), OF(scan_exclusive_min)(x),
                                       OF(broadcast)(x, 2), OF(any)(x > 48), OF(all)(x > -48));
    })",
                            "-cl-std=CL3.0 -DOF(name)=" + scope + "_##name");
    std::vector<int> in(235), out(8 * in.size());
    for (std::size_t i = 0; i < in.size(); ++i)
        in[i] = static_cast<int>(i * 37 % 101) - 50;
    EXPECT_THAT(kernel.run(line_of(in.size(), local_size), {in, out}), IsEmpty());
    EXPECT_THAT(out, ElementsAreArray(expected_collectives(in, collective_size)));
}

TEST(Collectives, OverSubGroups) {
    expect_collectives("sub_group", 96, 32);
}

TEST(Collectives, Shuffles) {
    const TestKernel kernel(R"(kernel void shuffled(global int* out) {
        const int i = get_global_id(0), lane = get_sub_group_local_id();
        const int facts[] = {sub_group_shuffle(i, 3), sub_group_shuffle_xor((char)i, 6), sub_group_shuffle_up(i * 2.0f, 2),
                             sub_group_shuffle_down((long)i << 40, 4) >> 40, lane < 8 ? sub_group_shuffle(i, 7) : 0};
        for (int fact = 0; i == 37 && fact < 5; ++fact)
            out[fact] = facts[fact];
    })");
    std::vector<int> out(5);
    EXPECT_THAT(kernel.run(line_of(64, 64), {out}), IsEmpty());
    EXPECT_THAT(out, ElementsAre(35, 35, 70, 41, 39));
}

TEST(Collectives, OverWorkGroups) {
    expect_collectives("work_group", 100, 100);
}

} // namespace
} // namespace gridsan::builtins_test
