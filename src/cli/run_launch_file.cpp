#include "cli/commands.h"
#include "cli/estimate_text.h"
#include "cli/output.h"
#include "findings/reporter.h"
#include "launch/capture/capture_writer.h"
#include "launch/plan.h"
#include "support/debugger.h"
#include "support/interrupts.h"
#include "support/user_files.h"

#include <mutex>

namespace gridsan::cli {
namespace {

/// The end of the run and an interrupt may both get here. Only the first concludes.
int conclude_run_once(bool is_interrupted) {
    static std::once_flag once;
    static int status = 0;
    std::call_once(once, [&] {
        if (is_interrupted) {
            findings::interrupt_activity();
            findings::report_failure("interrupted");
        }
        status = conclude(findings::take_report());
    });
    return status;
}

void run_and_save(const RunRequest& request) {
    const launch::Plan plan = launch::prepare(launch::read_launch_file(request.launch_file));
    const bool saves = !request.save_folder.empty();
    if (saves)
        create_user_folder(request.save_folder);
    launch::run(plan);
    if (saves)
        for (const launch::Allocation& allocation : plan.allocations)
            launch::save(allocation, request.save_folder);
}

int run_to_conclusion(const std::function<void()>& job) {
    clear_report_file();
    launch::enable_capture();
    share_streams_with_debugger();
    on_interrupt([] { conclude_run_once(true); });
    try {
        job();
    } catch (const std::exception& error) {
        findings::report_failure(error.what());
    }
    return conclude_run_once(false);
}

} // namespace

int run_launch_file(const RunRequest& request) {
    return run_to_conclusion([&] { run_and_save(request); });
}

int estimate_launch_file(const std::string& launch_file) {
    return run_to_conclusion([&] {
        launch::estimate(launch::read_launch_file(launch_file), [](const launch::EstimatedLaunch& result) {
            print_result((result.number == 1 ? profile_text() : "") + estimate_text(result));
        });
    });
}

} // namespace gridsan::cli
