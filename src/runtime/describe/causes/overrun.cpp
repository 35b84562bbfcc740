#include "runtime/describe/causes/overrun.h"

#include <fmt/core.h>

namespace gridsan::runtime {
namespace {

/// An unsigned index just below zero is as far before the start as a signed one.
std::int64_t unwrapped(std::int64_t offset, std::int64_t element) {
    constexpr std::int64_t wrap = std::int64_t{1} << 32;
    constexpr std::int64_t farthest = std::int64_t{1} << 56;
    const std::int64_t index = offset / element;
    return index < wrap && index >= wrap - (1 << 16) ? offset - wrap * element
                                                     : std::clamp(offset, -farthest, farthest);
}

/// The `factor` for which `whole` is `factor * part` plus a constant.
std::optional<std::int64_t> multiple_of(const Linear& whole, const Linear& part) {
    std::int64_t factor = 0;
    for (std::size_t axis = 0; axis < part.local.size(); ++axis) {
        factor = part.group[axis] != 0 ? whole.group[axis] / part.group[axis] : factor;
        factor = part.local[axis] != 0 ? whole.local[axis] / part.local[axis] : factor;
    }
    for (const auto [term, coefficient] : part.others)
        factor = whole.others.contains(term) ? whole.others.at(term) / coefficient : 0;
    const auto rest = Algebra::combine(whole, part, -factor);
    return factor != 0 && rest && rest->is_constant() ? std::optional(factor) : std::nullopt;
}

/// Narrows the extent to what the limits let through. `unit` is one step of the stride.
Stride limited(Stride stride, const Linear& unit, std::int64_t step, std::span<const Limit> limits) {
    for (const Limit& limit : limits) {
        const std::int64_t factor = multiple_of(limit.excess, unit).value_or(0);
        if (factor <= 0 || limit.excess.constant > 0)
            continue;
        if (const std::int64_t extent = -limit.excess.constant / factor / step + 1;
            stride.extent == 0 || extent <= stride.extent) {
            stride.extent = extent;
            stride.guard = limit.guard;
        }
    }
    return stride;
}

std::vector<Stride> strides_of(const Inquiry& inquiry, const Linear& offset, std::span<const Limit> limits) {
    using Kind = Stride::Kind;
    std::vector<Stride> strides;
    for (std::uint32_t axis = 0; axis < inquiry.grid.dimensions; ++axis) {
        const auto width = static_cast<std::int64_t>(inquiry.grid.local[axis]);
        const auto add = [&](Kind kind, std::int64_t bytes, std::uint64_t extent) {
            Linear unit;
            unit.local[axis] = kind != Kind::GroupId;
            unit.group[axis] = kind == Kind::GlobalId ? width : kind == Kind::GroupId;
            if (bytes > 0)
                strides.push_back(limited({kind, axis, bytes, static_cast<std::int64_t>(extent)}, unit, 1, limits));
        };
        if (offset.group[axis] == offset.local[axis] * width) {
            add(Kind::GlobalId, offset.local[axis], inquiry.grid.global[axis]);
        } else {
            add(Kind::LocalId, offset.local[axis], width);
            add(Kind::GroupId, offset.group[axis], group_counts(inquiry.grid)[axis]);
        }
    }
    for (const auto [term, coefficient] : offset.others) {
        const std::int64_t step = inquiry.algebra.step_of(term).value_or(0);
        if (std::int64_t bytes = 0; step > 0 && coefficient > 0 && !__builtin_mul_overflow(step, coefficient, &bytes))
            strides.push_back(limited({Kind::Counter, term, bytes}, {.others = {{term, 1}}}, step, limits));
    }
    std::ranges::sort(strides, {},
                      [](const Stride& stride) { return std::tuple(stride.bytes, stride.kind, stride.index); });
    return strides;
}

} // namespace

Overrun::Overrun(const Inquiry& inquiry, const Fault& fault)
    : inquiry(inquiry), fault(fault), is_member(fault.key.kind == FaultKind::OutsideMember),
      is_local(inquiry.bindings.objects[fault.key.object].is_local()), name(inquiry.name(fault.key.object)),
      size(inquiry.bindings.objects[fault.key.object].view.size), element(inquiry.element_size(fault.key.object)),
      term(inquiry.step(fault.key.site).offset), limits(inquiry.limits(fault.key.site)) {
    if (is_member) {
        const abi::Member& member = inquiry.code.members[fault.key.detail];
        name = member.name.empty() ? "a row of " + name : "`" + member.name + "`";
        size = member.size;
        element = std::max<std::int64_t>(member.element_size, 1);
        term = inquiry.step(fault.key.site).member_offset;
    }
    offset = inquiry.algebra.linear(term);
    strides = strides_of(inquiry, offset, limits);

    const std::int64_t first = unwrapped(fault.first_offset, element);
    const auto [low, high] =
        std::minmax({unwrapped(fault.offsets.low, element), unwrapped(fault.offsets.high, element), first});
    is_before = first < 0;
    excess = is_before ? -low : high + fault.size - size;
}

std::string Overrun::holding() const {
    return fmt::format("{} holds {}", name, findings::counted(count(), "element"));
}

std::optional<std::pair<Limit, std::int64_t>> Overrun::capping_limit() const {
    for (const Limit& limit : limits)
        if (const auto factor = multiple_of(offset, limit.excess); factor && *factor > 0 && !is_before)
            if (const auto last = Algebra::combine(offset, limit.excess, -*factor);
                last->constant + fault.size >= size + excess)
                return std::pair(limit, last->constant + fault.size - size);
    return std::nullopt;
}

Explanation explain_overrun(const Inquiry& inquiry, Mistake mistake) {
    const Fault& fault = mistake.front();
    if (inquiry.step(fault.key.site).offset == 0)
        return std::nullopt;
    const Overrun overrun(inquiry, fault);
    for (const auto explain :
         {explain_index_overflow, explain_raced_index, explain_inclusive_test, explain_unchecked_slot,
          explain_element_size, explain_negative_remainder, explain_index_from_data, explain_global_id_in_local,
          explain_wrong_stride, explain_surplus_items, explain_edge, explain_loose_limit, explain_last_items,
          explain_one_too_far, explain_unbounded_counter})
        if (Explanation found = explain(overrun))
            return found;
    return std::nullopt;
}

} // namespace gridsan::runtime
