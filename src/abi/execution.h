#pragma once

#include "abi/primitive_codes.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

/// The memory that compiled kernels share with the runtime. The compiler addresses it with offsetof.
namespace gridsan::abi {

inline constexpr std::uint32_t max_access_bytes = 128;
inline constexpr std::uint32_t max_loop_depth = 64;
inline constexpr std::uint32_t max_sites = 1U << 16;
inline constexpr std::uint32_t max_objects = 1U << 16;
inline constexpr std::uint32_t max_views = 2 * max_objects + 1;
inline constexpr std::uint32_t max_lanes = 32;

/// Says why a value is undefined. As an operand called "blame", 0 means that the value is defined.
using Origin = std::uint32_t;
/// The value stems from a fault that has been reported.
inline constexpr Origin reported_origin = 1;
/// The value was taken from a lane that did not offer one.
inline constexpr Origin absent_lane_origin = 2;
/// Plus an object's index: that variable of the running kernel was never assigned.
inline constexpr Origin first_variable_origin = 3;
inline constexpr Origin first_interned_origin = first_variable_origin + max_objects;

/// A row is an access whose lanes lie side by side, and a comb one whose lanes lie `comb_step` apart. Both have their
/// values laid out as in memory. Other accesses take their offsets from the context. Every call checks bounds, and
/// returns false if the exact tier must look at this work-group.
enum class VectorCall : std::uint8_t {
    ReadRow,    // only checks: the kernel then loads
    ReadComb,   // only checks
    ReadSame,   // all lanes at one offset; only checks
    ReadLanes,  // -> values
    WriteRow,   // values; only checks: the kernel then stores
    WriteComb,  // values; only checks
    WriteSame,  // all lanes store one value at one offset; values
    WriteLanes, // values
    Atomic,     // offset: the operation; values and expected, eight bytes a lane -> values
    Count,
};

/// What the compiler knows about a vector access and races.
enum class Contest : std::uint32_t {
    Open,
    /// The work-items go on to write or read these same bytes before the next barrier, so nobody may share them.
    Leads,
    /// Such an access has checked these bytes already.
    Follows,
    /// A read or local atomic that nothing in this kernel can race with, unless parameters share their memory.
    Absent,
};

struct VectorContext;
using VectorAccessor = bool (*)(VectorContext*, std::uint32_t object, std::uint64_t offset, std::uint32_t size,
                                std::uint32_t lane_mask, Contest);

/// The runtime's functions for one object. The powers of two up to 16 have their own, and all other sizes share one.
struct VectorAccessors {
    static constexpr std::size_t sizes = 6;
    static constexpr std::size_t index(VectorCall call, std::uint64_t size) {
        const std::size_t size_class = std::has_single_bit(size) ? std::countr_zero(size) : sizes;
        return sizes * static_cast<std::size_t>(call) + std::min(size_class, sizes - 1);
    }
    std::array<VectorAccessor, sizes* static_cast<std::size_t>(VectorCall::Count)> functions;
};

/// An object as one launch has bound it.
struct ObjectView {
    std::byte* data = nullptr;
    std::uint64_t size = 0;
    std::uint64_t quiet_size = 0; ///< `size` while the vector tier may read it without telling the runtime, else 0.
    std::uint64_t address = 0;    ///< What the kernel sees when it turns a pointer to the start into an integer.
    std::uint64_t pointer_offset = 0;
    std::int64_t space = 0;
    const VectorAccessors* accessors = nullptr;
    const std::uint32_t* cells = nullptr; ///< Of local memory in the vector tier: one for each granule.
    std::array<std::int64_t, GRIDSAN_IMAGE_FIELD_COUNT> image{};
};

/// Indexed by GridsanQuery and dimension; the fourth column answers for every dimension past the third.
using Queries = std::array<std::array<std::uint64_t, 4>, GRIDSAN_DIMENSIONS + 1>;

struct Context {
    Queries queries{};
    ObjectView* objects = nullptr;
    std::int64_t fuel = 0; ///< Loop iterations until the runtime gets a turn.
    std::uint32_t fences = 0;
};

/// Where an access goes. The exact tier fills these in and then calls the runtime.
struct Place {
    std::uint32_t site;
    std::uint32_t object;
    std::int64_t offset;
    std::uint32_t member; ///< The member array that the access leaves; 0 if it leaves none.
    std::int64_t member_offset;
    Origin blame;
};

struct LoopState {
    std::uint64_t iteration;
    std::uint64_t signature; ///< A hash of the variables that decide whether the loop ends.
};

enum class ExactCall : std::uint8_t {
    Load,        // places[0] -> value
    Store,       // places[0], value
    Atomic,      // places[0], words: operation, operand, expected, order, scope, blame -> value
    Reset,       // words: object
    Use,         // words: site, blame
    ZeroDivisor, // words: site
    Decode,      // words: address -> words: object
    Fence,       // words: fences, order, scope
    Peek,        // words: scope, index -> value
    AsyncCopy,   // places: to, from; words: count, to stride, from stride, element bytes, event -> words: event
    AsyncWait,   // words: site, event
    ImageFault,  // words: site, object, x, y, z, GridsanImageFault flags, blame
    PrintWord,   // words: bits
    Print,       // words: site, format address -> words: result
    CountBlock,  // words: block
    CountBound,  // words: bound, its distance as a double
    CountLap,    // words: loop -> words: iterations to skip
    HostAddress, // words: object, offset -> words: where this process keeps that byte
    Pause,       // words: site, bytes just stored -> words: whether to trap
    Count,
};

/// The debug tier pauses after each site, and in these places.
inline constexpr std::uint32_t pause_on_resuming = max_sites;
inline constexpr std::uint32_t pause_at_end = max_sites + 1;

struct ExactContext {
    Context common;
    std::array<void (*)(ExactContext*), static_cast<std::size_t>(ExactCall::Count)> calls{};
    std::array<Place, 2> places{};
    std::array<std::uint64_t, 7> words{};
    alignas(64) std::array<std::byte, max_access_bytes> value{};
    std::array<std::uint8_t, max_access_bytes> poison{}; ///< A set bit of the value is undefined.
    Origin origin = 0;
    std::uint32_t return_site = 0;   ///< Plus 1, of the latest `return` in a function that holds a barrier.
    std::uint64_t endless_loops = 0; ///< At a yield, a bit for each depth whose loop can no longer end.
    std::array<LoopState, max_loop_depth> loops{};
};

/// Runs one work-item until it ends (0) or suspends (the suspension's index plus 1). A frame starts with four zeros.
using ExactEntry = std::uint32_t (*)(ExactContext*, std::byte* frame);

/// In the vector tier, a group also stops for async copies. These flags then stand in for the barrier's.
inline constexpr std::uint32_t starts_copy = 1U << 8;
inline constexpr std::uint32_t awaits_copy = 1U << 9;

/// A wait sets only the event.
struct VectorCopy {
    std::uint64_t event;
    std::array<std::uint64_t, 2> objects; ///< To, from.
    std::array<std::uint64_t, 2> offsets;
    std::uint64_t count;
    std::array<std::uint64_t, 2> strides;
    std::uint64_t element_bytes;
};

struct VectorContext {
    /// Returns false to give the group up.
    using Event = bool (*)(VectorContext*, std::uint64_t operand);

