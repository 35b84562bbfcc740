#include "runtime/replay/capture.h"

#include "findings/reporter.h"
#include "support/path_display.h"
#include "support/plain_text.h"
#include "support/settings.h"

#include <fmt/core.h>

#include <atomic>
#include <mutex>
#include <set>

namespace gridsan::runtime {
namespace {

std::atomic<CaptureWriter> capture_writer;

/// The launch file; nothing if it could not be written, which has been reported.
std::optional<std::string> save_recording(Recording& recording) try {
    if (settings().capture.empty())
        return std::nullopt;
    static auto* const turn = new std::mutex;
    const std::lock_guard lock(*turn);
    return path_for_display(capture_writer.load()(recording));
} catch (const std::exception& error) {
    report_missed_capture(recording.kernel().name, recording.number, error.what());
    return std::nullopt;
}

} // namespace

void set_capture_writer(CaptureWriter writer) {
    capture_writer = writer;
}

bool is_named_for_capture(const std::string& kernel, std::uint64_t number) {
    static auto* const mutex = new std::mutex;
    static auto* const seen_kernels = new std::set<std::string>;
    const std::lock_guard lock(*mutex);
    const bool is_first = seen_kernels->insert(kernel).second;
    return fits_any_pattern(settings().capture_launches, std::to_string(number)) ||
           (is_first && fits_any_pattern(settings().capture_launches, kernel));
}

void capture(Recording& recording) {
    if (const auto file = save_recording(recording))
        findings::remark(fmt::format("{} launch {}, of kernel `{}`, in {}", findings::captured_launch_remark,
                                     recording.number, recording.kernel().name, *file));
}

void capture(Recording& recording, findings::Finding& finding) {
    if (const auto file = save_recording(recording))
        finding.notes.push_back({"captured", *file});
}

void report_missed_capture(const std::string& kernel, std::uint64_t number, std::string_view reason) {
    findings::report_failure(fmt::format("cannot keep launch {}, of kernel `{}`: {}", number, kernel, reason));
}

} // namespace gridsan::runtime
