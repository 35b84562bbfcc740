#include "runtime/exact/exact_worker.h"

#include "findings/reporter.h"

#include <cstring>

namespace gridsan::runtime {
namespace {

// A loop that garbage keeps going is cut short: patiently the first time, and soon once that has happened.
constexpr std::uint32_t first_garbage_branch_limit = 1 << 20;
constexpr std::uint32_t later_garbage_branch_limit = 1 << 9;

} // namespace

ExactWorker::ExactWorker() {
    serve_calls();
}

void ExactWorker::begin_launch(Bindings& bindings, Speculation* speculation, bool is_parallel, const Limits& limits) {
    const Variant& variant = bindings.kernel.exact();
    bindings_ = &bindings;
    code_ = &bindings.kernel.code();
    entry_ = reinterpret_cast<abi::ExactEntry>(variant.entry);
    limits_ = limits;
    is_speculative_ = speculation != nullptr;
    has_sub_groups_ = std::ranges::any_of(code_->suspensions, &abi::Suspension::is_sub_group);
    needs_final_run_ = false;
    garbage_branch_limit_ = first_garbage_branch_limit;
    work_at_start_ = memory_.work;
    adopted_.clear();
    common.queries = launch_queries(bindings.launch.grid);

    group_.begin_launch(bindings.launch.grid, code_->synchronises);
    group_.breakpoint = limits.breakpoint;
    races_.begin_launch(bindings, speculation);
    memory_.begin_launch(bindings, is_parallel);
    rendezvous_.begin_launch(*code_);
    register_bytes_ = variant.code.frame_bytes;
    frame_bytes_ = register_bytes_ + memory_.private_footprint();
    frames_.reserve(frame_bytes_ * (code_->suspensions.empty() ? 1 : volume(bindings.launch.grid.local)));
}

ExactWorker::Outcome ExactWorker::run_group(std::uint64_t group) {
    if (group_.ordering.now() > PastAccess::max_time / 2)
        rewind_clock();
    group_.begin(group);
    memory_.begin_group();
    copies_.begin_group();
    set_query(common.queries, GRIDSAN_GROUP_ID, group_.id());
    set_query(common.queries, GRIDSAN_LOCAL_SIZE, group_.size());
    items_.resize(group_.items());
    for (WorkItem& item : items_) {
        item.state = WorkItem::State::Ready;
        item.frame = nullptr;
    }
    frames_used_ = 0;
    free_frames_.clear();

    const Outcome outcome = schedule();
    group_.end_interval();
    return outcome;
}

void ExactWorker::rewind_clock() {
    findings::remark(
        "kernel `" + bindings_->kernel.info().name +
        "` passes over 500 million barriers; races between its early and late work-groups are not checked");
    races_.forget();
    group_.ordering.begin_launch(code_->synchronises);
}

bool ExactWorker::is_interrupted() const {
    return work() > limits_.work || (limits_.stop != nullptr && limits_.stop->load(std::memory_order_relaxed));
}

ExactWorker::Outcome ExactWorker::schedule() {
    for (;;) {
        std::size_t ready = 0;
        std::size_t waiting = 0;
        for (std::uint32_t index = 0; index < items_.size(); ++index) {
            if (items_[index].state == WorkItem::State::Ready)
                if (const Outcome outcome = advance(index); outcome != Outcome::Finished)
                    return outcome;
            ready += items_[index].state == WorkItem::State::Ready;
            waiting += items_[index].state == WorkItem::State::Waiting;
        }
        if (ready + waiting == 0) {
            copies_.end_group();
            return Outcome::Finished;
        }
        if (is_interrupted())
            return Outcome::Interrupted;
        if (has_sub_groups_ && rendezvous_.release_sub_groups() && ready == 0)
            continue;
        if (ready == 0) {
            rendezvous_.release_group();
            copies_.pass_barrier();
        } else if (const auto hung = find_hung_item()) {
            return stop(*hung, FaultKind::Hang, *items_[*hung].watch.stuck_loop(*bindings_, memory_));
        }
    }
}

void ExactWorker::enter(std::uint32_t index) {
    WorkItem& item = items_[index];
    if (item.frame == nullptr) {
        if (free_frames_.empty())
            free_frames_.push_back(frames_.data() + frame_bytes_ * frames_used_++);
        item.frame = free_frames_.back();
        free_frames_.pop_back();
        // A debugger must not show another work-item's values in variables that have none yet.
        std::memset(item.frame, 0, limits_.breakpoint != nullptr ? register_bytes_ : sizeof(std::uint32_t));
        item.return_site = item.garbage_branches = 0;
        item.watch.reset();
        item.fuel = item.watch.quantum() - 1;
    }
    group_.switch_to(index);
    memory_.switch_to(item.frame + register_bytes_);
    set_query(common.queries, GRIDSAN_GLOBAL_ID, group_.global_id(index));
    set_query(common.queries, GRIDSAN_LOCAL_ID, group_.local_id(index));
    common.queries[GRIDSAN_LOCAL_LINEAR_ID].fill(index);
    words[0] = item.participants;
    return_site = item.return_site;
}

void ExactWorker::finish(WorkItem& item) {
    item.state = WorkItem::State::Done;
    free_frames_.push_back(item.frame);
}

/// Runs a work-item until it is done, waits, or gives the others a turn. Only the last leaves it ready.
ExactWorker::Outcome ExactWorker::advance(std::uint32_t index) {
    WorkItem& item = items_[index];
    enter(index);
    for (;;) {
        common.fuel = item.fuel;
        const std::uint32_t result = entry_(this, item.frame);
        memory_.work += 1 + item.fuel - common.fuel;
        item.fuel = common.fuel;
        item.return_site = return_site;
        if (result == 0) {
            finish(item);
            return Outcome::Finished;
        }
        const abi::Suspension& place = code_->suspensions[result - 1];
        if (place.kind != abi::SuspensionKind::Yield) {
            rendezvous_.arrive(item, result - 1, *this);
            return Outcome::Finished;
        }
        if (const auto outcome = yield(item, place))
            return *outcome;
    }
}

/// Nothing if the work-item is to go straight on.
std::optional<ExactWorker::Outcome> ExactWorker::yield(WorkItem& item, const abi::Suspension& place) {
    const std::uint32_t index = group_.current().item;
    item.watch.observe(*this, place, *bindings_, memory_);
    limits_.pulse->note_steps(group_.current(), item.watch.steps(), item.watch.lasting_loop());
    limits_.pulse->offer_faults(group_.faults);
    item.fuel = item.watch.quantum() - 1;
    if (item.garbage_branches > garbage_branch_limit_) {
        garbage_branch_limit_ = later_garbage_branch_limit;
        needs_final_run_ = group_.has_garbage_barrier = true;
        if (!is_speculative_)
            findings::remark("in kernel `" + bindings_->kernel.info().name +
                             "`, a loop that only a reported fault kept going was cut short");
        finish(item);
        return Outcome::Finished;
    }
    if (item.watch.steps() > limits_.steps || group_.ordering.now() > PastAccess::max_time / 4 * 3)
        return stop(index, FaultKind::OverBudget, item.watch.lasting_loop());
    if (is_interrupted())
        return Outcome::Interrupted;

    const auto may_be_ended_by_others = [&](std::uint32_t loop) { return code_->loops[loop].reads_shared_memory; };
    if (const auto loop = item.watch.stuck_loop(*bindings_, memory_); loop && !may_be_ended_by_others(*loop))
        return stop(index, FaultKind::Hang, *loop);
    if (std::ranges::any_of(place.loops, may_be_ended_by_others))
        return Outcome::Finished;
    return std::nullopt;
}

/// The group hangs if each of its work-items is stuck, or waits at a barrier that the stuck ones never reach.
std::optional<std::uint32_t> ExactWorker::find_hung_item() const {
    std::optional<std::uint32_t> hung;
    bool some_wait = false;
    bool stuck_pass_barriers = false;
    for (std::uint32_t index = 0; index < items_.size(); ++index) {
        const WorkItem& item = items_[index];
        if (item.state == WorkItem::State::Done)
            continue;
        if (item.watch.stuck_loop(*bindings_, memory_)) {
            hung = hung.value_or(index);
            stuck_pass_barriers |= item.watch.has_passed_barrier();
        } else if (item.state == WorkItem::State::Ready) {
            return std::nullopt;
        } else {
            some_wait = true;
        }
    }
    return some_wait && stuck_pass_barriers ? std::nullopt : hung;
}

ExactWorker::Outcome ExactWorker::stop(std::uint32_t index, FaultKind kind, std::uint32_t loop) {
    // What a reported fault has kept from ending is no further finding.
    if (group_.has_diverged || (kind == FaultKind::Hang && items_[index].garbage_branches != 0))
        return Outcome::Stopped;
    group_.switch_to(index);
    Fault& fault = group_.note({.kind = kind, .detail = loop});
    if (kind == FaultKind::Hang) {
        fault.hang = items_[index].watch.evidence(*bindings_, memory_);
        fault.hang.others_wait_at_barrier = std::ranges::count(items_, WorkItem::State::Waiting, &WorkItem::state) != 0;
        fault.hang.groups_remain = group_.current().group + 1 < volume(group_counts(bindings_->launch.grid));
    }
    if (limits_.breakpoint != nullptr) { // it can only stop in the loop if it goes round again
        enter(index);
        common.fuel = items_[index].fuel;
        entry_(this, items_[index].frame);
    }
    return Outcome::Stopped;
}

} // namespace gridsan::runtime
