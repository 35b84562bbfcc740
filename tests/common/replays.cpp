#include "common/replays.h"

#include "common/command.h"
#include "findings/json.h"
#include "support/error.h"

#include <fmt/core.h>

#include <algorithm>

namespace gridsan::test {

std::set<std::string> kernel_findings(const findings::Report& report) {
    std::set<std::string> texts;
    for (const findings::Finding& finding : report.findings()) {
        if (finding.kind == findings::Kind::ApiMisuse)
            continue;
        std::string text = fmt::format("{}[{}] {}, line {}: {}; {} times; {}", name(finding.severity),
                                       name(finding.kind), finding.message, finding.location.line, finding.label,
                                       finding.count, finding.cause ? finding.cause->id : "");
        for (const findings::Related& related : finding.related)
            text += fmt::format("; line {}: {}", related.location.line, related.note);
        texts.insert(text);
    }
    return texts;
}

std::vector<std::filesystem::path> captures_in(const ScratchFolder& folder) {
    std::vector<std::filesystem::path> files;
    for (const auto& entry : std::filesystem::directory_iterator(folder.path() / "captured"))
        files.push_back(entry.path() / "launch.toml");
    std::ranges::sort(files);
    return files;
}

std::set<std::string> replayed_findings(const ScratchFolder& folder) {
    const ScratchFolder elsewhere;
    std::set<std::string> texts;
    for (const auto& file : captures_in(folder)) {
        if (const Outcome outcome = run_gridsan({"run", "--report", "r.json", file}, elsewhere.path());
            outcome.status > 1)
            throw Error(outcome.errors);
        texts.merge(kernel_findings(findings::parse_report(elsewhere.read("r.json"))));
    }
    return texts;
}

} // namespace gridsan::test
