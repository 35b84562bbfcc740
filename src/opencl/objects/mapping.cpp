// The host's stores through a mapping are invisible to us. So that bytes which it leaves alone stay "never written", a
// fresh region that is mapped for writing only is filled with a marker, and what still holds the marker is left out.
// Every other writable mapping counts as wholly written.
#include "opencl/objects/mapping.h"

#include "opencl/call.h"
#include "opencl/checks/misuse.h"
#include "opencl/checks/pending_transfers.h"

#include <cstring>

namespace gridsan::opencl {
namespace {

constexpr std::uint32_t marker = 0x9DB7C9A3;
constexpr std::size_t marker_bytes = sizeof marker;
/// Marking commits the pages.
constexpr std::size_t max_marked_bytes = 64 << 20;
/// A shorter gap between written words may be a padded `char` member that happens to equal a byte of the marker.
constexpr std::size_t min_gap_bytes = 16;

std::optional<std::uint64_t> digest_in(const runtime::Memory& memory, const Region& region) {
    return digest_at(region.shifted(reinterpret_cast<std::uintptr_t>(memory.data())));
}

} // namespace

Mapping::Mapping(const Region& region, cl_map_flags flags)
    : region_(region), flags_(flags != 0 ? flags : CL_MAP_READ | CL_MAP_WRITE), mapped_at_(Call::current().trace()) {
    require((flags & ~(CL_MAP_READ | CL_MAP_WRITE)) == 0 || flags == CL_MAP_WRITE_INVALIDATE_REGION, CL_INVALID_VALUE,
            "the map flags {:#x} are neither CL_MAP_READ and CL_MAP_WRITE nor CL_MAP_WRITE_INVALIDATE_REGION alone",
            flags);
}

void Mapping::open(runtime::Memory& memory, bool is_untouched) {
    if (reads())
        region_.for_each_run([&](std::size_t start, std::size_t size) { memory.host_read(start, size, mapped_at_); });
    if (!writes())
        digest_ = digest_in(memory, region_);
    was_untouched_ = is_untouched;
    holds_markers_ = is_untouched && !reads() && region_.is_contiguous() && region_.bytes() <= max_marked_bytes &&
                     region_.bytes() % marker_bytes == 0;
    if (holds_markers_)
        for (std::size_t at = region_.offset, end = region_.end(); at < end; at += marker_bytes)
            std::memcpy(memory.data() + at, &marker, marker_bytes);
}

void Mapping::publish_writes(runtime::Memory& memory) const {
    if (!holds_markers_) {
        if (writes())
            region_.for_each_run([&](std::size_t start, std::size_t size) { memory.host_wrote(start, size); });
        return;
    }
    std::size_t run_start = 0;
    std::size_t run_end = 0;
    const auto publish_run = [&] {
        if (run_end > run_start)
            memory.host_wrote(run_start, run_end - run_start);
    };
    for (std::size_t at = region_.offset, end = region_.end(); at < end; at += marker_bytes) {
        if (std::memcmp(memory.data() + at, &marker, marker_bytes) == 0)
            continue;
        if (run_end == 0 || at - run_end >= min_gap_bytes) {
            publish_run();
            run_start = at;
        }
        run_end = at + marker_bytes;
    }
    publish_run();
}

bool Mapping::close(runtime::Memory& memory) const {
    publish_writes(memory);
    if (!digest_ || digest_in(memory, region_).value_or(*digest_) == *digest_)
        return false;
    region_.for_each_run([&](std::size_t start, std::size_t size) { memory.host_wrote(start, size); });
    if (!was_untouched_)
        report_lost_writes();
    return was_untouched_;
}

void Mapping::report_lost_writes() const {
    report_misuse("read-map-written", mapped_at_,
                  {.message = "the host writes to memory that it has mapped for reading only",
                   .cause = {{"map-flags", "a GPU with memory of its own does not copy such a mapping back",
                              "add CL_MAP_WRITE"}}});
}

} // namespace gridsan::opencl
