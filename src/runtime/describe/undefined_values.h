#pragma once

#include "abi/execution.h"
#include "runtime/memory/memory.h"

namespace gridsan::runtime {

/// The undefined bytes of one origin in what the host reads, as offsets in the allocation.
struct UndefinedReadback {
    std::uint64_t first_byte = 0;
    std::uint64_t last_byte = 0;
    std::uint64_t bytes = 0;
};

/// Reports them at the store that put them there, unless another finding accounts for them.
void report_readback(abi::Origin origin, const UndefinedReadback& readback, const Memory& memory,
                     const HostTrace& where);

} // namespace gridsan::runtime
