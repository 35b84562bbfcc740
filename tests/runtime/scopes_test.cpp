#include "runtime/word_kernel.h"

#include <gmock/gmock.h>

namespace gridsan::runtime_test {
namespace {

/// A statement that uses a dead variable if LATE is 1, and is correct if it is 0.
struct ScopeTwins {
    const char* name;
    const char* statement;
    const char* message;
};

void PrintTo(const ScopeTwins& twins, std::ostream* out) {
    *out << twins.name;
}

WordKernel kernel_with(const std::string& statement, const std::string& options) {
    return WordKernel(R"(typedef struct { int v[9]; } Nine;
        int* filled(int* to) { int own[2], *p = LATE ? own : to; p[0] = p[1] = 7; return p; }
        int* either(int value, int* other) { return LATE ? &value : other; }
        Nine from_block(int i) { { Nine made = {0}; made.v[i % 9] = 7; return made; } }
        kernel void k(global int* out) {
            int i = get_global_id(0), kept[2] = {7, 7}, *p = kept;
            )" + statement +
                          "\n}",
                      options);
}

class EndedScope : public testing::TestWithParam<ScopeTwins> {};

TEST_P(EndedScope, IsReportedForTheFaultyTwinOnly) {
    const WordKernel faulty = kernel_with(GetParam().statement, "-DLATE=1");
    const WordKernel correct = kernel_with(GetParam().statement, "-DLATE=0");
    for (const char* tier : {"exact", "vector"}) {
        const auto found = faulty.run(line_of(2, 32), {zeros(64)}, {tier});
        EXPECT_THAT(found.summary(), testing::ElementsAre("invalid-pointer at line 7")) << tier;
        EXPECT_THAT(found.text(), testing::HasSubstr(std::string(GetParam().message) + " after its scope")) << tier;
        const auto clean = correct.run(line_of(2, 32), {zeros(64)}, {tier});
        EXPECT_EQ(clean.text(), "") << tier;
        EXPECT_THAT(clean.buffers[0], testing::Each(7)) << tier;
    }
}

const auto scope_twins = std::to_array<ScopeTwins>({
    {"ReturnedArray", "out[i] = filled(kept)[i & 1];", "read of `own`"},
    {"ReturnedParameter", "out[i] = *either(i, kept);", "read of `value`"},
    {"TwoCallsAreOneMistake", "out[i] = min(*filled(kept), *filled(kept));", "read of `own`"},
    {"Block", "{ int x = 7; p = &x; out[i] = *p; } if (LATE) out[i] = *p;", "read of `x`"},
    {"WriteOnOnePath", "if (i == 40 - 99 * !LATE) { int x; p = &x; } *p = 7; out[i] = kept[0];", "write of `x`"},
    {"LoopCounterAcrossBarrier",
     "for (int n = 0; n < 7; n++) p = LATE ? &n : p; barrier(CLK_LOCAL_MEM_FENCE); out[i] = *p;", "read of `n`"},
    {"PointerKeptInMemory", "int* all[2] = {p, p}; { int x = 7; all[i & 1] = &x; } out[i] = *all[(i + !LATE) & 1];",
     "read of `x`"},
    {"Builtin", "{ int x[2] = {7, 7}; p = LATE ? x : p; } out[i] = vload2(0, p).y;", "read of `x`"},
    {"StructCopy", "Nine a = from_block(i), *q = &a; { Nine b = a; if (LATE) q = &b; } a = *q; out[i] = a.v[i % 9];",
     "read of `b`"},
});

INSTANTIATE_TEST_SUITE_P(, EndedScope, testing::ValuesIn(scope_twins),
                         [](const auto& info) { return info.param.name; });

} // namespace
} // namespace gridsan::runtime_test
