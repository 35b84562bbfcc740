#pragma once

#include "findings/activity.h"
#include "support/debugger.h"

#include <cstdint>
#include <string_view>

/// This process's findings. Every function is thread-safe and may be called while the process exits.
/// Under `gridsan --` they go to the wrapper's journal, and the wrapper prints them.
namespace gridsan::findings {

/// Writes `entries_text` to standard error, after applying the suppressions and filters that the settings name.
void print_entries(const Report& report);

/// Prints a new mistake at once. A repeat adds to the count of the first, and a worse severity replaces a milder.
void report(Finding finding);

/// Whether `report` would show it to the user: it is neither a repeat nor suppressed.
bool is_news(const Finding& finding);

/// Fills `debugger`, or else reports why it cannot and returns false.
bool start_debugger(std::optional<Debugger>& debugger, std::string_view overview);

/// Counts a launch and returns its number in this process, from 1.
std::uint64_t count_launch();

/// Says, once for each text, that gridsan could not do part of its job. The exit status becomes 2.
void report_failure(std::string_view message);

/// Tells the user, once for each text, something that is no fault of theirs or ours.
void remark(std::string_view message);

/// Shows a running launch's progress on a terminal, and keeps the rest in case the launch is interrupted.
void set_activity(Activity activity);

/// Reports what the latest activity kept for an interrupt. No later activity is shown.
void interrupt_activity();

/// Records the suppressing comments of a kernel source, so that those which suppress nothing can be listed.
void note_suppressing_comments(const std::string& file, std::string_view source);

/// Records that the program has created a context on the gridsan device.
void mark_device_used();

/// For the guard, under a wrapper: a real device that the program uses, and slices with the longest of their times.
void name_real_device(std::string name);
void count_slices(std::uint64_t count, std::uint64_t nanoseconds);

/// All that was reported since the last call, which is then forgotten. For the command that ran the launches, and
/// tests.
Report take_report();

} // namespace gridsan::findings
