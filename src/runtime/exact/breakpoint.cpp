#include "runtime/exact/breakpoint.h"

#include <algorithm>
#include <span>

namespace gridsan::runtime {

Breakpoint Breakpoint::at(const Fault& fault) {
    using Absence = DivergenceEvidence::Absence;
    const FaultKind kind = fault.key.kind;
    Breakpoint breakpoint;
    breakpoint.group_ = fault.first.group;
    // These come to light only after the work-items at fault have ended.
    if (kind == FaultKind::CopyNotByAll || kind == FaultKind::CopyNotAwaited) {
        breakpoint.site_ = fault.key.site;
        return breakpoint;
    }
    if (kind != FaultKind::OverBudget)
        breakpoint.item_ = fault.first;
    if (kind == FaultKind::Divergence && fault.divergence.absence == Absence::Finished)
        breakpoint.site_ = abi::pause_at_end;
    else if (kind == FaultKind::Divergence && fault.divergence.absence == Absence::Returned)
        breakpoint.site_ = fault.divergence.other_site;
    else
        breakpoint.fault_ = fault;
    return breakpoint;
}

Breakpoint Breakpoint::at_undefined_store(std::uint32_t site) {
    Breakpoint breakpoint;
    breakpoint.site_ = site;
    breakpoint.needs_undefined_value_ = true;
    return breakpoint;
}

void Breakpoint::notice(const FaultKey& key, ItemId item, std::int64_t offset) {
    if (is_due_ || !awaits(key.kind) || key.site != fault_->key.site || offset != fault_->first_offset ||
        item != item_.value_or(item))
        return;
    item_ = item;
    is_due_ = true;
}

bool Breakpoint::stops(ItemId item, const abi::ExactContext& context) {
    const std::uint64_t site = context.words[0];
    const auto poison = std::span(context.poison).first(context.words[1]);
    const bool stores_defined = !poison.empty() && (context.origin == abi::reported_origin ||
                                                    std::ranges::count(poison, 0) == std::ssize(poison));
    if (has_stopped_ || !(is_due_ || site == site_) || item != item_.value_or(item) ||
        (needs_undefined_value_ && stores_defined))
        return false;
    has_stopped_ = true;
    return before_stop(item, site);
}

} // namespace gridsan::runtime
