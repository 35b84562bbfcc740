#include "findings/reporter.h"
#include "launch/fixture.h"
#include "launch/plan.h"

#include <cstring>

namespace gridsan::launch {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

struct Binding : LaunchFileTest {
    /// Line 2 of the file holds the launch.
    [[nodiscard]] Plan plan(const std::string& name, const std::string& source, const std::string& launch) const {
        folder.write(name, source);
        return prepare(read("source = '" + name + "'\nlaunch = [{ kernel = 'k', " + launch + " }]\n" +
                            "buffers.data = { type = 'int', count = 64, range = [0, 1] }\n"
                            "images.picture = { format = 'rgba8Unorm', size = [4, 2], fill = 0 }\n"));
    }

    [[nodiscard]] std::vector<runtime::Argument> opencl_arguments(const std::string& parameters,
                                                                  const std::string& args) const {
        const std::string types = "typedef union { int i; float f; } Either;\n"
                                  "typedef struct { char tag; int2 at; short grid[2][2]; Either u; } Record;\n";
        return plan("k.cl", types + "kernel void k(" + parameters + ") {}", "global = [1], args = { " + args + " }")
            .launches.at(0)
            .arguments;
    }
};

std::vector<std::int32_t> words_of(std::span<const std::byte> bytes) {
    std::vector<std::int32_t> words(bytes.size() / 4);
    std::memcpy(words.data(), bytes.data(), bytes.size());
    return words;
}

std::vector<std::int32_t> words_of(const runtime::Argument& argument) {
    if (const auto* buffer = std::get_if<runtime::MemoryArgument>(&argument))
        return words_of({buffer->memory->data(), buffer->size});
    return words_of(std::span(std::get<runtime::ValueArgument>(argument)));
}

TEST_F(Binding, ValuesTakeTheirParametersLayout) {
    const auto arguments = opencl_arguments(
        "int3 v, Record r", "1 = { tag = 7, at = [8, 9], grid = [[1, 0], [2, 0]], u = { f = 1 } }, v = [1, 2, 3]");
    EXPECT_THAT(words_of(arguments.at(0)), ElementsAre(1, 2, 3, 0));
    EXPECT_THAT(words_of(arguments.at(1)), ElementsAre(7, 0, 8, 9, 1, 2, 0x3f800000, 0));
}

TEST_F(Binding, ValuesForAConstantPointerBecomeAReadOnlyBuffer) {
    const auto arguments = opencl_arguments("constant int* a, constant int2* b, const global int2* c",
                                            "a = [1, 2, 3], b = [4, 5], c = [[6, 7], [8, 9]]");
    EXPECT_THAT(words_of(arguments.at(0)), ElementsAre(1, 2, 3));
    EXPECT_THAT(words_of(arguments.at(1)), ElementsAre(4, 5));
    EXPECT_THAT(words_of(arguments.at(2)), ElementsAre(6, 7, 8, 9));
    EXPECT_EQ(std::get<runtime::MemoryArgument>(arguments.at(0)).access, abi::Access::ReadOnly);
}

TEST_F(Binding, AnOffsetMovesThePointerAndASizeMakesAWindow) {
    const auto arguments = opencl_arguments(
        "global int* a, global int* b, global int* c",
        "a = { buffer = 'data', offset = 16 }, b = { buffer = 'data', offset = 128, size = 8 }, c = { null = true }");
    const auto bounds = [&](std::size_t index) {
        const auto& buffer = std::get<runtime::MemoryArgument>(arguments.at(index));
        return std::array{buffer.begin, buffer.size, buffer.pointer_offset};
    };
    EXPECT_THAT(bounds(0), ElementsAre(0, 256, 16));
    EXPECT_THAT(bounds(1), ElementsAre(128, 8, 0));
    EXPECT_EQ(std::get<runtime::MemoryArgument>(arguments.at(2)).memory, nullptr);
}

TEST_F(Binding, RefusesABadArgumentWithItsLineAndReason) {
    const std::array<std::string, 3> cases[] = {
        {"int width", "widht = 1", "kernel `k` has no parameter `widht`; did you mean `width`?"},
        {"int a, float b", "a = 1", "`args` lacks `b` (float) for kernel `k`"},
        {"int a", "a = 1, 0 = 2", "`a` and `0` are the same parameter"},
        {"uint a", "a = -1", "`a` must be a whole number from 0 to 4294967295 (uint), not -1"},
        {"float a", "a = 'data'", "`a` must be a number, not the string \"data\""},
        {"int2 a", "a = [1, 2, 3]", "`a` must be a list of 2 items"},
        {"Record r", "r = 1", "`r` must be a table of the members of `Record`"},
        {"Record r", "r = { tag = 1 }", "`r` has no `at`"},
        {"Either u", "u = { i = 1, f = 2 }", "`u` is a union, so give exactly one member"},
        {"global int* p", "p = 'dat'", "there is no buffer `dat` for `p`; did you mean `data`?"},
        {"global int* p", "p = 'picture'", "there is no buffer `picture`"},
        {"global int* p", "p = [1]", "`p` must be a buffer's name"},
        {"global int* p", "p = { buffer = 'data', offset = 2, size = 4 }", "`offset` must be a multiple of 4 bytes"},
        {"global int* p", "p = { buffer = 'data', offset = 252, size = 8 }",
         "`size` must be a whole number from 1 to 4,"},
        {"local int* p", "p = 'data'", "`p` must be local memory"},
        {"local int* p, local int* q", "p = { local = 65536 }, q = { local = 4 }",
         "kernel `k` needs 65,540 bytes of local"},
        {"read_only image3d_t p", "p = 'picture'",
         "`p` has type image3d_t, so image `picture` needs size = [width, height, depth]"},
        {"sampler_t s", "s = { address = 'repeat', normalized = false }", "address \"repeat\" needs normalized"},
    };
    for (const auto& entry : cases)
        EXPECT_THAT(refusal([&] { return opencl_arguments(entry[0], entry[1]); }), HasSubstr("l.toml:2: " + entry[2]));
}

TEST_F(Binding, ChecksAnOpenClGrid) {
    const std::string free = "kernel void k() {}";
    const std::string fixed = "__attribute__((reqd_work_group_size(8, 2, 1))) kernel void k() {}";
    EXPECT_THAT(plan("k.cl", fixed, "global = [16, 4]").launches.at(0).grid.local, ElementsAre(8, 2, 1));
    const std::array<std::string, 3> cases[] = {
        {free, "global = [100], local = [64]",
         "the global size 100 is not a multiple of the local size 64; round it up to 128"},
        {free, "global = [64, 64], local = [64, 64]", "a work-group of 64 x 64 is too large: the device allows 1,024"},
        {fixed, "global = [16], local = [8]", "kernel `k` requires a work-group of 8 x 2, not 8"},
        {"kernel void kk() {}", "global = [1]", "unknown kernel `k`; expected `kk`"},
    };
    for (const auto& entry : cases)
        EXPECT_THAT(refusal([&] { return plan("k.cl", entry[0], entry[1]); }), HasSubstr("l.toml:2: " + entry[2]));
}

TEST_F(Binding, MetalBindsByIndexAndTakesFunctionConstants) {
    const Plan ready =
        plan("k.metal", R"(
        constant int scale [[function_constant(3)]];
        kernel void k(device int* p [[buffer(4)]], constant int& add [[buffer(1)]], uint i [[thread_position_in_grid]]) {
            p[i] = p[i] * scale + add;
        })",
             "global = [3], local = [2], constants = { scale = 10 }, args = { 'buffer(4)' = 'data', add = 5 }");
    run(ready);
    const auto words = words_of(ready.launches.at(0).arguments.at(0));
    EXPECT_THAT(std::vector(words.begin(), words.begin() + 4), ElementsAre(5, 15, 25, 3));
    EXPECT_TRUE(findings::take_report().findings().empty());
}

