#pragma once

#include "findings/finding.h"
#include "runtime/bindings.h"
#include "runtime/faults.h"
#include "runtime/memory/origins.h"
#include "runtime/replay/recording.h"

namespace gridsan::runtime {

/// Reports a launch's findings. For `--capture` and `--break` it first keeps what the launch is about to overwrite.
class Recorder {
public:
    Recorder(const Bindings& bindings, std::uint64_t launch_number);

    /// `fault` is where a debugger can stop, if there is such a place.
    void report(findings::Finding finding, const Fault* fault = nullptr);
    /// Leaves the recording with the memory that may yet give a finding because of this launch.
    void finish(LaunchOutcome outcome);

private:
    void copy_region(std::size_t region);
    /// Completes it on first use, or reports that there is none.
    const std::shared_ptr<Recording>& recording();

    const Bindings& bindings_;
    std::uint64_t launch_number_;
    bool is_active_;
    bool has_findings_ = false;
    std::vector<std::shared_ptr<Memory>> copies_; ///< For each region that the launch began with.
    std::shared_ptr<Recording> recording_;        ///< Null if the launch is too large to keep.
};

/// Reports that the host has read, in `bytes` of `memory`, the undefined values of `store`.
void report_with_author(findings::Finding finding, const UndefinedStore& store, const Memory& memory, ByteRun bytes);

} // namespace gridsan::runtime
