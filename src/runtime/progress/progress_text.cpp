#include "runtime/progress/progress_text.h"

#include "findings/text.h"
#include "support/terminal.h"

#include <fmt/core.h>

namespace gridsan::runtime {
namespace {

std::string loop_place(const Narrator& narrator, const Pulse::Reading& worker, const Estimate* estimate) {
    if (worker.steps != 0 && worker.loop < narrator.code.loops.size())
        return "\nit is in the loop at " +
               findings::place_text(narrator.bindings.kernel.locate(narrator.code.loops[worker.loop].span));
    if (estimate != nullptr && estimate->timing.loop)
        return "\nthe launch spends most time in the loop at " + findings::place_text(estimate->timing.loop->location);
    return "";
}

} // namespace

std::string progress_line(const Narrator& narrator, const Progress& progress, const Estimate* estimate) {
    const std::uint64_t groups = volume(group_counts(narrator.grid));
    auto done = static_cast<double>(progress.groups_done);
    // Until a group ends, the running work-item's iterations are all there is to go by.
    if (done == 0 && estimate != nullptr && !estimate->unfinished && estimate->timing.longest_iterations > 0)
        done = std::min((progress.busiest.running.item + progress.busiest.steps / estimate->timing.longest_iterations) /
                            static_cast<double>(volume(narrator.grid.local)),
                        1.0);
    const double share = done / static_cast<double>(groups);
    return printable(fmt::format("launch {}, `{}`: {:.0f}% of {}, {}", progress.launch_number,
                                 narrator.bindings.kernel.info().name, share * 100,
                                 findings::counted(groups, narrator.terms.group),
                                 share > 0
                                     ? "about " + findings::duration(progress.seconds * (1 - share) / share) + " left"
                                     : findings::duration(progress.seconds) + " so far"))
        .text;
}

std::string whereabouts(const Narrator& narrator, const Progress& progress, const Estimate* estimate) {
    const Pulse::Reading& worker = progress.busiest;
    std::string text = fmt::format("launch {} of kernel `{}` had finished {} of {}", progress.launch_number,
                                   narrator.bindings.kernel.info().name, findings::thousands(progress.groups_done),
                                   findings::counted(volume(group_counts(narrator.grid)), narrator.terms.group));
    if (worker.steps != 0)
        text += fmt::format("\n{} had run {} loop iterations", narrator.item(worker.running),
                            findings::roughly(static_cast<double>(worker.steps)));
    text += loop_place(narrator, worker, estimate);
    if (progress.suspects != 0)
        text +=
            fmt::format("\n{} may hold faults that were yet to be described; --tier exact describes them as it goes",
                        findings::counted(progress.suspects, narrator.terms.group));
    return text;
}

} // namespace gridsan::runtime
