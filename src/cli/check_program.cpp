#include "cli/activity_display.h"
#include "cli/commands.h"
#include "cli/loaders.h"
#include "cli/output.h"
#include "findings/journal.h"
#include "findings/reporter.h"
#include "findings/text.h"
#include "guard/installed_drivers.h"
#include "support/child_program.h"
#include "support/debugger.h"
#include "support/error.h"
#include "support/settings.h"

#include <fmt/format.h>

#include <cstdlib>
#include <cstring>

namespace gridsan::cli {
namespace {

/// `omission` is what the program has failed to do if no device was used.
int run_wrapped(const std::vector<std::string>& command, void (*prepare_environment)(), std::string_view omission) {
    clear_report_file();
    findings::Report report;
    ProgramEnd end;
    try {
        findings::JournalReader journal;
        ActivityDisplay activity(journal);
        const auto print_news = [&] {
            findings::print_entries(journal.poll());
            activity.update();
        };
        prepare_environment();
        setenv(findings::journal_variable, journal.path().c_str(), 1);
        unsetenv("GRIDSAN_REPORT"); // another gridsan, further in, must not write to our file
        end = run_child_program(command, print_news, [&] { return activity.interrupt(); });
        unsetenv(findings::journal_variable); // our own messages are not for the journal
        print_news();
        const findings::Report unfinished = activity.finish();
        report = std::move(journal).finish();
        report.merge(unfinished);
        if (end.signal != 0)
            findings::remark(
                fmt::format("{} was ended by signal {} ({})", command.front(), end.signal, strsignal(end.signal)));
        if (report.device.empty())
            throw Error(fmt::format("nothing was checked: {} never {}", command.front(), omission));
    } catch (const std::exception& error) {
        findings::report_failure(error.what());
    }
    report.merge(findings::take_report());
    const int status = conclude(std::move(report));
    return end.status != 0 ? end.status : status;
}

} // namespace

int check_program(const std::vector<std::string>& command) {
    const auto prepare = [] {
        steer_loaders(device_library, {});
        setenv("OPENCV_OPENCL_DEVICE", ":GPU:0", 0);
    };
    // A debugger follows only the process that it started.
    if (settings().breaks && is_debugged()) {
        prepare();
        findings::remark("under a debugger the program takes gridsan's place, so there is no summary or report");
        become_program(command);
    }
    return run_wrapped(command, prepare, fmt::format("created an OpenCL context on the {}", findings::cpu_device_name));
}

int guard_program(const std::vector<std::string>& command) {
    const auto prepare = [] {
        const auto vendors = guard::vendors_drivers();
        auto drivers = guard::libraries_in_variable("OCL_ICD_FILENAMES");
        setenv(guard::drivers_variable, fmt::format("{}", fmt::join(vendors, ":")).c_str(), 1);
        setenv(guard::extra_drivers_variable, fmt::format("{}", fmt::join(drivers, ":")).c_str(), 1);
        drivers.insert(drivers.end(), vendors.begin(), vendors.end());
        if (drivers.empty())
            throw Error("there is no OpenCL driver to guard; `gridsan -- PROGRAM` needs none");
        steer_loaders(guard::guard_library, drivers);
        // A GPU's work-items share their cores, so each takes far longer over a step than one on the CPU.
        setenv("GRIDSAN_MAX_STEPS", std::to_string(1 << 26).c_str(), 0);
        setenv("OPENCV_OPENCL_CACHE_ENABLE", "0", 1);
    };
    return run_wrapped(command, prepare, "created a command queue on a device that the guard could see");
}

} // namespace gridsan::cli
