#pragma once

#include "findings/finding.h"
#include "runtime/attempt.h"
#include "runtime/cost/timeout_check.h"
#include "runtime/progress/pulse.h"
#include "support/stopwatch.h"
#include "support/ticker.h"

namespace gridsan::runtime {

class Recorder;

/// Looks on while a launch runs: tells of its progress, and has its time on a GPU checked.
class LaunchWatch {
public:
    LaunchWatch(const Bindings& bindings, std::uint64_t launch_number, Watchdog watchdog, Recorder& recorder);
    LaunchWatch(const LaunchWatch&) = delete;
    ~LaunchWatch();

    /// Adds what is left to report to the findings of a launch that has ended.
    void conclude(std::vector<findings::Finding>& found, LaunchOutcome outcome) { timeout_.conclude(found, outcome); }

private:
    friend class AttemptWatch;

    const Bindings& bindings_;
    std::uint64_t launch_number_;
    Recorder& recorder_;
    TimeoutCheck timeout_;
    Stopwatch stopwatch_;
    double shown_at_ = 0;

    std::mutex mutex_; ///< For what follows, and for describing.
    std::vector<std::vector<findings::Finding>>
        findings_so_far_; ///< For each worker of the latest attempt to have any.
};

/// The same for one attempt at the launch. It does nothing if the bindings have no watch, or the attempt is a probe.
class AttemptWatch {
public:
    AttemptWatch(const Bindings& bindings, const Plan& plan, Speculation* speculation);

    [[nodiscard]] Pulse& pulse(unsigned worker) { return pulses_[worker]; }
    /// Call it before the speculation ends.
    void finish(const Attempt& result);

private:
    [[nodiscard]] RunEvidence evidence() const;
    void tick();
    void show_activity();
    void keep_faults(unsigned worker, const FaultLog& faults);

    LaunchWatch* launch_;
    Speculation* speculation_;
    std::vector<Pulse> pulses_;
    Stopwatch stopwatch_;
    bool has_faults_ = false;
    std::optional<Ticker> ticker_;
};

} // namespace gridsan::runtime