    Context common;
    Event poll = nullptr;  ///< The fuel has run out, with these lanes active.
    Event epoch = nullptr; ///< A sub-group passes a barrier that fences local memory or, given 1, starts its turn.
    std::uint32_t first_item = 0; ///< The local linear id of lane 0.
    /// Local memory's race cells from this time on have been written by this group. One of all ones has not.
    std::uint32_t local_group = 0;
    std::uint32_t comb_step = 0; ///< In bytes.
    std::uint32_t comb_flip = 0; ///< The last lane, if the comb and its mask begin with that one; else 0.
    VectorCopy copy{};
    alignas(64) std::array<std::uint64_t, max_lanes> offsets{};
    std::array<std::uint64_t, max_lanes> expected{};
    /// With a spare lane, so that a vector may be loaded from any place in use.
    std::array<std::byte, (max_lanes + 1) * max_access_bytes> values{};
};

/// After a kernel's own objects, the vector tier has further ones that need no checks: the marks (see
/// runtime/memory/shadow.h) of each loose object, with their blank as its `address`, and the offers of two exchanges.
constexpr std::uint32_t marks_object(std::uint32_t object, std::size_t objects) {
    return objects + 1 + object;
}
constexpr std::uint32_t offers_object(std::size_t objects) {
    return objects;
}

enum class VectorResult : std::uint64_t { Finished, Suspect, AtBarrier };

/// Runs every batch of a work-group to its next barrier. `is_start` is 1 for the first call of a group.
using VectorEntry = VectorResult (*)(VectorContext*, std::byte* frames, std::uint32_t is_start);

inline constexpr const char* entry_symbol = "gridsan_entry";

} // namespace gridsan::abi
