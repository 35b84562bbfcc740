// What can be tested of --check with no GPU: the code that it makes, and how it words a log.
#include "abi/encoding.h"
#include "abi/kernel_code.h"
#include "findings/reporter.h"
#include "findings/text.h"
#include "guard/check/gpu_findings.h"
#include "runtime/code/compiler_client.h"
#include "runtime/code/kernel.h"
#include "support/error.h"

#include <gmock/gmock.h>

namespace gridsan::guard {
namespace {

using testing::HasSubstr;
using testing::Not;

abi::BuildResult built_from(const std::string& source) {
    return runtime::build({.name = "k.cl", .source = source, .options = "-cl-std=CL2.0"});
}

/// The PTX of a kernel `k` in groups of 16, or the reason that there is none.
std::string ptx_of(const std::string& parameters, const std::string& body) try {
    const auto built = built_from("kernel void k(" + parameters + ") {\n" + body + "}");
    return runtime::kernel_image(built.unit, abi::encode(abi::KernelRequest{0, abi::Tier::Ptx, {16, 1, 1}}));
} catch (const Error& error) {
    return error.what();
}

TEST(GpuCode, ChecksAnAccessUnlessItIsSureToBeInside) {
    const auto stores = [](const std::string& size) {
        return ptx_of("", "volatile local int tile[" + size + "]; tile[get_local_id(0)] += 1;");
    };
    EXPECT_THAT(stores("15"), HasSubstr("log_fault"));
    EXPECT_THAT(stores("16"), testing::AllOf(HasSubstr("st.shared"), Not(HasSubstr("log_fault"))));
}

TEST(GpuCode, ChecksOnlyBarriersThatMayDiverge) {
    const auto is_checked = [](const std::string& before) {
        const std::string ptx = ptx_of("global int* data, int n", "int id = get_local_id(0);" + before + "barrier(0);");
        EXPECT_NE(ptx.find("bar.sync") == std::string::npos, ptx.find("barrier.red") == std::string::npos) << ptx;
        return ptx.find("barrier.red") != std::string::npos;
    };
    EXPECT_FALSE(is_checked("if (id == 0) data[0] = 1; if (get_group_id(0) > n) return; for (int i = 0; i < n; ++i)"));
    EXPECT_FALSE(is_checked("for (int i = id; i < n; i += 16) data[i] = 0;"));
    EXPECT_TRUE(is_checked("if (id >= n) return;"));
    EXPECT_TRUE(is_checked("for (int i = id; i < n; i += 16)"));
    EXPECT_TRUE(is_checked("while (data[0] < n)"));
    EXPECT_TRUE(is_checked("int flag = 0; if (id > 3) { data[0] = 1; flag = 1; } if (flag)"));
    EXPECT_TRUE(is_checked("int i = 0; while (i < 9) { if (i == id) break; ++i; } if (i > 2)"));
}

TEST(GpuCode, TakesTablesStructsAtomicsAndPointersThroughIntegers) {
    EXPECT_THAT(ptx_of("global double* x, local int* sum, global half* h, struct P { float3 v; short s[40]; } p",
                       "constant int table[3] = {1, 2, 3}; int mine[4] = {0}; int id = get_global_id(0);"
                       "mine[id] = table[id] + p.s[id]; atomic_max(sum, mine[id & 1]); vstore_half(p.v.z, id, h);"
                       "*(global double*)((size_t)x + 8) = pow(sin(x[id]), erf(x[1]));"),
                HasSubstr(".entry gridsan_entry"));
}

TEST(GpuCode, TakesImagesAsBuffersOfPixels) {
    EXPECT_THAT(ptx_of("image3d_t from, sampler_t how, write_only image2d_t to",
                       "write_imagef(to, (int2)(get_global_id(0), 1), read_imagef(from, how, (float4)(0.3f)));"),
                testing::AllOf(HasSubstr("st.global"), HasSubstr("log_fault"), Not(HasSubstr("sust"))));
}

TEST(GpuCode, TimesOnlyLoopsThatWatchOnePlace) {
    EXPECT_THAT(ptx_of("volatile global int* flag", "while (flag[1] == 0);"), HasSubstr("globaltimer"));
    EXPECT_THAT(ptx_of("global int* flag", "while (atomic_add(flag, 0) == 0); flag[1] = 1;"), HasSubstr("globaltimer"));
    EXPECT_THAT(ptx_of("global int* list", "int i = 0; while (list[i] != 0) ++i; *list = i;"),
                Not(HasSubstr("globaltimer")));
}

TEST(GpuCode, SaysWhatItCannotCover) {
    EXPECT_EQ(ptx_of("", "printf(\"x\");"), "it calls printf (line 2)");
    EXPECT_EQ(ptx_of("global int* x", "*x = work_group_any(1);"),
              "it calls a sub-group or work-group function (line 2)");
    EXPECT_THAT(ptx_of("global ulong* x", "*(global int*)x[0] = 1;"), HasSubstr("follows a pointer"));
    EXPECT_THAT(ptx_of("", "static global int calls; ++calls;"), HasSubstr("program-scope variable `calls`"));
}

TEST(GpuFindings, ReadAsOnTheCpu) {
    const auto program =
        std::make_shared<runtime::Program>(built_from("kernel void k(global int* out) { out[get_global_id(0)] = 1; }"));
    const Grid grid{.global = {64, 1, 1}, .local = {16, 1, 1}};
    runtime::run({program, 0, {runtime::MemoryArgument{runtime::Memory::allocate(200, {}), 0, 200}}, grid});
    const findings::Finding expected = findings::take_report().findings().at(0);

    const auto log = std::make_unique<GridsanGpuLog>();
    GridsanGpuFault& logged = log->slots[5];
    logged = {.key = {.parts = {.kind = GRIDSAN_GPU_ACCESS, .object = 1}},
              .count = 14,
              .inverted_first = ~(3ULL << GRIDSAN_GPU_ITEM_BITS | 2),
              .evidence = {.offsets = {200}}};
    const std::pair<std::uint64_t, std::uint64_t> ranges[GRIDSAN_GPU_MEASURES] = {{200, 252}, {}, {50, 63},
                                                                                  {},         {}, {2, 15}};
    for (std::size_t measure = 0; measure < std::size(ranges); ++measure) {
        logged.inverted_lowest[measure] = ~(ranges[measure].first ^ 1ULL << 63);
        logged.highest[measure] = ranges[measure].second ^ 1ULL << 63;
    }
    Launch launch{.arguments = {{{.kind = Argument::Kind::Bytes, .memory = std::make_shared<MemoryRecord>()}}},
                  .grid = grid,
                  .number = 1};
    launch.arguments.values[0].memory->size = 200;

    const auto found = describe_log(*log, launch, program, 0);
    ASSERT_EQ(found.size(), 1U);
    EXPECT_EQ(findings::finding_text(found[0], false), findings::finding_text(expected, false));
}

TEST(GpuFindings, NameThePixel) {
    const auto program = std::make_shared<runtime::Program>(
        built_from("kernel void k(write_only image2d_t out) { write_imagef(out, (int2)(-2, 3), 1.0f); }"));
    const runtime::ImageLayout layout = runtime::packed_layout(CL_R, CL_FLOAT, {4, 5, 1});
    runtime::run({program,
                  0,
                  {runtime::MemoryArgument{.memory = runtime::Memory::allocate(80, {}), .size = 80, .image = layout}}});
    const findings::Finding expected = findings::take_report().findings().at(0);
    const auto& sites = runtime::kernel_of(*program, 0).code().sites;

    const auto log = std::make_unique<GridsanGpuLog>();
    log->slots[0] = {.key = {.parts = {.kind = GRIDSAN_GPU_IMAGE,
                                       .site = sites.size() - 1,
                                       .object = 1,
                                       .detail = GRIDSAN_IMAGE_WRITE | GRIDSAN_IMAGE_OUTSIDE}},
                     .count = 1,
                     .inverted_first = ~0ULL,
                     .evidence = {.offsets = {3LL << 32 | 0xfffffffe}}};
    Launch launch{.arguments = {{{.kind = Argument::Kind::Bytes, .memory = std::make_shared<MemoryRecord>()}}},
                  .number = 1};
    launch.arguments.values[0].memory->layout = layout;

    const auto found = describe_log(*log, launch, program, 0);
    ASSERT_EQ(found.size(), 1U);
    EXPECT_EQ(found[0].message, expected.message);
    EXPECT_EQ(found[0].label, "pixel (-2, 3) of 4 x 5");
}

} // namespace
} // namespace gridsan::guard
