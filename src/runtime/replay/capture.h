#pragma once

#include "findings/finding.h"
#include "runtime/replay/recording.h"

/// Which recordings `--capture` saves, and how the user hears of them. Every function is thread-safe.
namespace gridsan::runtime {

/// Saves a recording in its `folder`, which it creates if there is none yet, and returns the launch file. Throws Error.
using CaptureWriter = std::filesystem::path (*)(Recording&);
/// The launch file format lies above the runtime, so whoever starts launches hands its writer down.
void set_capture_writer(CaptureWriter writer);

/// Whether `--capture-launches` names this launch. A kernel's name stands for its first launch.
bool is_named_for_capture(const std::string& kernel, std::uint64_t number);

/// Saves a launch that the user has named.
void capture(Recording& recording);
/// Saves the launch behind a finding, and says so in the finding.
void capture(Recording& recording, findings::Finding& finding);

void report_missed_capture(const std::string& kernel, std::uint64_t number, std::string_view reason);

} // namespace gridsan::runtime
