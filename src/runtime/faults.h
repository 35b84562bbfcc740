#pragma once

#include "abi/kernel_code.h"
#include "runtime/grid.h"
#include "runtime/grid_map.h"

#include <limits>
#include <map>
#include <vector>

/// The raw evidence that the exact tier gathers. runtime/describe turns it into findings.
namespace gridsan::runtime {

enum class FaultKind : std::uint8_t {
    OutsideObject,
    OutsideMember, ///< detail: the member. Offsets count from its start.
    OutsideImage,
    NoObject,
    OutOfScope,
    Misaligned,
    Forbidden,
    WrongColour,  ///< An image of integers is used with floats, or the reverse.
    Race,         ///< detail: the other site.
    UndefinedUse, ///< detail: the origin.
    ZeroDivisor,
    MissingReturn,
    Divergence,   ///< detail: the suspension. Its work-items are those that stayed away.
    CopyMismatch, ///< Work-items pass different arguments to an async copy.
    CopyNotByAll, ///< Only some work-items start a copy, or wait for it.
    CopyNotAwaited,
    CopyUsedEarly, ///< detail: the copy's site.
    BadPrint,
    Hang,       ///< detail: the loop.
    OverBudget, ///< detail: the innermost loop that it has been in all along.
};

/// What is wrong with where an access lands, if anything. `member` is the member array that it leaves, or null.
inline std::optional<FaultKind> misplacement(bool has_object, bool is_inside, const abi::Member* member,
                                             bool member_is_inside) {
    if (!has_object)
        return FaultKind::NoObject;
    if (member != nullptr && member->is_ended_scope)
        return FaultKind::OutOfScope;
    // A whole struct that lies past the end is a mistake about the object, whichever member is named.
    if (member != nullptr && (is_inside || (member_is_inside && !member->name.empty())))
        return FaultKind::OutsideMember;
    return is_inside ? std::nullopt : std::optional(FaultKind::OutsideObject);
}

/// How the two sides of a race stand to each other.
enum class RaceScope : std::uint8_t {
    None,
    Unfenced, ///< A barrier lies between them, but its flags omit this memory.
    SameGroup,
    AcrossGroups,
};

/// Occurrences with equal keys are counted as one fault.
struct FaultKey {
    FaultKind kind{};
    std::uint32_t site = 0;
    std::uint32_t object = 0;
    std::uint32_t detail = 0;
    bool is_write = false;
    RaceScope scope{};

    auto operator<=>(const FaultKey&) const = default;
};

/// For GridsanImageFault flags. Nothing for the colour of an unbound image, whose accesses all lie outside anyway.
inline std::optional<FaultKey> image_fault(std::uint32_t site, std::uint32_t object, bool is_bound,
                                           std::uint32_t flags) {
    const bool is_outside = (flags & GRIDSAN_IMAGE_OUTSIDE) != 0;
    if (!is_outside && !is_bound)
        return std::nullopt;
    const FaultKind kind = !is_bound    ? FaultKind::NoObject
                           : is_outside ? FaultKind::OutsideImage
                                        : FaultKind::WrongColour;
    return FaultKey{kind, site, object, 0, (flags & GRIDSAN_IMAGE_WRITE) != 0};
}

template <class T>
struct Interval {
    T low = std::numeric_limits<T>::max();
    T high = std::numeric_limits<T>::lowest();

    void include(const Interval& other) {
        low = std::min(low, other.low);
        high = std::max(high, other.high);
    }
    void include(T value) { include({value, value}); }
};

struct RaceEvidence {
    ItemId other;
    bool other_writes = false;
    std::uint32_t barrier_site = 0; ///< Plus 1, of the group's latest barrier; 0 if it has passed none.
};

struct DivergenceEvidence {
    enum class Absence : std::uint8_t { Finished, Returned, OtherBarrier, OtherIteration };

    Absence absence{};            ///< Of the first work-item that stayed away.
    std::uint32_t other_site = 0; ///< Its `return` or barrier.
    std::uint32_t arrived = 0;
    std::uint32_t expected = 0;
    std::vector<std::uint64_t> iterations;             ///< Of the loops around the barrier, outermost first.
    std::array<Interval<std::uint64_t>, 3> absent_ids; ///< Local.
};

struct HangEvidence {
    enum class Proof : std::uint8_t { NoExit, ExitOutOfReach, NothingChanges };

    Proof proof{};
    bool others_wait_at_barrier = false;
    bool groups_remain = false;
    /// The latest read in the loop that decides whether it ends; `object` is 0 if there is none.
    std::uint32_t object = 0;
    std::uint32_t site = 0;
    std::int64_t offset = 0;
    std::uint64_t bits = 0;
    bool was_changed_in_launch = false; ///< One of the kernel's own writes has changed what the loop watches.
};

struct Fault {
    FaultKey key;
    std::uint64_t count = 0;
    ItemId first;
    std::uint64_t sequence = 0; ///< Orders the faults of `first`'s group.
    std::uint32_t size = 0;     ///< Of the access.
    std::int64_t first_offset = 0;
    Interval<std::int64_t> offsets;
    std::array<Interval<std::uint64_t>, 3> global_ids;
    std::array<Interval<std::uint64_t>, 3> local_ids;
    GridMap map;
    std::uint32_t differing_item_bits = 0; ///< Of a race: where the two local linear ids have ever differed.

    // Of the first occurrence, by kind.
    std::array<std::int32_t, 3> pixel{};
    RaceEvidence race;
    DivergenceEvidence divergence;
    HangEvidence hang;
};

class FaultLog {
public:
    /// A new fault has a count of 0.
    Fault& find(const FaultKey& key);
    /// Moves everything from `other` into this.
    void absorb(FaultLog& other);
    void clear() { *this = {}; }
    [[nodiscard]] bool empty() const { return faults_.empty(); }
    /// As they first happened.
    [[nodiscard]] std::vector<Fault> in_order() const;

private:
    std::map<FaultKey, Fault> faults_;
};

} // namespace gridsan::runtime