TEST_F(Binding, ChecksAMetalDispatch) {
    const std::array<std::string, 3> cases[] = {
        {"kernel void k(uint i [[thread_position_in_grid]]) {}", "global = [8, 2], local = [8, 1]",
         "`i` [[thread_position_in_grid]] has 1 dimension, too few for 8 x 2 threads in the grid"},
        {"kernel void k(ushort i [[threadgroup_position_in_grid]]) {}", "groups = [65537], local = [2]",
         "`i` [[threadgroup_position_in_grid]] has 16 bits, too few for 65537 threadgroups"},
        {"[[max_total_threads_per_threadgroup(32)]] kernel void k() {}", "global = [64], local = [64]",
         "a threadgroup of 64 is too large: kernel `k` allows 32 threads"},
        {"kernel void k(threadgroup int* p [[threadgroup(0)]]) {}",
         "global = [1], local = [1], args = { p = { local = 32784 } }",
         "kernel `k` needs 32,784 bytes of threadgroup memory"},
        {"constant int n [[function_constant(0)]]; kernel void k(device int* p) { *p = n; }",
         "global = [1], local = [1], args = { p = 'data' }", "`constants` lacks `n` (int)"},
    };
    for (const auto& entry : cases)
        EXPECT_THAT(refusal([&] { return plan("k.metal", entry[0], entry[1]); }), HasSubstr("l.toml:2: " + entry[2]));
}

TEST_F(Binding, ImagesSamplersAndTheGlobalOffsetReachTheKernel) {
    folder.write("k.cl", R"(kernel void k(read_only image2d_t from, sampler_t how, global float* to) {
        to[get_global_id(0) - 1] = read_imagef(from, how, (float2)(get_global_id(0), 1.5f)).y;
    })");
    const Plan ready = prepare(read(R"(source = 'k.cl'
        buffers.to = { type = 'float', count = 2 }
        images.from = { format = 'rg32Float', size = [2, 2], range = [0, 1] }
        [[launch]]
        kernel = 'k'
        global = [2]
        offset = [1]
        args = { from = 'from', to = 'to', how = { address = 'clamp-to-zero', filter = 'linear', normalized = false } })"));
    run(ready);
    const auto* results = reinterpret_cast<const float*>(ready.allocations.at(0).memory->data());
    EXPECT_THAT(std::vector(results, results + 2), ElementsAre(6, 3.5));
    EXPECT_TRUE(findings::take_report().findings().empty());
}

} // namespace
} // namespace gridsan::launch
