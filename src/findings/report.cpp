#include "findings/report.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

namespace gridsan::findings {
namespace {

std::uint64_t saturating_sum(std::uint64_t a, std::uint64_t b) {
    return a + std::min(b, std::numeric_limits<std::uint64_t>::max() - a);
}

bool add_once(std::vector<std::string>& texts, std::string_view text) {
    if (std::find(texts.begin(), texts.end(), text) != texts.end())
        return false;
    texts.emplace_back(text);
    return true;
}

std::pair<Kind, std::string> identity_key(const Finding& finding) {
    const SourceLocation& place = finding.location;
    // A loop that was foretold to be too slow may turn out never to end.
    return {finding.kind == Kind::WatchdogTimeout ? Kind::Hang : finding.kind,
            finding.identity.empty()
                ? fmt::format("{}:{}:{}: {}", place.file, place.line, place.column, finding.message)
                : finding.identity};
}

bool is_worse_than(const Finding& finding, const Finding& known) {
    return finding.severity > known.severity || (finding.kind == Kind::Hang && known.kind != Kind::Hang);
}

} // namespace

bool Report::is_news(const Finding& finding) const {
    const auto known = index_by_identity_.find(identity_key(finding));
    return known == index_by_identity_.end() || is_worse_than(finding, findings_[known->second]);
}

Report::Addition Report::add(Finding finding) {
    const auto [entry, is_new] = index_by_identity_.try_emplace(identity_key(finding), findings_.size());
    finding.identity = entry->first.second;
    const std::size_t index = entry->second;
    if (is_new) {
        findings_.push_back(std::move(finding));
        return {index, true};
    }
    const bool is_worse = is_worse_than(finding, findings_[index]);
    if (finding.is_suppressed() != findings_[index].is_suppressed())
        finding.suppressed_by = findings_[index].suppressed_by = "";
    if (is_worse)
        std::swap(findings_[index], finding);
    add_repeats(index, finding.count);
    return {index, is_worse};
}

void Report::add_repeats(std::size_t index, std::uint64_t count) {
    findings_[index].count = saturating_sum(findings_[index].count, count);
}

bool Report::add_failure(std::string_view message) {
    return add_once(failures_, message);
}

bool Report::add_remark(std::string_view message) {
    return add_once(remarks_, message);
}

bool Report::add_suppression(const Suppression& suppression) {
    const auto [entry, is_new] = suppressions_.try_emplace(suppression.location.text, suppression);
    entry->second.is_used |= suppression.is_used;
    return is_new;
}

void Report::add_devices(std::string_view names) {
    const std::string joint = " and the ";
    while (!names.empty()) {
        const std::string name(names.substr(0, names.find(joint)));
        if (fmt::format("{0}{1}{0}", joint, device).find(fmt::format("{0}{1}{0}", joint, name)) == std::string::npos)
            device += device.empty() ? name : joint + name;
        names.remove_prefix(std::min(name.size() + joint.size(), names.size()));
    }
}

void Report::set_suppressed_by(std::size_t index, std::string reason) {
    findings_[index].suppressed_by = std::move(reason);
}

std::vector<Suppression> Report::suppressions() const {
    std::vector<Suppression> ordered;
    ordered.reserve(suppressions_.size());
    for (const auto& [text, suppression] : suppressions_)
        ordered.push_back(suppression);
    std::ranges::sort(ordered, {}, &Suppression::location);
    return ordered;
}

void Report::merge(const Report& other) {
    launches = saturating_sum(launches, other.launches);
    slices = saturating_sum(slices, other.slices);
    longest_slice_ns = std::max(longest_slice_ns, other.longest_slice_ns);
    add_devices(other.device);
    for (const Finding& finding : other.findings_)
        add(finding);
    for (const std::string& message : other.failures_)
        add_failure(message);
    for (const std::string& message : other.remarks_)
        add_remark(message);
    for (const auto& [text, suppression] : other.suppressions_)
        add_suppression(suppression);
}

std::size_t Report::count(Severity severity) const {
    return std::ranges::count_if(
        findings_, [&](const Finding& finding) { return finding.severity == severity && !finding.is_suppressed(); });
}

std::size_t Report::count_suppressed() const {
    return std::ranges::count_if(findings_, &Finding::is_suppressed);
}

int Report::exit_status() const {
    if (!failures_.empty())
        return 2;
    return count(Severity::Error) > 0 ? 1 : 0;
}

} // namespace gridsan::findings
