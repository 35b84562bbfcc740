// Overruns at the ends of an array: a test that lets too much through, or a neighbour that is not there.
#include "runtime/describe/causes/overrun.h"

#include <fmt/core.h>

namespace gridsan::runtime {
namespace {

/// How many bytes the offset grows by as a limit's left side grows by 1; 0 if the two share nothing.
std::int64_t bytes_per_step(const Linear& offset, const Linear& excess) {
    for (const auto [term, coefficient] : excess.others)
        if (offset.others.contains(term))
            return offset.others.at(term) / coefficient;
    for (std::size_t axis = 0; axis < excess.local.size(); ++axis) {
        if (excess.local[axis] != 0)
            return offset.local[axis] / excess.local[axis];
        if (excess.group[axis] != 0)
            return offset.group[axis] / excess.group[axis];
    }
    return 0;
}

/// The highest offset that the ids alone give.
std::int64_t reach_of_ids(const Overrun& overrun) {
    double reach = 0;
    for (const Stride& stride : overrun.strides)
        if (stride.kind != Stride::Kind::Counter)
            reach += static_cast<double>(stride.extent - 1) * static_cast<double>(stride.bytes);
    return static_cast<std::int64_t>(std::min(reach, static_cast<double>(overrun.size)));
}

} // namespace

Explanation explain_inclusive_test(const Overrun& overrun) {
    const Inquiry& inquiry = overrun.inquiry;
    std::int64_t slack = 0;
    for (const Limit& limit : overrun.limits)
        slack += limit.is_inclusive ? std::max<std::int64_t>(bytes_per_step(overrun.offset, limit.excess), 0) : 0;
    for (const Limit& limit : overrun.limits) {
        const std::int64_t step = bytes_per_step(overrun.offset, limit.excess);
        if (!limit.is_inclusive || overrun.is_before || step <= 0 || overrun.excess > slack)
            continue;
        const abi::Guard& guard = inquiry.formulas.guards[limit.guard];
        const std::uint32_t bound_term = inquiry.algebra.term(guard.condition).operands[guard.holds];
        const auto bound = inquiry.algebra.value(bound_term, {.item = overrun.fault.first, .wraps = false});
        // The bound has to be a length of this array: a stencil's radius is none.
        const bool is_length = bound && *bound > 1 && overrun.size % step == 0 && overrun.size / step % *bound == 0;
        const std::uint32_t tested =
            inquiry.algebra.core_of(inquiry.algebra.term(guard.condition).operands[!guard.holds]);
        const bool starts_below_zero = inquiry.algebra.linear(tested).constant < 0;
        const auto cap = overrun.capping_limit();
        const bool is_just_past = cap && cap->second <= slack;
        if (starts_below_zero || (!is_length && !is_just_past))
            continue;
        const bool is_row = step > overrun.element;
        return Diagnosis{{"off-by-one",
                          fmt::format("{} also lets {} through, which is one {} too far: {}, so the last is {}",
                                      inquiry.cite(guard.span), bound ? std::to_string(*bound) : "the bound itself",
                                      is_row ? "row" : "element", overrun.holding(), overrun.count() - 1),
                          guard.holds ? "test with < instead of <=, or subtract 1 from an index that counts from 1"
                                      : "test with >= instead of >"},
                         {{inquiry.place(guard.span), "off by one"}},
                         fmt::format("guard {}", limit.guard),
                         false,
                         overrun.strides.size() > 1};
    }
    return std::nullopt;
}

Explanation explain_edge(const Overrun& overrun) {
    const Inquiry& inquiry = overrun.inquiry;
    const auto is_carried = [&](const auto& part) { return inquiry.algebra.term(part.first).op == abi::Op::Carried; };
    const auto is_negative = [](std::int64_t coefficient) { return coefficient < 0; };
    if (!overrun.offset.has_ids() || !std::ranges::all_of(overrun.offset.others, is_carried) ||
        std::ranges::any_of(overrun.offset.local, is_negative) ||
        std::ranges::any_of(overrun.offset.group, is_negative) || reach_of_ids(overrun) >= overrun.size ||
        (overrun.capping_limit() && !overrun.offset.others.empty()))
        return std::nullopt;
    const std::int64_t shift = overrun.offset.constant / overrun.element;
    const bool is_fixed = overrun.offset.others.empty();
    if (is_fixed && (shift == 0 || (shift < 0) != overrun.is_before))
        return std::nullopt;
    // Counters that span more than the ids are no neighbourhood.
    if (!is_fixed && overrun.excess > overrun.size / 2)
        return std::nullopt;

    if (overrun.is_local && overrun.fault.key.is_write && !overrun.is_before && overrun.excess_elements() > 1)
        return group_too_large(overrun);

    const bool is_one_row = is_fixed && std::ranges::any_of(overrun.strides, [&](const Stride& stride) {
                                return stride.bytes > overrun.element &&
                                       std::abs(std::abs(overrun.offset.constant) - stride.bytes) <= overrun.element &&
                                       overrun.excess <= stride.bytes + overrun.element;
                            });
    const std::string distance = is_fixed ? findings::counted(std::abs(shift), "element")
                                          : "as much as " + findings::counted(overrun.excess_elements(), "element");
    return Diagnosis{
        {overrun.excess_elements() == 1 || is_one_row ? "off-by-one" : "unguarded-edge",
         fmt::format("the index lies {} {} the {}'s own place, so at the {} edge it leaves {}, which holds {}",
                     distance, overrun.is_before ? "before" : "beyond", inquiry.terms.item,
                     overrun.is_before ? "lower" : "upper", overrun.name,
                     findings::counted(overrun.count(), "element")),
         fmt::format("skip or clamp the access for the {} {}s, or pad the array", overrun.is_before ? "first" : "last",
                     inquiry.terms.item)},
        {},
        fmt::format("edge of {}", overrun.fault.key.object)};
}

Explanation explain_loose_limit(const Overrun& overrun) {
    const Inquiry& inquiry = overrun.inquiry;
    std::uint32_t index = 0;
    if (const auto cap = overrun.capping_limit())
        index = cap->first.guard;
    for (const Stride& stride : overrun.strides)
        if (index == 0 && !overrun.is_before && stride.extent - 1 >= overrun.size / stride.bytes)
            index = stride.guard;
    if (index == 0)
        return std::nullopt;

    const abi::Guard& guard = inquiry.formulas.guards[index];
    const std::int64_t needed = overrun.count() + overrun.excess_elements();
    const bool is_group_size = overrun.is_local && needed == static_cast<std::int64_t>(volume(inquiry.grid.local));
    const std::string arguments = inquiry.arguments_in(guard.condition);
    return Diagnosis{{is_group_size                    ? "local-size"
                      : overrun.excess_elements() == 1 ? "off-by-one"
                                                       : "bound-exceeds-data",
                      fmt::format("{} lets the index reach {}{}, but {}", inquiry.cite(guard.span), needed - 1,
                                  bracketed(arguments), overrun.holding()),
                      fmt::format("lower the bound, or make room for {}", findings::counted(needed, "element"))},
                     {{inquiry.place(guard.span), "the bound"}},
                     fmt::format("guard {}", index),
                     true};
}

Explanation explain_unbounded_counter(const Overrun& overrun) {
    if (overrun.is_before || overrun.offset.has_ids() || overrun.offset.others.size() != 1)
        return std::nullopt;
    const std::uint32_t index = overrun.offset.others.begin()->first;
    const std::string& name = overrun.inquiry.algebra.term(index).name;
    if (name.empty() || std::ranges::any_of(overrun.limits, [&](const Limit& limit) {
            return bytes_per_step(overrun.offset, limit.excess) > 0;
        }))
        return std::nullopt;
    return Diagnosis{{"unbounded-counter",
                      fmt::format("`{}` grows with no test against a length, and {}", name, overrun.holding()),
                      fmt::format("test `{}` before using it as an index, or make room for the worst case", name)},
                     {},
                     "",
                     true};
}

Explanation explain_one_too_far(const Overrun& overrun) {
    const Inquiry& inquiry = overrun.inquiry;
    const auto is_plain = [&](const auto& part) {
        const abi::Op op = inquiry.algebra.term(part.first).op;
        return op == abi::Op::Min || op == abi::Op::Max || inquiry.algebra.step_of(part.first);
    };
    if (overrun.excess_elements() != 1 || overrun.size == 0 || !std::ranges::all_of(overrun.offset.others, is_plain))
        return std::nullopt;
    return Diagnosis{{"off-by-one",
                      fmt::format("the index reaches {} and goes no further; {}, numbered 0 to {}",
                                  overrun.is_before ? -1 : overrun.count(), overrun.holding(), overrun.count() - 1),
                      overrun.is_before ? "stop one step sooner, or treat the first element apart"
                                        : "take the length less 1 as the highest index"}};
}

} // namespace gridsan::runtime
