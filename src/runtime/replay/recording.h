#pragma once

#include "runtime/launch.h"
#include "support/physical_memory.h"

#include <filesystem>

namespace gridsan::runtime {

/// A launch with memory of its own, as it was just before, so that it can be saved or run again.
struct Recording {
    /// Without them, `launch` would meet the right bytes but not know where their faults came from.
    struct Forerunner {
        std::shared_ptr<const Recording> recording;
        const Memory* memory = nullptr; ///< Its copy of the same allocation.
    };

    Launch launch;
    std::uint64_t number = 0;
    std::map<const Memory*, Forerunner> forerunners; ///< By the copy that holds what they left.
    unsigned generation = 0;                         ///< The length of the longest chain of them.
    bool follows_stored_pointers = false;

    std::map<const Memory*, std::vector<ByteRun>> read_back; ///< Where the host has read undefined values.
    std::filesystem::path folder;                            ///< Empty until it has been saved.

    [[nodiscard]] const abi::Kernel& kernel() const { return launch.program->info().kernels[launch.kernel]; }
};

inline std::uint64_t most_recorded_bytes() {
    return physical_memory_bytes() / 4;
}
inline constexpr const char* too_large_to_record =
    "a copy of its data would take over a quarter of this machine's memory";

/// A launch that has left undefined values, or the outcome of a race, in an allocation.
struct Author {
    std::shared_ptr<Recording> recording;
    const Memory* memory = nullptr; ///< Its copy of the allocation that it wrote.
    bool was_copied = false;        ///< From that allocation to this one.
};

} // namespace gridsan::runtime
