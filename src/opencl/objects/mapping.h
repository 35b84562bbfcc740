#pragma once

#include "opencl/cl.h"
#include "opencl/objects/region.h"
#include "runtime/memory/memory.h"

#include <map>

namespace gridsan::opencl {

/// Part of an allocation that the host may access directly. Tells the memory what the host does there.
class Mapping {
public:
    /// Refuses invalid flags.
    Mapping(const Region& region, cl_map_flags flags);

    [[nodiscard]] const Region& region() const { return region_; }
    [[nodiscard]] const HostTrace& mapped_at() const { return mapped_at_; }
    [[nodiscard]] bool reads() const { return (flags_ & CL_MAP_READ) != 0; }
    [[nodiscard]] bool writes() const { return (flags_ & ~CL_MAP_READ) != 0; }

    /// `is_untouched`: nothing has ever been put in the region.
    void open(runtime::Memory& memory, bool is_untouched);
    /// Records what the host has written so far.
    void publish_writes(runtime::Memory& memory) const;
    /// Something else writes the region too, so a change is no longer known to be the host's.
    void expect_changes() { digest_.reset(); }
    /// Reports a change through a mapping that is for reading only. If the region held nothing to read, it may just
    /// be pinned memory for transfers, whose contents no command wants; then this returns true instead.
    [[nodiscard]] bool close(runtime::Memory& memory) const;
    void report_lost_writes() const;

private:
    Region region_;
    cl_map_flags flags_;
    HostTrace mapped_at_;
    bool was_untouched_ = false;
    bool holds_markers_ = false;
    std::optional<std::uint64_t> digest_;
};

/// By the pointer that the host was given, from the call that maps to the call that unmaps.
using HostMappings = std::multimap<const void*, std::shared_ptr<Mapping>>;

} // namespace gridsan::opencl
