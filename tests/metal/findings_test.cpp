// The checks see through the library: a finding is at the user's line, and nothing that the library does is one.
#include "common/command.h"

#include <gmock/gmock.h>

namespace gridsan::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

/// Runs one statement, which is on line 8, in one threadgroup of 40. `full` holds 64 zeros; `blank` was never written.
Outcome run_statement(const std::string& statement) {
    const ScratchFolder folder;
    folder.write("k.metal", R"(#include <metal_stdlib>
using namespace metal;
constant bool has_extra [[function_constant(0)]];
kernel void k(device float* full, device float* blank, texture2d<float, access::read_write> image,
              constant int2& extra [[function_constant(has_extra)]], uint id [[thread_position_in_grid]]) {
    device float4* full4 = (device float4*)full;
    device float3* blank3 = (device float3*)blank;
    )" + statement + "\n}\n");
    folder.write("k.toml", R"(source = "k.metal"
buffers.full = { type = "float", count = 64, fill = 0 }
buffers.blank = { type = "float", count = 160 }
textures.image = { format = "r32Float", size = [40, 1], fill = 0 }
[[launch]]
kernel = "k"
global = [40]
local = [40]
constants = { has_extra = false }
args = { full = "full", blank = "blank", image = "image" }
)");
    return run_gridsan({"run", "k.toml"}, folder.path());
}

struct Twins {
    const char* name;
    const char* faulty;
    const char* correct;
    const char* finding;
};

void PrintTo(const Twins& twins, std::ostream* out) {
    *out << twins.name;
}

class MetalFinding : public testing::TestWithParam<Twins> {};

TEST_P(MetalFinding, IsReportedForTheFaultyTwinOnly) {
    const Outcome faulty = run_statement(GetParam().faulty);
    EXPECT_THAT(faulty.errors,
                AllOf(StartsWith(GetParam().finding), HasSubstr("--> k.metal:8:"), HasSubstr("gridsan: 1 error in")));
    EXPECT_THAT(run_statement(GetParam().correct).errors, StartsWith("gridsan: no findings"));
}

const auto all_twins = std::to_array<Twins>({
    {"SwizzledStore", "if (id < 2) full4[0].xy = id;", "if (id == 0) full4[0].xz = 1; if (id == 1) full4[0].wy = 2;",
     "error[data-race]: threads race on `full`"},
    {"CompoundAssignment", "if (id < 17) full4[id] += 1;", "if (id < 16) full4[id] += 1;", "error[out-of-bounds]"},
    {"VectorAlignment", "if (id == 0) *(device float4*)(full + 1) = 1;",
     "if (id == 0) *(device packed_float4*)(full + 1) = 1;", "error[misaligned-access]"},
    {"PaddingOfFloat3", "float3 v; v.xy = 1; blank3[id] = v;",
     "float3 v[2]; v[id % 2].xy = 1; v[id % 2].z = 2; blank3[id] = v[id % 2]; blank3[id] += blank3[id];",
     "error[uninitialized-value]"},
    {"PaddingOfStruct",
     "struct S { float3 v; char c; } s; s.v.x = 1; s.c = 2; if (id < 20) ((device S*)blank)[id] = s;",
     "struct S { float3 v; char c; } s; s.v.xyz = 1; s.c = 2; if (id < 20) ((device S*)blank)[id] = s;",
     "error[uninitialized-value]"},
    {"ValueThroughLibrary", "if (clamp(normalize(blank3[id]), 0, 1).x > 0) full[id] = 1;",
     "full[id] = select(simd_max(fract(smoothstep(0, 1, blank3[id]))), 1, true).x;", "error[uninitialized-value]"},
    {"ShuffleFromAbsentLane", "full[id] = simd_shuffle_down(1.0, 4);",
     "float next = simd_shuffle_down(1.0, 4); if (id < 36) full[id] = next;", "error[uninitialized-value]"},
    {"ShuffleIsNoBarrier", "full[id] = id; simd_sum(1); blank[id] = full[id ^ 1];",
     "full[id] = id; simdgroup_barrier(mem_flags::mem_device); blank[id] = full[id ^ 1];", "error[data-race]"},
    {"DivergentSimdBarrier", "if (id < 16) simdgroup_barrier(mem_flags::mem_none);",
     "if (id < 32) simdgroup_barrier(mem_flags::mem_none);", "error[barrier-divergence]"},
    {"TileOutsideBuffer", "simdgroup_float8x8 m; if (id < 32) simdgroup_load(m, full, 9);",
     "simdgroup_float8x8 m; if (id < 32) simdgroup_load(m, full, 8);", "error[out-of-bounds]"},
    {"ThreadgroupArray", "threadgroup half4 rows[39]; rows[id] = 1;", "threadgroup half4 rows[40]; rows[id] = 1;",
     "error[out-of-bounds]: write past the end of `rows`"},
    {"LaneOutsideVector", "float4 v = 0; full[id] = v[id % 5];", "float4 v = 0; full[id] = v[id % 4];",
     "error[out-of-bounds]"},
    {"CapturedByReference", "auto make = [](float x) { auto f = [&] { return x; }; return f; }; full[id] = make(1)();",
     "auto make = [](float x) { auto f = [=] { return x; }; return f; }; full[id] = make(1)();",
     "error[invalid-pointer]: read of `x` after its scope has ended"},
    {"ReferenceToTemporary",
     "auto same = [](thread const float& x) -> thread const float& { return x; }; "
     "full[id] = [&]() -> thread const float& { return same(id); }();",
     "auto same = [](thread const float& x) -> thread const float& { return x; }; full[id] = same(id);",
     "error[invalid-pointer]: read of a temporary after its scope has ended"},
    {"Destructor", "struct G { thread int* p; ~G() { ++*p; } }; G g = [] { int n = 0; return G{&n}; }();",
     "struct G { thread int* p; ~G() { ++*p; } }; { int n = 0; thread const G& g = G{&n}; } { int n = 0; G g{&n}; }",
     "error[invalid-pointer]: read of `n` after its scope has ended"},
    {"TextureEdge", "image.write(1, uint2(id + 1, 0));", "image.write(1, uint2(id, 0));", "error[out-of-bounds]"},
    {"MipmapLevel", "full[id] = image.read(uint2(0), 1).x;", "full[id] = image.read(uint2(0), 0).x;",
     "error[out-of-bounds]"},
    {"AbsentParameter", "int2 copy = extra; full[id] = copy.x;",
     "int2 copy = extra; full[id] = has_extra ? copy.x : 0;", "error[uninitialized-value]"},
});

INSTANTIATE_TEST_SUITE_P(, MetalFinding, testing::ValuesIn(all_twins),
                         [](const auto& info) { return info.param.name; });

TEST(MetalLogging, GoesToStandardOutput) {
    const Outcome outcome = run_statement(R"(if (id == 3) {
        os_log_default.log("thread %u: %.2f %v2hld %s", id, 0.5h, int2(-1, 2), "done");
        const os_log own("app", "tests");
        own.log_debug("a"); own.log_info("b"); own.log_error("c"); own.log_fault("d");
    })");
    EXPECT_EQ(outcome.output, "thread 3: 0.50 -1,2 done\na\nb\nc\nd\n") << outcome.errors;
}

} // namespace
} // namespace gridsan::test
