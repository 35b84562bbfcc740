#include "cli/estimate_text.h"

#include "findings/excerpt.h"
#include "findings/text.h"
#include "findings/wording.h"
#include "runtime/cost/device_profile.h"
#include "runtime/cost/watchdog_finding.h"
#include "runtime/grid.h"
#include "support/terminal.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace gridsan::cli {
namespace {

using findings::duration;
using findings::place_text;
using findings::roughly;

constexpr std::size_t most_listed_lines = 12;
constexpr double least_listed_share = 0.005;

std::string estimate_row(std::string_view topic, std::string_view text) {
    return fmt::format("  {:<9}{}\n", fmt::format("{}:", topic), printable(text).text);
}

std::string time_rows(const runtime::Estimate& estimate, const findings::Terms& terms) {
    const runtime::Timing& timing = estimate.timing;
    const std::string bottleneck =
        timing.bottleneck.empty() ? fmt::format("its longest {}", terms.item) : std::string(timing.bottleneck);
    const std::string time =
        estimate.unfinished ? "at least " + duration(timing.seconds) : runtime::time_range(timing.seconds);
    std::string text = estimate_row("time", fmt::format("{}, limited by {}", time, bottleneck));
    if (timing.longest_iterations > 0)
        text += estimate_row(
            "longest", fmt::format("one {} runs {} loop iterations", terms.item, roughly(timing.longest_iterations)));
    if (const auto& loop = estimate.unfinished) {
        const std::string outlook = estimate.at_bounds ? "if it runs to its bound, the launch takes about " +
                                                             duration(estimate.at_bounds->seconds)
                                                       : "`gridsan run` follows it to its end";
        text += estimate_row("unknown", fmt::format("the loop at {} had not ended after {} iterations; {}",
                                                    place_text(loop->location), roughly(loop->iterations), outlook));
    }
    for (const SourceLocation& loop : estimate.shared_loops)
        text += estimate_row("unknown", fmt::format("other {}s decide when the loop at {} ends, so only its sampled "
                                                    "iterations are counted",
                                                    terms.item, place_text(loop)));
    return text;
}

std::string line_table(std::span<const runtime::TimeShare> lines) {
    const auto minor = std::ranges::find_if(lines, [](const auto& line) { return line.share < least_listed_share; });
    lines = lines.first(std::min<std::size_t>(minor - lines.begin(), most_listed_lines));
    std::size_t width = 0;
    for (const runtime::TimeShare& line : lines)
        width = std::max(width, printable(place_text(line.location)).width);
    std::string text = lines.empty() ? "" : fmt::format("\n  {:>5}  {:>13}  line\n", "time", "runs");
    for (const runtime::TimeShare& line : lines) {
        const findings::Excerpt excerpt = findings::excerpt_of(line.location);
        const PrintableText place = printable(place_text(line.location));
        text +=
            fmt::format("  {:>4.0f}%  {:>13}  {}{:{}}{}\n", line.share * 100, roughly(line.runs), place.text, "",
                        width - place.width + 2, excerpt.text.substr(std::min(excerpt.indent, excerpt.text.size())));
    }
    return text;
}

} // namespace

std::string profile_text() {
    const runtime::DeviceProfile& profile = runtime::chosen_profile();
    const std::string watchdog =
        std::isinf(profile.watchdog_seconds) ? "no watchdog" : "a watchdog of " + duration(profile.watchdog_seconds);
    return printable(fmt::format("device `{}`: {}, with {}; {}calibrated on hardware", profile.name,
                                 profile.description, watchdog, profile.calibrated ? "" : "not "))
               .text +
           "\n";
}

std::string estimate_text(const launch::EstimatedLaunch& result) {
    const abi::ProgramInfo& program = result.launch.program->info();
    const runtime::Grid& grid = result.launch.grid;
    std::string text = fmt::format("\nlaunch {}, kernel `{}`: {} in groups of {}\n", result.number,
                                   printable(program.kernels[result.launch.kernel].name).text,
                                   runtime::extent_text(grid, grid.global), runtime::extent_text(grid, grid.local));
    text += time_rows(result.estimate, findings::terms(program.language));
    text += estimate_row("sampled", runtime::sample_size(result.estimate, grid, program.language));
    for (const std::string& assumption : result.assumptions)
        text += estimate_row("assumed", assumption);
    return text + line_table(result.estimate.timing.lines);
}

} // namespace gridsan::cli
