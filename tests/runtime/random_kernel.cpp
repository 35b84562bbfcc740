#include "runtime/random_kernel.h"

#include "runtime/grid.h"

#include <random>

namespace gridsan::runtime_test {
namespace {

constexpr std::uint32_t input_words = 4096;

constexpr const char* preamble = R"(
typedef struct { uchar tag; uint items[3]; ushort rank; } Record;
kernel void random(global const uint* in, global uint* out, global uint* counters, global uint* fresh) {
    local uint front[SIZE], back[SIZE], sparse[SIZE + 1];
    local uint *written = front, *shown = back;
    const uint lid = get_local_id(1) * get_local_size(0) + get_local_id(0);
    const uint group = get_group_id(1) * get_num_groups(0) + get_group_id(0), gid = group * SIZE + lid;
    uint a = in[gid], b = lid, c = group, own[5] = {1, 2, 3, 4, 5}, unset, partly[4];
    uint4 v = (uint4)(gid, 1, 2, 3);
    Record record;
    record.tag = record.rank = record.items[0] = record.items[1] = record.items[2] = partly[0] = 7;
    shown[lid] = a;
    if (lid % 2)
        sparse[lid] = b;
    barrier(CLK_LOCAL_MEM_FENCE);
)";

/// In a pattern, `$` stands for an expression, `#` for a small number, `?` for a variable and `@` for statements.
class Generator {
public:
    explicit Generator(std::uint32_t seed) : random_(seed) {}

    std::uint32_t below(std::size_t bound) { return random_() % bound; }

    std::string body(bool is_faulty) {
        std::string text;
        const std::uint32_t phases = 1 + below(3);
        const std::uint32_t faulty_phase = is_faulty ? below(phases) : phases;
        for (std::uint32_t phase = 0; phase < phases; ++phase) {
            text += expand("@", 2);
            if (phase == faulty_phase)
                text += expand(
                    pick({"", "if (group == 1)\n", "if (gid + 1 == TOTAL)\n", "if ($ % 7 == 0)\n"}) + fault(), 1);
            text += expand(exchange(), 1);
        }
        return text +
               expand("if ($ % 5 == 0) return;\n@fresh[gid] = a ^ b ^ c ^ v.x ^ v.w ^ own[a % 5] ^ record.items[1];\n}",
                      1);
    }

private:
    std::string pick(std::initializer_list<const char*> choices) { return choices.begin()[below(choices.size())]; }

    std::string expand(const std::string& pattern, int depth) {
        std::string text;
        for (const char letter : pattern) {
            if (letter == '$')
                text += expression(2);
            else if (letter == '#')
                text += std::to_string(1 + below(4));
            else if (letter == '?')
                text += pick({"a", "b", "c"});
            else if (letter != '@')
                text += letter;
            for (std::uint32_t count = letter == '@' ? 1 + below(3) : 0; count > 0; --count)
                text += statement(depth);
        }
        return text;
    }

    std::string expression(int depth) {
        if (depth == 0 || below(4) == 0)
            return expand(pick({"?", "?", "lid", "gid", "group", "#u", "v.y", "in[gid + #]", "in[group]", "out[gid]",
                                "shown[lid]", "shown[(lid + #) % SIZE]", "own[#]", "in[(gid - #) / # % 4096]"}),
                          0);
        std::string text = pick({"(~ + ~)",
                                 "(~ - ~)",
                                 "(~ * ~)",
                                 "(~ ^ ~)",
                                 "(~ >> ~)",
                                 "(~ / (~ | 1))",
                                 "(uint)((int)~ % ((int)~ | 1))",
                                 "min(~, ~)",
                                 "(uint)(~ < ~)",
                                 "(uint)(~ % 3 && ~ % 2)",
                                 "in[~ % 4096]",
                                 "shown[~ % SIZE]",
                                 "own[~ % 5]",
                                 "record.items[~ % 3]",
                                 "(uint)((global const uchar*)in)[gid + ~ % 2]",
                                 "(uint)(sin((float)(~ % 99)) * 1e3f + 2e3f)",
                                 "(uint)(short)((float)~ - 3e4f)",
                                 "(uint)((ulong)~ * ~ >> 20)",
                                 "rotate(~, ~)",
                                 "as_uint(as_uchar4(~).wzyx)"});
        for (std::size_t hole = 0; (hole = text.find('~')) != std::string::npos;)
            text.replace(hole, 1, expression(depth - 1));
        return text;
    }

    std::string statement(int depth) {
        if (depth > 0 && below(2) == 0)
            return expand(pick({"if ($ % 2) {\n@}\n", "if (group % 2) {\n@} else {\n@}\n",
                                "if ($ > $) {\n@} else {\n@}\n", "for (uint i = 0; i < #; i++) {\n@? += i;\n}\n",
                                ("for (uint i = $ % 4; i < 4; i++) {\nif ($ % 4 == 0) continue;\n@if ($ % 4 == 0) "
                                 "break;\n? += i;\n}\n"),
                                "for (uint i = 0; i < in[group] % 5; i++) {\n@if (in[i] % 3 == 0) break;\n}\n",
                                "switch ($ % 4) {\ncase 0:;\n@case 1:;\n@break;\ncase 2:;\n@}\n"}),
                          depth - 1);
        return expand(
            pick({"? += $;\n", "? = $;\n",
                  "{ uint spare = sparse[lid] + fresh[gid] * (lid & 2); if (lid % 4 == 1) ? += spare; }\n",
                  "own[$ % 5] = $;\n", "out[gid] += $;\n", "record.items[$ % 3] = $;\n",
                  "v = v.yzwx + vload4(gid, in);\n", "v.xw += (uint2)($, $);\n", "atomic_add(&counters[$ % 4], $);\n",
                  "atomic_max(&counters[4], $);\n", "((global uchar*)out)[4 * gid + $ % 4] = $;\n",
                  "{ Record copy = record; copy.items[0] += $; record = copy; }\n",
                  "{ uint* either = own; if ($ % 2) either = record.items; either[$ % 3] ^= $; }\n"}),
            0);
    }

