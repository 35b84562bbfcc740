#pragma once

#include "support/error.h"

#include <cstdint>
#include <string_view>

namespace gridsan::test {

/// Each fuzzer defines this. It may throw Error, and nothing else.
void fuzz(std::string_view input);

/// For a step whose refusal is not the end.
void may_refuse(const auto& step) {
    try {
        step();
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): a refusal is a right answer
    }
}

} // namespace gridsan::test

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    gridsan::test::may_refuse([&] { gridsan::test::fuzz({reinterpret_cast<const char*>(data), size}); });
    return 0;
}
