#pragma once

#include "runtime/exact/hang_watch.h"

namespace gridsan::runtime {

/// A value that a work-item shows to the others in an exchange.
struct Offer {
    std::uint64_t bits = 0;
    std::uint64_t poison = ~0ULL;
    abi::Origin origin = abi::absent_lane_origin;
};

struct WorkItem {
    enum class State : std::uint8_t { Ready, Waiting, Done };

    State state = State::Ready;
    std::byte* frame = nullptr; ///< Null until it starts.
    std::int64_t fuel = 0;
    std::uint32_t return_site = 0; ///< Plus 1.
    std::uint32_t garbage_branches = 0;

    // Where it waits.
    std::uint32_t suspension = 0;
    std::uint32_t fences = 0;
    std::vector<std::uint64_t> iterations;
    Offer offer;
    std::uint32_t participants = 0; ///< The result of its exchange.

    HangWatch watch;
};

} // namespace gridsan::runtime
