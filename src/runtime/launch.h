#pragma once

#include "abi/primitive_codes.h"
#include "runtime/footprint.h"
#include "runtime/memory/memory.h"
#include "runtime/program.h"

#include <array>
#include <optional>
#include <variant>
#include <vector>

namespace gridsan::runtime {

using Extent = std::array<std::uint64_t, 3>;

/// Unused dimensions have size 1. The last group of a dimension may be smaller than the others.
struct Grid {
    std::uint32_t dimensions = 1;
    Extent global{1, 1, 1};
    Extent local{1, 1, 1};
    Extent offset{};
};

/// A local size that divides `global`, for a launch that gives none.
Extent choose_local_size(const Extent& global);

/// Indexed by GridsanImageField.
using ImageLayout = std::array<std::int64_t, GRIDSAN_IMAGE_FIELD_COUNT>;

/// With no gaps between rows. The codes are OpenCL's, and an array's layers are its depth.
ImageLayout packed_layout(std::uint32_t channel_order, std::uint32_t channel_type, const Extent& extent);

/// A buffer, sub-buffer or image: the bytes of an allocation that a kernel may touch.
struct MemoryArgument {
    std::shared_ptr<Memory> memory; ///< Null for a null or unbound pointer.
    std::uint64_t begin = 0;
    std::uint64_t size = 0;
    std::uint64_t pointer_offset = 0; ///< Where the parameter points, from `begin`.
    abi::Access access{};
    bool was_freed = false; ///< With a null `memory`: the host released it before the launch.
    std::optional<ImageLayout> image;
};

struct LocalArgument {
    std::uint64_t size = 0;
};

/// The parameter type's bytes. A sampler is its CLK_* flags in four bytes.
using ValueArgument = std::vector<std::byte>;

inline ValueArgument value_argument(const void* value, std::size_t size) {
    const auto* first = static_cast<const std::byte*>(value);
    return {first, first + size};
}

using Argument = std::variant<ValueArgument, MemoryArgument, LocalArgument>;

/// The caller has checked the grid and the arguments against the kernel and abi/device_limits.h.
struct Launch {
    std::shared_ptr<Program> program;
    std::size_t kernel = 0; ///< Index into the program's kernels.
    std::vector<Argument> arguments;
    Grid grid;
    HostTrace enqueued;
    /// Stand-ins for program-scope variables, by symbol. Each has its variable's size.
    std::map<std::string, std::shared_ptr<Memory>> variables;
    /// If set, it receives one entry for each argument; or none, if the launch is too large to trace.
    std::vector<Footprint>* footprints = nullptr;
};

enum class LaunchOutcome {
    Finished, ///< With or without findings.
    Stopped,  ///< It hung or ran out of budget, which has been reported.
};

/// Whether a launch's time on a GPU is held against the device profile's limit.
enum class Watchdog { Checked, Ignored };

/// Runs a launch with every check and reports its findings. Thread-safe: launches take turns on all cores.
/// Throws Error if the kernel cannot be compiled.
LaunchOutcome run(const Launch& launch, Watchdog watchdog = Watchdog::Checked);

/// Whether the kernel's code may read or write through a parameter.
struct ParameterUse {
    bool reads = false;
    bool writes = false;
};

/// One entry for each parameter. Compiles the kernel if need be, and throws as `run` does.
std::vector<ParameterUse> parameter_uses(const Program& program, std::size_t kernel);

} // namespace gridsan::runtime
