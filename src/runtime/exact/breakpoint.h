#pragma once

#include "abi/execution.h"
#include "runtime/faults.h"

#include <functional>

namespace gridsan::runtime {

/// Where the debug tier is to stop, in a second run of a faulty launch. It stops once.
class Breakpoint {
public:
    static Breakpoint at(const Fault& fault);
    static Breakpoint at_undefined_store(std::uint32_t site);

    /// Hears of each fault of the second run.
    void notice(const FaultKey& key, ItemId item, std::int64_t offset);
    /// Whether `item` is to stop at an abi::ExactCall::Pause. It then calls `before_stop`.
    bool stops(ItemId item, const abi::ExactContext& context);

    [[nodiscard]] bool has_stopped() const { return has_stopped_; }
    [[nodiscard]] bool awaits(FaultKind kind) const { return fault_ && fault_->key.kind == kind; }
    /// The work-group to try by itself first, if one is known.
    [[nodiscard]] std::optional<std::uint64_t> group() const { return group_; }

    /// Returns whether there is a debugger to stop in.
    std::function<bool(ItemId, std::uint32_t site)> before_stop;

private:
    std::optional<Fault> fault_;        ///< Stops at the next pause of the work-item that makes it.
    std::optional<std::uint32_t> site_; ///< Otherwise it stops at this pause.
    std::optional<ItemId> item_;        ///< Any, if there is none.
    std::optional<std::uint64_t> group_;
    bool needs_undefined_value_ = false;
    bool is_due_ = false;
    bool has_stopped_ = false;
};

} // namespace gridsan::runtime
