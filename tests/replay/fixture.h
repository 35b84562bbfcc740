#pragma once

#include "common/command.h"
#include "common/replays.h"
#include "findings/json.h"

#include <gmock/gmock.h>

namespace gridsan::test {

using testing::AllOf;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

struct ReplayTest : testing::Test {
    ScratchFolder folder;

    /// Runs a function of hosts/scenes.py after `words`, with no terminal.
    Outcome scene(std::vector<std::string> words, const std::string& function, bool is_faulty = true) const {
        const std::string cache = "POCL_CACHE_DIR=" POCL_CACHE;
        const std::string scenes = REPLAY_FOLDER "/hosts/scenes.py";
        words.insert(words.begin(), {"setsid", "--wait", "env", "OCL_ICD_VENDORS=libpocl.so.2", cache});
        words.insert(words.end(), {"--", GRIDSAN_PYTHON, scenes, function, is_faulty ? "1" : "0"});
        return Command(std::move(words), folder.path()).wait();
    }

    /// Two launches of a kernel that writes `out[i + shift]`, of which `out` has 8.
    void write_launches(int shift) const {
        folder.write("shift.cl", R"(typedef struct { float3 place; int codes[2]; } Lamp;
void put(global int* row, int at, Lamp lamp) {
    row[at] = lamp.codes[1];
}
kernel void shift(global int* out, int by, Lamp lamp) {
    local float tile[4];
    int lid = get_local_id(0), own[2];
    float2 pair = (float2)(lid, 0.5f);
    tile[lid] = own[lid % 2] = lid * 2;
    barrier(CLK_LOCAL_MEM_FENCE);
    printf("item %d\n", lid);
    put(out + by, get_global_id(0), lamp);
})");
        const std::string launch = "[[launch]]\nkernel = 'shift'\nglobal = 8\nlocal = 4\nargs = { out = 'out', lamp = "
                                   "{ place = [1, 2, 3], codes = [4, 5] }, by = ";
        folder.write("shift.toml", "source = 'shift.cl'\nbuffers.out = { type = 'int', count = 8, fill = 0 }\n" +
                                       launch + "0 }\n" + launch + std::to_string(shift) + " }\n");
    }

    [[nodiscard]] findings::Report report() const { return findings::parse_report(folder.read("r.json")); }
};

} // namespace gridsan::test
