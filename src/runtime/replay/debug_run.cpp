#include "runtime/replay/debug_run.h"

#include "findings/reporter.h"
#include "runtime/attempt.h"
#include "runtime/describe/narrator.h"
#include "support/debugger.h"
#include "support/error.h"
#include "support/settings.h"
#include "support/temporary_folder.h"
#include "support/user_files.h"

#include <fmt/core.h>

#include <algorithm>

namespace gridsan::runtime {
namespace {

/// Enough to be deep inside a loop that is known to outlast the real limit.
constexpr std::uint64_t steps_into_long_loop = 1 << 20;

const std::string* text_of_file(const Program& program, const std::string& name) {
    for (const abi::BuildRequest& source : program.sources()) {
        if (source.name == name)
            return &source.source;
        if (const auto header = source.headers.find(name); header != source.headers.end())
            return &header->second;
    }
    return nullptr;
}

/// A file with the same line numbers for each that the kernel's code names. Strings go to `folder`.
std::map<std::string, std::string> files_for_debugger(const Launch& launch, const std::filesystem::path& folder) {
    const Kernel& kernel = kernel_of(*launch.program, launch.kernel);
    std::vector<SourceLocation> lines = kernel.code().lines;
    lines.front() = kernel.info().location;
    std::map<std::string, std::string> files;
    for (const SourceLocation& line : lines) {
        if (files.contains(line.file))
            continue;
        const SourceLocation place = launch.program->relocate(line);
        const std::string* text = text_of_file(*launch.program, line.file);
        std::filesystem::path path = std::filesystem::absolute(place.file);
        if (std::error_code error; text && (place.line != line.line || !is_regular_file(path, error))) {
            path = folder / fmt::format("{}-{}.cl", kernel.info().name, files.size() + 1);
            write_user_file(path, {*text});
        }
        files[line.file] = path;
    }
    return files;
}

bool reaches(Bindings& bindings, Breakpoint breakpoint, std::optional<std::uint64_t> only_group) {
    const bool is_endless = breakpoint.awaits(FaultKind::OverBudget);
    const Plan plan{.keeps_one_history = true,
                    .only_group = only_group,
                    .exact_steps = std::min(settings().max_steps, is_endless ? steps_into_long_loop : UINT64_MAX),
                    .breakpoint = &breakpoint};
    Speculation speculation(bindings);
    attempt(bindings, plan, &speculation);
    speculation.undo();
    return breakpoint.has_stopped();
}

} // namespace

void run_to_breakpoint(const Launch& launch, const Breakpoint& breakpoint) try {
    const TemporaryFolder folder;
    Kernel kernel(*launch.program, launch.kernel,
                  {.tier = abi::Tier::Debug, .source_files = files_for_debugger(launch, folder.path())});
    Bindings bindings(launch, kernel);
    std::optional<Debugger> debugger;
    Breakpoint armed = breakpoint;
    armed.before_stop = [&](ItemId item, std::uint32_t site) {
        findings::remark(
            fmt::format("stopping in {} of kernel `{}`", Narrator(bindings, 0).item(item), kernel.info().name));
        const std::size_t callers = site < kernel.code().sites.size() ? kernel.code().sites[site].callers.size() : 0;
        return findings::start_debugger(debugger, fmt::format("backtrace -full {}", callers + 1));
    };
    // Most faults need no other group, and the debug tier is slow.
    if (!(armed.group() && reaches(bindings, armed, armed.group())) && !reaches(bindings, armed, std::nullopt))
        throw Error("a second run of the launch does not come to it");
} catch (const std::exception& error) {
    findings::report_failure(fmt::format("cannot stop at the fault in kernel `{}`: {}",
                                         launch.program->info().kernels[launch.kernel].name, error.what()));
}

} // namespace gridsan::runtime
