#include "cli/activity_display.h"

#include "findings/reporter.h"
#include "findings/text.h"
#include "support/terminal.h"

namespace gridsan::cli {
namespace {

/// A program that lives this long after Ctrl-C, as Python does, will not act on it until the launch is over.
constexpr double seconds_to_end = 0.25;

} // namespace

void ActivityDisplay::tell() {
    findings::Report news;
    for (const findings::Finding& finding : activity_.if_interrupted.findings())
        if (told_.add(finding).is_news)
            news.add(finding);
    if (!std::exchange(has_told_, true))
        for (const std::string& remark : activity_.if_interrupted.remarks())
            news.add_remark(remark);
    findings::print_entries(news);
}

void ActivityDisplay::update() {
    if (activity_.progress.empty()) {
        since_interrupt_.reset();
        has_told_ = false;
    } else if (since_interrupt_ && since_interrupt_->seconds() > seconds_to_end) {
        const bool is_first = !has_told_;
        tell();
        if (is_first)
            write_to_standard_error("gridsan: the program waits for the launch; press Ctrl-C again to kill it\n");
    }
    if (activity_.progress != shown_)
        show_status(shown_ = activity_.progress);
}

bool ActivityDisplay::interrupt() {
    if (!since_interrupt_)
        since_interrupt_.emplace();
    return has_told_;
}

findings::Report ActivityDisplay::finish() {
    show_status("");
    tell();
    return activity_.if_interrupted;
}

} // namespace gridsan::cli
