#include "runtime/progress/launch_watch.h"

#include "findings/reporter.h"
#include "runtime/describe/describe.h"
#include "runtime/progress/progress_text.h"
#include "runtime/replay/recorder.h"

namespace gridsan::runtime {
namespace {

constexpr double seconds_between_updates = 0.35;

} // namespace

LaunchWatch::LaunchWatch(const Bindings& bindings, std::uint64_t launch_number, Watchdog watchdog, Recorder& recorder)
    : bindings_(bindings), launch_number_(launch_number), recorder_(recorder),
      timeout_(bindings, launch_number, watchdog) {}

LaunchWatch::~LaunchWatch() {
    if (shown_at_ != 0)
        findings::set_activity({});
}

AttemptWatch::AttemptWatch(const Bindings& bindings, const Plan& plan, Speculation* speculation)
    : launch_(plan.only_group ? nullptr : bindings.watch), speculation_(speculation), pulses_(plan.workers) {
    if (launch_ == nullptr)
        return;
    for (unsigned worker = 0; worker < pulses_.size(); ++worker)
        pulses_[worker].on_faults = [this, worker](const FaultLog& faults) { keep_faults(worker, faults); };
    ticker_.emplace([this] { tick(); });
}

RunEvidence AttemptWatch::evidence() const {
    RunEvidence evidence{.seconds = stopwatch_.seconds(), .workers = static_cast<unsigned>(pulses_.size())};
    for (const Pulse& pulse : pulses_)
        if (const Pulse::Reading reading = pulse.read(); reading.longest_steps > evidence.longest.steps)
            evidence.longest = {reading.longest, reading.longest_steps};
    return evidence;
}

void AttemptWatch::tick() {
    auto timeout = launch_->timeout_.check_running(evidence(), speculation_);
    if (const double now = launch_->stopwatch_.seconds();
        timeout || now > launch_->shown_at_ + seconds_between_updates) {
        launch_->shown_at_ = now;
        show_activity();
    } else if (now > launch_->shown_at_ + seconds_between_updates / 2) {
        for (Pulse& pulse : pulses_)
            pulse.ask_for_faults();
    }
    if (timeout)
        launch_->recorder_.report(std::move(*timeout));
}

void AttemptWatch::show_activity() {
    Progress progress{launch_->launch_number_, stopwatch_.seconds()};
    for (const Pulse& pulse : pulses_) {
        const Pulse::Reading reading = pulse.read();
        progress.groups_done += reading.groups_done;
        progress.suspects += reading.suspects;
        progress.busiest = reading.steps >= progress.busiest.steps ? reading : progress.busiest;
    }
    const Narrator narrator(launch_->bindings_, launch_->launch_number_);
    const Estimate* estimate = launch_->timeout_.estimate();
    findings::Activity activity{progress_line(narrator, progress, estimate)};
    activity.if_interrupted.add_remark(whereabouts(narrator, progress, estimate));
    const std::lock_guard lock(launch_->mutex_);
    for (const std::vector<findings::Finding>& of_worker : launch_->findings_so_far_)
        for (const findings::Finding& finding : of_worker)
            activity.if_interrupted.add(finding);
    findings::set_activity(std::move(activity));
}

void AttemptWatch::keep_faults(unsigned worker, const FaultLog& faults) {
    const std::lock_guard lock(launch_->mutex_);
    if (!std::exchange(has_faults_, true))
        launch_->findings_so_far_.assign(pulses_.size(), {});
    launch_->findings_so_far_[worker] = describe(launch_->bindings_, launch_->launch_number_, faults.in_order());
}

void AttemptWatch::finish(const Attempt& result) {
    ticker_.reset();
    if (launch_ != nullptr && result.verdict == Attempt::Verdict::Finished && result.suspects.empty())
        launch_->timeout_.check_finished(evidence(), speculation_);
}

} // namespace gridsan::runtime
