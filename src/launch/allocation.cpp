#include "launch/allocation.h"

#include "findings/wording.h"
#include "launch/data/fill.h"
#include "launch/data/npy.h"
#include "runtime/memory/shadow.h"
#include "support/physical_memory.h"
#include "support/user_files.h"

#include <fmt/core.h>

#include <cstring>

namespace gridsan::launch {
namespace {

std::vector<std::uint64_t> array_shape(const MemorySpec& spec) {
    using enum abi::ImageShape;
    if (!spec.image)
        return {spec.count};
    const auto [width, height, depth] = spec.image->extent;
    const std::uint64_t channels = spec.image->format.channels;
    switch (spec.image->shape) {
    case Image1d:
    case Image1dBuffer: return {width, channels};
    case Image1dArray: return {depth, width, channels};
    case Image2d: return {height, width, channels};
    default: return {depth, height, width, channels};
    }
}

void mark_written(const MemorySpec& spec, runtime::Memory& memory) {
    if (const auto* file = std::get_if<contents::File>(&spec.unwritten)) {
        std::vector<std::uint8_t> masks(memory.size());
        read_user_file_part(file->path, file->offset, std::as_writable_bytes(std::span(masks)));
        return memory.host_wrote_all_but(masks);
    }
    std::uint64_t done = 0;
    for (const auto [begin, end] : std::get<std::vector<runtime::ByteRun>>(spec.unwritten)) {
        memory.host_wrote(done, begin - done);
        done = end;
    }
    memory.host_wrote(done, memory.size() - done);
    // A launch that is taken back zeroes memory that nobody wrote, so it has to start that way.
    if (memory.shadow().is_untouched())
        std::memset(memory.data(), 0, memory.size());
}

} // namespace

bool host_writes(const MemorySpec& spec) {
    return !std::holds_alternative<contents::Unwritten>(spec.contents);
}

HostTrace trace_of(const Place& place) {
    return HostTrace(SourceLocation{.file = *place.file, .line = place.line});
}

Allocation allocate(MemorySpec spec) {
    try {
        auto memory = runtime::Memory::allocate(spec.bytes(), {.name = spec.name, .created = trace_of(spec.place)});
        return {std::move(spec), std::move(memory)};
    } catch (const std::bad_alloc&) {
        spec.place.refuse(fmt::format("cannot allocate {} for `{}`", findings::byte_size(spec.bytes()), spec.name));
    }
}

void fill_all(std::span<const Allocation> allocations) {
    const std::uint64_t available = physical_memory_bytes();
    std::uint64_t total = 0;
    for (const auto& [spec, memory] : allocations) {
        total += host_writes(spec) ? spec.bytes() : 0;
        if (total > available)
            spec.place.refuse(fmt::format("with `{}` the data takes {}, more than this machine's memory", spec.name,
                                          findings::byte_size(total)));
    }
    for (const auto& [spec, memory] : allocations) {
        fill(spec, memory->data());
        if (host_writes(spec))
            mark_written(spec, *memory);
    }
}

void save(const Allocation& allocation, const std::filesystem::path& folder) {
    const auto& [spec, memory] = allocation;
    write_npy(folder / (spec.name + ".npy"), spec.scalar, array_shape(spec), {memory->data(), memory->size()});
}

} // namespace gridsan::launch
