#pragma once

#include <cstdint>

/// The vector tier's race detector. It misses no race but names neither side: a group that it objects to runs again in
/// the exact tier.
///
/// Each granule of memory has one 32-bit cell:
///
///     ticket (25 bits) | kinds ever (3) | several work-items (1) | kinds now (3)
///
/// A ticket is a work-item's index plus the time at which its barrier interval began. Time only rises, so comparing a
/// cell with a Clock tells who made it, and nothing needs clearing. Work-items may share a granule only while all their
/// accesses are of one kind, and a write that changes a written value counts as two kinds.
namespace gridsan::runtime::filter {

using Kind = std::uint32_t;
inline constexpr Kind read = 1;
inline constexpr Kind write = 2;
inline constexpr Kind atomic = 4;

inline constexpr std::uint32_t kind_mask = 7;
inline constexpr std::uint32_t several = 8;
inline constexpr unsigned ever_shift = 4;
inline constexpr unsigned ticket_shift = 7;
inline constexpr std::uint32_t one_ticket = 1U << ticket_shift;
inline constexpr std::uint32_t owner_mask = ~0U << ticket_shift | several;
/// The cell of bytes that an async copy is working on, which objects to every access.
inline constexpr std::uint32_t in_transit = ~0U;

/// Times, shifted as in a cell, that sort past accesses by how they stand to the running work-item's.
struct Clock {
    /// Earlier ones are ordered before every access to come. For local memory, this is the latest barrier.
    std::uint32_t live = 0;
    /// Earlier ones are unordered for good: those of other groups, or, in local memory, of other sub-groups.
    std::uint32_t own = one_ticket;
    /// Earlier ones are ordered by a barrier of the group or sub-group; later ones are not.
    std::uint32_t current = one_ticket;
};

using Row [[gnu::vector_size(64)]] = std::uint32_t;
inline constexpr unsigned row_cells = sizeof(Row) / sizeof(std::uint32_t);
inline constexpr Row row_indices{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
using RowBits = bool __attribute__((ext_vector_type(row_cells)));

/// A bit for each condition that is not zero.
[[gnu::always_inline]] inline std::uint16_t bits(const Row& conditions) {
    return __builtin_bit_cast(std::uint16_t, __builtin_convertvector(conditions, RowBits));
}

/// One access to a cell, or to a Row of them. Conditions are zero or not.
template <class Cells>
struct Step {
    Cells now;
    Cells ever;
    Cells is_foreign;
    Cells is_from_other_item;

    [[gnu::always_inline]] Step(const Cells& cell, const Cells& ticket, const Clock& clock) {
        const Cells none{};
        now = cell >= clock.current ? cell & kind_mask : none;
        ever = cell >= clock.live ? cell >> ever_shift & kind_mask : none;
        is_foreign = cell < clock.own ? ever : none;
        is_from_other_item = (cell & owner_mask) != ticket ? now : none;
    }

    /// Whether it matters if a write changes the value.
    [[gnu::always_inline]] void follows_write(Cells& result) const {
        const Cells none{};
        result = now == write || ever == write ? none + 1 : none;
    }

    /// Gives the new cell, and whether the access is suspect.
    [[gnu::always_inline]] void finish(Kind kind, const Cells& ticket, const Cells& changes, Cells& cell,
                                       Cells& is_suspect) const {
        const Cells none{};
        const Cells second_kind = changes != 0 ? none + read : none;
        const Cells new_now = now | kind | (now != 0 ? second_kind : none);
        const Cells new_ever = ever | kind | (ever != 0 ? second_kind : none);
        const Cells shared_kinds = is_foreign != 0 ? new_ever : is_from_other_item != 0 ? new_now : none;
        is_suspect = shared_kinds & (shared_kinds - 1);
        // A shared cell keeps its ticket, so one that is foreign stays so.
        cell = (shared_kinds != 0 ? (cell & owner_mask) | several : ticket) | new_ever << ever_shift | new_now;
    }
};

} // namespace gridsan::runtime::filter
