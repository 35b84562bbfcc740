#include "findings/suppressions.h"

#include "findings/suppression_file.h"
#include "findings/text.h"
#include "support/plain_text.h"
#include "support/settings.h"

#include <algorithm>

namespace gridsan::findings {
namespace {

constexpr std::string_view comment_marker = "gridsan-ignore";

struct Sieve {
    std::vector<SuppressionRule> rules;
    std::vector<Kind> checks;
    std::vector<Kind> skipped_checks;
};

std::vector<Kind> kinds_in(std::string_view list) {
    std::vector<Kind> kinds;
    for (const std::string_view kind : split(list, ','))
        kinds.push_back(require_kind(trimmed(kind)));
    return kinds;
}

Sieve read_sieve() {
    Sieve sieve{{}, kinds_in(settings().checks), kinds_in(settings().skip_checks)};
    if (!settings().no_suppressions)
        for (const std::string_view path : split(settings().suppressions, ':'))
            std::ranges::move(read_suppression_file(std::string(path)), std::back_inserter(sieve.rules));
    return sieve;
}

const Sieve& chosen_sieve() {
    // Never destroyed, since findings may come from exit handlers.
    static const Sieve* const sieve = new Sieve(read_sieve());
    return *sieve;
}

/// The option that leaves a finding out, if any.
std::string excluding_filter(const Finding& finding) {
    const Sieve& sieve = chosen_sieve();
    if (!sieve.checks.empty() && std::ranges::count(sieve.checks, finding.kind) == 0)
        return "--checks";
    if (std::ranges::count(sieve.skipped_checks, finding.kind) != 0)
        return "--skip-checks";
    if (finding.kernel.empty())
        return "";
    if (!settings().kernels.empty() && !fits_any_pattern(settings().kernels, finding.kernel))
        return "--kernels";
    return fits_any_pattern(settings().skip_kernels, finding.kernel) ? "--skip-kernels" : "";
}

/// Which side of a race comes first is an accident, so any of its places will do.
std::vector<SourceLocation> suppressible_places(const Finding& finding) {
    std::vector<SourceLocation> places{finding.location};
    if (finding.kind == Kind::DataRace)
        for (const Related& related : finding.related)
            places.push_back(related.location);
    return places;
}

bool rule_covers(const SuppressionRule& rule, const Finding& finding) {
    const auto covers_place = [&](const SourceLocation& place) {
        return (rule.line == 0 || rule.line == place.line) &&
               (fits_pattern(rule.file, place.file) || fits_pattern("*/" + rule.file, place.file));
    };
    return rule.kind.value_or(finding.kind) == finding.kind && fits_pattern(rule.kernel, finding.kernel) &&
           fits_pattern(rule.cause, finding.cause ? finding.cause->id : "") &&
           fits_pattern(rule.message, finding.message) &&
           std::ranges::any_of(suppressible_places(finding), covers_place);
}

/// What follows the marker, if a comment on this line starts with it.
std::optional<std::string_view> comment_request(std::string_view line) {
    const std::size_t marker = line.find(comment_marker);
    if (marker == std::string_view::npos)
        return std::nullopt;
    const std::string_view before = trimmed(line.substr(0, marker));
    if (!before.ends_with("//") && !before.ends_with("/*") && !before.ends_with('#'))
        return std::nullopt;
    return trimmed(line.substr(marker + comment_marker.size()));
}

bool comment_covers(std::string_view line, Kind kind) {
    const std::string_view request = comment_request(line).value_or("");
    const std::size_t end = request.find(')');
    return request.starts_with('(') && end != std::string_view::npos &&
           std::ranges::count(split(request.substr(1, end - 1), ','), name(kind), trimmed) != 0;
}

SourceLocation whole_line(const std::string& file, std::uint32_t line, std::string_view text) {
    return {.file = file, .line = line, .text = std::string(trimmed(text))};
}

std::vector<SourceLocation> suppressions_covering(const Finding& finding) {
    std::vector<SourceLocation> covering;
    for (const SourceLocation& place : suppressible_places(finding))
        if (!settings().no_suppressions && comment_covers(place.text, finding.kind))
            covering.push_back(whole_line(place.file, place.line, place.text));
    for (const SuppressionRule& rule : chosen_sieve().rules)
        if (rule_covers(rule, finding))
            covering.push_back(rule.location);
    return covering;
}

} // namespace

void load_suppressions() {
    chosen_sieve();
}

void apply_suppressions(Report& report) {
    for (const SuppressionRule& rule : chosen_sieve().rules)
        report.add_suppression({rule.location});
    for (std::size_t index = 0; index < report.findings().size(); ++index) {
        const Finding& finding = report.findings()[index];
        const std::vector<SourceLocation> covering = suppressions_covering(finding);
        for (const SourceLocation& suppression : covering)
            report.add_suppression({suppression, true});
        if (!finding.is_suppressed() || settings().no_suppressions)
            report.set_suppressed_by(index, covering.empty() ? excluding_filter(finding) : place_text(covering[0]));
    }
}

bool would_be_suppressed(const Finding& finding) {
    return !suppressions_covering(finding).empty() || !excluding_filter(finding).empty();
}

std::vector<SourceLocation> suppressing_comments(const std::string& file, std::string_view source) {
    std::vector<SourceLocation> comments;
    if (settings().no_suppressions || source.find(comment_marker) == std::string_view::npos)
        return comments;
    const std::string text = without_editor_marks(std::string(source));
    std::uint32_t number = 0;
    for (const std::string_view line : split(text, '\n'))
        if (++number; comment_request(line))
            comments.push_back(whole_line(file, number, line));
    return comments;
}

} // namespace gridsan::findings
