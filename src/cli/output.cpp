#include "cli/output.h"

#include "findings/json.h"
#include "findings/reporter.h"
#include "findings/suppressions.h"
#include "findings/text.h"
#include "support/error.h"
#include "support/settings.h"
#include "support/terminal.h"
#include "support/user_files.h"

#include <algorithm>
#include <cstdio>

namespace gridsan::cli {

void clear_report_file() {
    if (!settings().report.empty())
        write_user_file(settings().report, {});
}

int conclude(findings::Report report) {
    findings::apply_suppressions(report);
    const auto tells_of_capture = [](const std::string& text) {
        return text.starts_with(findings::captured_launch_remark);
    };
    if (!settings().capture_launches.empty() && report.failures().empty() &&
        std::ranges::none_of(report.remarks(), tells_of_capture))
        findings::remark("--capture-launches " + settings().capture_launches + " names no launch that ran");
    try {
        if (!settings().report.empty())
            write_user_file(settings().report, {findings::report_json(report)});
    } catch (const Error& error) {
        findings::report_failure(error.what());
        report.add_failure(error.what());
    }
    const bool never_began = !report.failures().empty() && report.launches == 0 && report.findings().empty();
    if (!never_began)
        write_to_standard_error(findings::summary_text(report, wants_color(Stream::Error)));
    return report.exit_status();
}

void print_result(std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)
        throw_system_error("cannot write to standard output");
}

} // namespace gridsan::cli
