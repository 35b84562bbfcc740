#include "runtime/grid.h"
#include "runtime/random_kernel.h"

#include <fmt/format.h>

#include <algorithm>
#include <random>

namespace gridsan::runtime_test {

RandomKernel make_random_layout(std::uint32_t seed, bool is_faulty) {
    std::mt19937 random(seed);
    const auto pick = [&]<class T>(std::initializer_list<T> choices) {
        return choices.begin()[random() % choices.size()];
    };
    const auto [type, bytes] = pick({std::pair{"uchar", 1U},
                                     {"ushort", 2},
                                     {"uint", 4},
                                     {"uint", 4},
                                     {"ulong", 8},
                                     {"uint2", 8},
                                     {"uchar4", 4},
                                     {"uint4", 16}});
    const std::uint32_t step = 1 + random() % 4;
    const bool is_local = random() % 3 == 0;

    runtime::Grid grid{.dimensions = 2};
    grid.local = pick({runtime::Extent{1, 1, 1}, {3, 2, 1}, {8, 8, 1}, {16, 3, 1}, {32, 2, 1}, {40, 1, 1}, {96, 1, 1}});
    grid.global = {grid.local[0] * (1 + (90 + random() % 400) / grid.local[0]), 2 * grid.local[1], 1};
    grid.global[0] -= is_local ? 0 : random() % 2 * (random() % grid.local[0]);
    grid.offset = {random() % 2 * 77, random() % 3, 0};
    const std::uint64_t items = runtime::volume(grid.global);

    std::string source = fmt::format(R"(typedef {0} T;
#define STEP {1}
kernel void layout(global T* out, global const T* in, global uint* total) {{
int gid = (get_global_id(1) - {2}) * get_global_size(0) + get_global_id(0) - {3};
T value = in[gid * STEP];
)",
                                     type, step, grid.offset[1], grid.offset[0]);
    source += !is_local ? "int at = gid * STEP; global T* cells = out;\n"
                        : fmt::format("int at = (get_local_id(1) * get_local_size(0) + get_local_id(0)) * STEP;\n"
                                      "local T cells[{} * STEP + {}];\n"
                                      "for (int k = 0; k < STEP; k++) cells[at + k] = in[gid * STEP + k];\n"
                                      "barrier(CLK_LOCAL_MEM_FENCE);\n",
                                      runtime::volume(grid.local), random() % 2);
    if (random() % 3 == 0)
        source += fmt::format("at = {} * STEP - at;\n", (is_local ? runtime::volume(grid.local) : items) - 1);
    const std::uint32_t statements = 1 + random() % 3;
    const std::uint32_t faulty_statement = random() % statements;
    for (std::uint32_t index = 0; index < statements; ++index) {
        const std::string place = fmt::format("cells[at + {}]", random() % step);
        source += pick({"", "", "if (gid % 3) ", "if (gid & 4) ", "if (gid > 21) "});
        source += pick({place + " += value;\n", place + " = value + (T)(1);\n", "value ^= " + place + ";\n"});
        if (is_faulty && index == faulty_statement) {
            const std::string stray = fmt::format("cells[at + {} * STEP]", pick({-1, 1, 1, 16, 32}));
            source += fmt::format("cells[at] += value;\nif ({}) {}\n",
                                  pick({std::string("1"), fmt::format("gid == {}", random() % items)}),
                                  pick({stray + " = value;", "value ^= " + stray + ";"}));
        }
    }
    if (is_local)
        source += "barrier(CLK_LOCAL_MEM_FENCE);\nout[gid * STEP] = cells[at + STEP - 1];\n";
    source += "atomic_add(&total[gid % 5], *(uchar*)&value);\n}";

    Words input = zeros((items * step * bytes + 3) / 4);
    std::ranges::generate(input.values, std::ref(random));
    return {source, grid, {input, input, zeros(5)}};
}

} // namespace gridsan::runtime_test
