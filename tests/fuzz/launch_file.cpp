#include "launch/file/launch_file.h"

#include "fuzzer.h"
#include "launch/data/fill.h"
#include "support/descriptor.h"

void gridsan::test::fuzz(std::string_view input) {
    const Descriptor file = memory_file(input);
    for (const launch::MemorySpec& spec : launch::read_launch_file(file.path()).memories) {
        std::vector<std::byte> start(std::min<std::uint64_t>(spec.bytes(), 1024));
        launch::fill_part(spec, 0, start);
    }
}
