#include "launch/data/npy.h"

#include "fuzzer.h"
#include "launch/data/scalars.h"
#include "support/descriptor.h"

void gridsan::test::fuzz(std::string_view input) {
    const Descriptor file = memory_file(input);
    const launch::ScalarInfo& type = launch::scalar_table[input.size() % std::size(launch::scalar_table)];
    may_refuse([&] { launch::check_npy_header(file.path(), type.scalar); });
    if (const std::uint64_t offset = launch::check_npy_header(file.path(), abi::Scalar::Float);
        offset > input.size() || (input.size() - offset) % sizeof(float) != 0)
        throw std::logic_error("the data does not fit the file");
}
