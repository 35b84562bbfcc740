#pragma once

#include "launch/file/program_spec.h"
#include "runtime/footprint.h"

#include <array>
#include <filesystem>
#include <map>
#include <optional>

/// A launch file as plain data, checked as far as that is possible without its kernels.
namespace gridsan::launch {

struct PixelFormat {
    std::string name;
    std::uint32_t channel_order = 0; ///< A cl_channel_order.
    std::uint32_t channel_type = 0;  ///< A cl_channel_type.
    std::uint32_t channels = 1;
    abi::Scalar scalar{}; ///< As stored.
};

struct ImageSpec {
    PixelFormat format;
    abi::ImageShape shape{};
    std::array<std::uint64_t, 3> extent{1, 1, 1}; ///< An array's layers are its depth.
};

/// Holds every integer of 64 bits, signed or not.
using WideInteger = __int128;

/// What the host puts in a buffer or image.
namespace contents {
struct Unwritten {};
/// These bytes, over and over: `fill` and `values`.
struct Pattern {
    std::vector<std::byte> bytes;
};
template <typename Number>
struct Range {
    Number start, step;
};
template <typename Number>
struct Random {
    Number low, high;
    std::uint32_t seed;
};
struct File {
    std::filesystem::path path;
    std::uint64_t offset = 0;
};
} // namespace contents

using Contents =
    std::variant<contents::Unwritten, contents::Pattern, contents::Range<WideInteger>, contents::Range<double>,
                 contents::Random<WideInteger>, contents::Random<double>, contents::File>;

/// A buffer or an image.
struct MemorySpec {
    std::string name;
    Place place;
    abi::Scalar scalar{};
    std::uint64_t count = 0; ///< Of scalars.
    Contents contents;
    abi::Access access{};
    std::optional<ImageSpec> image;
    /// The parts of `contents` that the host left out: runs, or a file with a mask for each byte.
    std::variant<std::vector<runtime::ByteRun>, contents::File> unwritten;
    std::optional<std::vector<runtime::ByteRun>> read_back; ///< What the host reads at the end, if not all.

    [[nodiscard]] std::uint64_t bytes() const;
};

struct LaunchSpec {
    Place place;
    Node kernel;
    ProgramSpec program;
    /// Of one length, 1 to 3. `local` and `offset` may be empty.
    std::vector<std::uint64_t> global, local, offset;
    Place global_place, local_place;
    /// Metal's function constants, by name or index, as literals.
    std::map<std::string, std::string> constants;
    /// A table. What its entries mean depends on the kernel's parameters.
    Node arguments;
    std::vector<Node> variables; ///< The name of a buffer for each program-scope variable that is given one.
};

struct LaunchFile {
    std::filesystem::path folder; ///< What the paths in the file start from.
    std::vector<MemorySpec> memories;
    std::vector<LaunchSpec> launches;
};

/// Throws Error with the file, the line and the reason.
LaunchFile read_launch_file(const std::filesystem::path& path);

abi::Access read_access(const Node& node);
std::string_view access_name(abi::Access access);

} // namespace gridsan::launch
