#include "launch/capture/captured_memory.h"

#include "launch/allocation.h"
#include "launch/data/npy.h"
#include "launch/data/scalars.h"
#include "launch/file/pixel_formats.h"
#include "launch/file/toml.h"
#include "runtime/memory/shadow.h"

#include <fmt/format.h>

#include <algorithm>

namespace gridsan::launch {
namespace {

constexpr std::size_t most_listed_runs = 16;

std::string runs_text(std::span<const runtime::ByteRun> runs) {
    std::vector<std::string> pairs;
    for (const auto [begin, end] : runs)
        pairs.push_back(fmt::format("[{}, {}]", begin, end));
    return fmt::format("[{}]", fmt::join(pairs, ", "));
}

/// Nothing if they are many, or if a byte is only partly written.
std::optional<std::vector<runtime::ByteRun>> unwritten_runs(std::span<const std::uint8_t> bits) {
    runtime::Footprint gaps;
    for (std::uint64_t byte = 0; byte < bits.size(); ++byte) {
        if (bits[byte] == 0)
            continue;
        gaps.add({byte, byte + 1}, false);
        if (bits[byte] != runtime::all_undefined || gaps.read.size() > most_listed_runs)
            return std::nullopt;
    }
    return gaps.read;
}

/// The keys for the contents.
std::string capture_contents(const Allocation& allocation, const std::filesystem::path& folder) {
    const auto& [spec, memory] = allocation;
    if (memory->shadow().is_untouched())
        return "";
    save(allocation, folder);
    const std::string keys = fmt::format("file = \"{}.npy\"\n", spec.name);
    const auto bits = memory->shadow().is_defined() ? std::vector<std::uint8_t>() : memory->unwritten_bits();
    if (const auto runs = unwritten_runs(bits))
        return runs->empty() ? keys : fmt::format("{}unwritten = {}\n", keys, runs_text(*runs));
    const std::string file = spec.name + ".unwritten.npy";
    write_npy(folder / file, abi::Scalar::UChar, std::array{std::uint64_t{bits.size()}},
              std::as_bytes(std::span(bits)));
    return fmt::format("{}unwritten = \"{}\"\n", keys, file);
}

/// Without the gaps between its rows.
Allocation packed_image(const CapturedMemory& captured) {
    const runtime::ImageLayout& layout = *captured.view.image;
    ImageSpec image{pixel_format_of(layout[GRIDSAN_IMAGE_CHANNEL_ORDER], layout[GRIDSAN_IMAGE_CHANNEL_TYPE]),
                    captured.shape};
    std::ranges::copy(
        std::array{layout[GRIDSAN_IMAGE_WIDTH], layout[GRIDSAN_IMAGE_HEIGHT], layout[GRIDSAN_IMAGE_DEPTH]},
        image.extent.begin());
    const auto [width, height, depth] = image.extent;
    const MemorySpec spec{.name = captured.name,
                          .scalar = image.format.scalar,
                          .count = width * height * depth * image.format.channels,
                          .image = image};
    const auto packed = runtime::Memory::allocate(spec.bytes(), {});
    const std::uint64_t row_bytes = width * layout[GRIDSAN_IMAGE_PIXEL_BYTES];
    for (std::uint64_t row = 0; row < height * depth; ++row)
        packed->copy_from(row * row_bytes, *captured.view.memory,
                          captured.view.begin + row / height * layout[GRIDSAN_IMAGE_SLICE_PITCH] +
                              row % height * layout[GRIDSAN_IMAGE_ROW_PITCH],
                          row_bytes);
    return {spec, packed};
}

std::string capture_image(const CapturedMemory& captured, const std::filesystem::path& folder) {
    const Allocation allocation = packed_image(captured);
    const ImageSpec& image = *allocation.spec.image;
    return fmt::format("[images.{}]\nformat = \"{}\"\nsize = [{}]\n{}{}", toml_key(captured.name), image.format.name,
                       fmt::join(std::span(image.extent).first(abi::dimensions_of(image.shape)), ", "),
                       abi::has_layers(image.shape) ? fmt::format("layers = {}\n", image.extent[2]) : "",
                       capture_contents(allocation, folder));
}

std::string capture_buffer(const CapturedMemory& captured, const std::filesystem::path& folder) {
    const std::uint64_t size = captured.view.memory->size();
    const bool has_type = captured.scalar > abi::Scalar::Bool && size % scalar_info(captured.scalar).bytes == 0;
    const ScalarInfo& type = scalar_info(has_type ? captured.scalar : abi::Scalar::UChar);
    const MemorySpec spec{.name = captured.name, .scalar = type.scalar, .count = size / type.bytes};
    return fmt::format("[buffers.{}]\ntype = \"{}\"\ncount = {}\n{}", toml_key(spec.name), type.name, spec.count,
                       capture_contents({spec, captured.view.memory}, folder));
}

} // namespace

std::string capture_memory(const CapturedMemory& memory, const std::filesystem::path& folder) {
    const bool is_image = memory.view.image.has_value();
    std::string table = (is_image ? capture_image : capture_buffer)(memory, folder);
    if (memory.view.access != abi::Access::ReadWrite)
        table += fmt::format("access = \"{}\"\n", access_name(memory.view.access));
    // An image's bytes may have moved, so it is read whole or not at all.
    if (!is_image || memory.read_back.empty())
        table += fmt::format("read_back = {}\n", runs_text(memory.read_back));
    return table;
}

} // namespace gridsan::launch
