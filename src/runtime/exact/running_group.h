#pragma once

#include "runtime/exact/breakpoint.h"
#include "runtime/races/ordering.h"

namespace gridsan::runtime {

/// What the parts of the exact tier share: who is running, the order of events, and the faults so far.
class RunningGroup {
public:
    void begin_launch(const Grid& grid, bool synchronises);
    void begin(std::uint64_t group);
    void switch_to(std::uint32_t item) {
        current_.item = item;
        ordering.switch_to(item);
    }

    [[nodiscard]] ItemId current() const { return current_; }
    [[nodiscard]] const Extent& id() const { return id_; }
    [[nodiscard]] const Extent& size() const { return size_; }
    [[nodiscard]] std::uint32_t items() const { return local_ids_.size(); }
    [[nodiscard]] const Extent& local_id(std::uint32_t item) const { return local_ids_[item]; }
    [[nodiscard]] Extent global_id(std::uint32_t item) const {
        const Extent& local = local_ids_[item];
        return {first_global_[0] + local[0], first_global_[1] + local[1], first_global_[2] + local[2]};
    }

    /// Counts a fault of the running work-item. The caller adds its own evidence if the count is then 1.
    Fault& note(const FaultKey& key, std::int64_t offset = 0, std::uint32_t size = 0);
    /// Widens a fault's ranges of ids, without counting.
    void involve(Fault& fault, std::uint32_t item) const;

    /// Ends a barrier interval. Races wait for this, since a barrier that turns out to have been
    /// skipped explains them.
    void end_interval();
    /// Ends an interval whose barrier diverged. Nothing that follows from that is noted in this group.
    void diverge();

    Ordering ordering;
    FaultLog faults;
    Breakpoint* breakpoint = nullptr;
    std::uint32_t barrier_site = 0; ///< Plus 1, of the latest barrier.
    bool has_diverged = false;
    bool has_garbage_barrier = false; ///< A branch on garbage decides whether a barrier is reached.
    bool has_raced_branch = false;

private:
    const Grid* grid_ = nullptr;
    Extent counts_{};
    ItemId current_;
    Extent id_{};
    Extent size_{};
    Extent first_global_{};
    std::vector<Extent> local_ids_;
    std::uint64_t sequence_ = 0;
    FaultLog pending_;
    FaultLog ignored_;
};

} // namespace gridsan::runtime