    std::string exchange() {
        return pick(
            {"written[lid] = $;\nbarrier(CLK_LOCAL_MEM_FENCE);\n{ local uint* old = shown; shown = written; "
             "written = old; }\n",
             "for (uint i = 0; i < in[group] % 3; i++) {\nb = $;\nbarrier(CLK_LOCAL_MEM_FENCE);\nshown[SIZE - "
             "1 - lid] = b;\n"
             "barrier(CLK_LOCAL_MEM_FENCE);\n@}\n",
             "barrier(CLK_GLOBAL_MEM_FENCE);\na += out[group * SIZE + (lid + #) % "
             "SIZE];\nbarrier(CLK_GLOBAL_MEM_FENCE);\n",
             "b ^= work_group_scan_inclusive_add($) + work_group_reduce_max($);\n",
             "b = $;\nbarrier(CLK_LOCAL_MEM_FENCE);\nwritten[lid] = b;\nsub_group_barrier(CLK_LOCAL_MEM_FENCE);\nb += "
             "written[lid & ~3u];\nsub_group_barrier(CLK_LOCAL_MEM_FENCE);\nwritten[lid] += "
             "b;\nbarrier(CLK_LOCAL_MEM_FENCE);\n",
             "barrier(CLK_LOCAL_MEM_FENCE);\n{ event_t copied = async_work_group_strided_copy(written, in + group, "
             "SIZE, #, 0);\n@barrier(CLK_LOCAL_MEM_FENCE);\nwait_group_events(1, &copied); }\nc += written[$ % "
             "SIZE];\nbarrier(CLK_LOCAL_MEM_FENCE);\n",
             "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);\n{ event_t copied = async_work_group_copy(out + "
             "group * SIZE, shown, SIZE, 0);\nwait_group_events(1, &copied); }\nbarrier(CLK_GLOBAL_MEM_FENCE);\n",
             "b = $;\nbarrier(CLK_LOCAL_MEM_FENCE);\natomic_add(&shown[b % SIZE], a);\nbarrier(CLK_LOCAL_MEM_FENCE);\n",
             "c += sub_group_reduce_add($) + sub_group_broadcast($, 0);\n"});
    }

    std::string fault() {
        return pick({"out[gid + TOTAL - #] = $;\n",
                     "a += in[gid - #];\n",
                     "own[$ % 6] = 1;\n",
                     "record.items[$ % 4] = 2;\n",
                     "a += shown[lid + 1];\n",
                     "shown[lid] += shown[(lid + 1) % SIZE];\n",
                     "out[group] = lid;\n",
                     "counters[5] += 1;\n",
                     "a += out[(gid + SIZE) % TOTAL], out[gid] = a;\n",
                     "if (unset) a++;\n",
                     "{ written[lid] = a; sub_group_barrier(CLK_LOCAL_MEM_FENCE); b += written[(lid + 1) % SIZE]; }\n",
                     ("{ barrier(3); event_t copied = async_work_group_copy(written, in, SIZE, 0); barrier(3); b += "
                      "written[lid]; wait_group_events(1, &copied); }\n"),
                     ("{ b += shown[lid]; event_t copied = async_work_group_copy(shown, in, SIZE, 0); "
                      "wait_group_events(1, &copied); }\n"),
                     "out[gid] = sparse[$ % SIZE];\n",
                     "a += in[partly[$ % 4] % 9];\n",
                     "out[gid] = fresh[gid];\n",
                     "a /= $ % 9;\n",
                     "if (lid % 3) barrier(CLK_LOCAL_MEM_FENCE);\n",
                     "v += *(global const uint4*)(in + $ % 8);\n",
                     "{ out[gid] = a; barrier(CLK_LOCAL_MEM_FENCE); b += out[group * SIZE]; }\n",
                     "while (b != 77777) b &= 255;\n"});
    }

    std::mt19937 random_;
};

} // namespace

RandomKernel make_random_kernel(std::uint32_t seed, bool is_faulty) {
    constexpr std::array<runtime::Extent, 7> shapes{
        {{1, 1, 1}, {5, 1, 1}, {16, 1, 1}, {40, 1, 1}, {64, 1, 1}, {8, 4, 1}, {6, 7, 1}}};
    Generator generator(seed);
    const runtime::Extent local = shapes[generator.below(shapes.size())];
    const runtime::Grid grid{2, {local[0] * (2 + generator.below(5)), local[1] * (1 + generator.below(2)), 1}, local};
    const std::uint64_t total = runtime::volume(grid.global);
    Words input = zeros(input_words);
    for (std::uint32_t& word : input.values)
        word = generator.below(1ULL << 32) >> generator.below(32);
    return {"#define SIZE " + std::to_string(runtime::volume(local)) + "\n#define TOTAL " + std::to_string(total) +
                preamble + generator.body(is_faulty),
            grid,
            {input, zeros(total), zeros(8), unwritten(total)}};
}

} // namespace gridsan::runtime_test
