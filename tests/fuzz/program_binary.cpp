#include "abi/encoding.h"
#include "fuzzer.h"
#include "opencl/sources/binary.h"
#include "support/digest.h"

void gridsan::test::fuzz(std::string_view input) {
    may_refuse([&] { opencl::read_binary(input); });
    may_refuse([&] { abi::decode<abi::BuildResult>(input); });
    // With a right checksum, the input gets past the first test.
    static const std::string sound = opencl::write_binary({}, {});
    opencl::read_binary(sound.substr(0, sound.find('\n') + 1) + digest({input}) + std::string(input));
}
