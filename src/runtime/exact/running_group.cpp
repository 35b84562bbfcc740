#include "runtime/exact/running_group.h"

namespace gridsan::runtime {

void RunningGroup::begin_launch(const Grid& grid, bool synchronises) {
    grid_ = &grid;
    counts_ = group_counts(grid);
    faults.clear();
    pending_.clear();
    ignored_.clear();
    ordering.begin_launch(synchronises);
}

void RunningGroup::begin(std::uint64_t group) {
    current_ = {group, 0};
    id_ = coordinates(group, counts_);
    for (std::size_t axis = 0; axis < id_.size(); ++axis)
        first_global_[axis] = grid_->offset[axis] + id_[axis] * grid_->local[axis];
    if (const Extent size = size_of_group(*grid_, id_); size != size_) {
        size_ = size;
        local_ids_.resize(volume(size));
        for (std::size_t item = 0; item < local_ids_.size(); ++item)
            local_ids_[item] = coordinates(item, size);
    }
    sequence_ = barrier_site = 0;
    has_diverged = has_garbage_barrier = has_raced_branch = false;
    ordering.begin_group(group, items());
}

void RunningGroup::involve(Fault& fault, std::uint32_t item) const {
    const Extent global = global_id(item);
    fault.map.include(*grid_, global);
    for (std::size_t axis = 0; axis < global.size(); ++axis) {
        fault.global_ids[axis].include(global[axis]);
        fault.local_ids[axis].include(local_ids_[item][axis]);
    }
}

Fault& RunningGroup::note(const FaultKey& key, std::int64_t offset, std::uint32_t size) {
    const bool needs_barriers = key.kind == FaultKind::Race || key.kind == FaultKind::CopyNotByAll;
    Fault& fault = (!needs_barriers ? faults : has_diverged ? ignored_ : pending_).find(key);
    ++sequence_;
    if (breakpoint != nullptr)
        breakpoint->notice(key, current_, offset);
    if (++fault.count == 1) {
        fault.first = current_;
        fault.sequence = sequence_;
        fault.size = size;
        fault.first_offset = offset;
    }
    fault.offsets.include(offset);
    involve(fault, current_.item);
    return fault;
}

void RunningGroup::end_interval() {
    if (!pending_.empty())
        faults.absorb(pending_);
}

void RunningGroup::diverge() {
    // Unless the race came first, and led a work-item astray.
    if (has_raced_branch || has_garbage_barrier)
        end_interval();
    pending_.clear();
    has_diverged = true;
}

} // namespace gridsan::runtime
