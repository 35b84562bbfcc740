#pragma once

#include "runtime/launch.h"

#include <filesystem>

namespace gridsan::launch {

struct CapturedMemory {
    std::string name;
    runtime::MemoryArgument view; ///< Of its first use. A buffer is saved whole, an image only as far as it is seen.
    abi::Scalar scalar{};         ///< Of a buffer's elements, if they have one.
    abi::ImageShape shape{};
    std::vector<runtime::ByteRun> read_back;
};

/// Writes its data to `folder`, in files that start with its name, and returns its table. Throws Error.
std::string capture_memory(const CapturedMemory& memory, const std::filesystem::path& folder);

} // namespace gridsan::launch
