// Runs gridsan on the programs in each folder here. README.md says what a folder holds.
#include "common/command.h"
#include "common/replays.h"
#include "findings/json.h"
#include "launch/file/toml.h"
#include "support/user_files.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

namespace gridsan::test {
namespace {

namespace fs = std::filesystem;

/// One mistake may show at a few places, unless its cause is known.
constexpr std::size_t spare_findings = 2;

struct Expectation {
    std::string kind;
    std::set<std::uint64_t> lines; ///< Empty: any.
    std::string cause;             ///< Empty: any.
    std::string says;              ///< Part of the cause's text or fix.

    [[nodiscard]] bool is_met_by(const findings::Finding& finding) const {
        const auto is_at_line = [&](const auto& part) { return lines.contains(part.location.line); };
        return name(finding.kind) == kind &&
               (lines.empty() || is_at_line(finding) || std::ranges::any_of(finding.related, is_at_line)) &&
               (cause.empty() || (cause == "none" && !finding.cause) ||
                (finding.cause && finding.cause->id == cause &&
                 (finding.cause->text + finding.cause->fix).find(says) != std::string::npos));
    }
};

std::vector<Expectation> expectations_of(const fs::path& program) {
    if (program.stem() == "good")
        return {};
    const fs::path file = program.extension() == ".toml" ? program : program.parent_path() / "expect.toml";
    const launch::Node root = launch::parse_toml(read_user_file(file, 1 << 20), file);
    std::vector<Expectation> expectations;
    for (const launch::Node& table : root.require("expect").list(1, 100)) {
        table.allow_only({"kind", "line", "lines", "cause_id", "says", "cause"});
        Expectation& expectation = expectations.emplace_back(Expectation{table.require("kind").text()});
        if (const auto* lines = table.find_one_of({"line", "lines"}))
            for (const launch::Node& line : lines->key == "line" ? std::span(lines, 1) : std::span(lines->list()))
                expectation.lines.insert(line.integer(1, ~0U));
        if (const auto* cause = table.find("cause_id"))
            expectation.cause = cause->text();
        if (const auto* says = table.find("says"))
            expectation.says = says->text();
    }
    return expectations;
}

/// Such as "local-bins-never-cleared/bad.toml".
std::vector<std::string> case_programs() {
    std::vector<std::string> programs;
    for (const auto& folder : fs::directory_iterator(CASES_FOLDER))
        for (const char* program : {"bad.toml", "good.toml", "bad.py", "good.py"})
            if (folder.is_directory() && fs::exists(folder.path() / program))
                programs.push_back(folder.path().filename() / program);
    std::ranges::sort(programs);
    return programs;
}

using Case = testing::TestWithParam<std::string>;

TEST_P(Case, Findings) {
    const fs::path program = fs::path(CASES_FOLDER) / GetParam();
    const auto expected = expectations_of(program);
    const bool is_too_long_to_run = std::ranges::count(expected, "watchdog-timeout", &Expectation::kind) > 0;
    const ScratchFolder folder;
    const Outcome outcome =
        program.extension() == ".py"
            ? run_gridsan({"--report", "report.json", "--", GRIDSAN_PYTHON, program}, folder.path())
            : run_gridsan({is_too_long_to_run ? "estimate" : "run", "--report", "report.json", program}, folder.path());
    SCOPED_TRACE(outcome.errors);
    const findings::Report report = findings::parse_report(folder.read("report.json"));

    EXPECT_EQ(outcome.status, report.count(findings::Severity::Error) > 0 ? 1 : 0);
    EXPECT_TRUE(report.launches > 0 || !expected.empty()) << "no launch was checked";
    for (const Expectation& expectation : expected)
        EXPECT_TRUE(
            std::ranges::any_of(report.findings(), [&](const auto& finding) { return expectation.is_met_by(finding); }))
            << "missed " << expectation.kind << " at " << testing::PrintToString(expectation.lines) << ' '
            << expectation.cause;
    for (const findings::Finding& finding : report.findings())
        EXPECT_GT(std::ranges::count(expected, name(finding.kind), &Expectation::kind), 0)
            << "unexpected " << finding.message;
    const bool names_causes = std::ranges::any_of(expected, [](const auto& one) { return !one.cause.empty(); });
    EXPECT_LE(report.findings().size(), expected.size() + (names_causes ? 0 : spare_findings));
}

struct FaultyCase : Case {};

TEST_P(FaultyCase, ReplaysWithTheSameFindings) {
    const fs::path program = fs::path(CASES_FOLDER) / GetParam();
    const ScratchFolder folder;
    std::vector<std::string> words{"run", "--capture", "captured", "--report", "report.json", program};
    if (program.extension() == ".py")
        words = {"--capture", "captured", "--report", "report.json", "--", GRIDSAN_PYTHON, program};
    const Outcome outcome = run_gridsan(words, folder.path());
    EXPECT_EQ(replayed_findings(folder), kernel_findings(findings::parse_report(folder.read("report.json"))))
        << outcome.errors;
}

/// Those whose faults lie in a kernel, and that are quick to run.
std::vector<std::string> replayable_programs() {
    std::vector<std::string> programs = case_programs();
    std::erase_if(programs, [](const std::string& program) {
        return std::ranges::all_of(expectations_of(fs::path(CASES_FOLDER) / program), [](const Expectation& one) {
            return one.kind == "watchdog-timeout" || one.kind == "api-misuse";
        });
    });
    return programs;
}

std::string case_name(const testing::TestParamInfo<std::string>& info) {
    std::string name = info.param;
    std::ranges::replace_if(name, [](unsigned char letter) { return !std::isalnum(letter); }, '_');
    return name;
}

INSTANTIATE_TEST_SUITE_P(, Case, testing::ValuesIn(case_programs()), case_name);
INSTANTIATE_TEST_SUITE_P(, FaultyCase, testing::ValuesIn(replayable_programs()), case_name);

} // namespace
} // namespace gridsan::test
