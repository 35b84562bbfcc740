#include "opencl/checks/misuse.h"

#include "findings/reporter.h"
#include "findings/wording.h"
#include "opencl/objects/allocation.h"
#include "support/settings.h"

#include <algorithm>

namespace gridsan::opencl {
namespace {

std::string file_and_line(const SourceLocation& place) {
    return place.line == 0 ? place.file : fmt::format("{}:{}", place.file, place.line);
}

} // namespace

void report_misuse(std::string_view rule, const HostTrace& where, findings::Finding finding) {
    finding.kind = findings::Kind::ApiMisuse;
    finding.location = where.call_site().value_or(SourceLocation{});
    // Two commands that race are one mistake, whichever of them comes second.
    std::vector places{file_and_line(finding.location)};
    if (!finding.related.empty())
        places.push_back(file_and_line(finding.related.front().location));
    std::ranges::sort(places);
    finding.identity = fmt::format("{} {}", rule, findings::listed(places));
    const bool stops = settings().breaks && findings::is_news(finding);
    findings::report(std::move(finding));
    if (std::optional<Debugger> debugger; stops && findings::start_debugger(debugger, "backtrace"))
        debugger->trap();
}

void report_refusal(const char* function, const HostTrace& where, Refusal refusal) {
    report_misuse(fmt::format("{} {} {}", function, refusal.code, refusal.kernel), where,
                  {.severity = refusal.blame == Blame::Error ? findings::Severity::Error : findings::Severity::Warning,
                   .kernel = std::move(refusal.kernel),
                   .message = fmt::format("{} is refused: {}", function, refusal.reason),
                   .related = std::move(refusal.related),
                   .notes = {{"result", fmt::format("{} ({})", error_name(refusal.code), refusal.code)}},
                   .cause = std::move(refusal.cause)});
}

void add_related(std::vector<findings::Related>& related, const HostTrace& where, std::string note) {
    if (auto place = where.call_site())
        related.push_back({std::move(*place), std::move(note)});
}

findings::Note allocation_note(const Allocation& allocation) {
    const auto& description = allocation.memory->description();
    return {description.is_shared_virtual ? "allocation" : "buffer",
            fmt::format("{}, created at {}", findings::byte_size(allocation.memory->size()),
                        place_name(description.created))};
}

std::string place_name(const HostTrace& where) {
    const auto place = where.call_site();
    return place ? file_and_line(*place) : "an unknown place";
}

} // namespace gridsan::opencl
