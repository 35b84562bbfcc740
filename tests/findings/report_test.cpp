#include "findings/journal.h"
#include "findings/json.h"
#include "findings/sample_finding.h"
#include "findings/text.h"
#include "support/error.h"

#include <gmock/gmock.h>

#include <cstdlib>

namespace gridsan::findings {
namespace {

Report report_of(Finding finding) {
    Report report;
    report.add(std::move(finding));
    return report;
}

TEST(Report, OneMistakeIsOneFinding) {
    Report report;
    EXPECT_TRUE(report.add(sample_finding("a")).is_news);
    EXPECT_FALSE(report.add(sample_finding("a")).is_news);
    EXPECT_TRUE(report.add(sample_finding("b")).is_news);
    Finding other_kind = sample_finding("a");
    other_kind.kind = Kind::Hang;
    EXPECT_TRUE(report.add(other_kind).is_news);
    ASSERT_EQ(report.findings().size(), 3U);
    EXPECT_EQ(report.findings()[0].count, 4800U);
}

TEST(Report, WithoutAnIdentityThePlaceTellsMistakesApart) {
    Finding finding = sample_finding("");
    Report report = report_of(finding);
    EXPECT_FALSE(report.add(finding).is_news);
    ++finding.location.line;
    EXPECT_TRUE(report.add(finding).is_news);
}

TEST(Report, MergingNamesEachDeviceOnce) {
    Report all;
    for (const char* device : {"RTX 3080 Ti", "", "RTX 3080", "RTX 3080 and the RTX 3080 Ti"})
        all.merge([&] {
            Report one;
            one.device = device;
            return one;
        }());
    EXPECT_EQ(all.device, "RTX 3080 Ti and the RTX 3080");
}

TEST(Report, AWorseSeverityTakesOver) {
    Report report = report_of(sample_finding("a", Severity::Warning));
    EXPECT_EQ(report.exit_status(), 0);
    EXPECT_TRUE(report.add(sample_finding("a", Severity::Error)).is_news);
    EXPECT_FALSE(report.add(sample_finding("a", Severity::Warning)).is_news);
    EXPECT_EQ(report.findings().at(0).count, 7200U);
    EXPECT_EQ(report.exit_status(), 1);
    report.add_failure("no compiler");
    EXPECT_EQ(report.exit_status(), 2);
}

TEST(JsonReport, KeepsEverything) {
    Report report = report_of(sample_finding());
    report.add({.kind = Kind::ApiMisuse, .severity = Severity::Warning, .message = "bare", .count = ~0ULL});
    report.add_failure("failure");
    report.add_remark("remark");
    report.launches = 7;
    report.device = cpu_device_name;
    const Report read = parse_report(report_json(report));
    EXPECT_EQ(report_json(read), report_json(report));
    EXPECT_EQ(entries_text(read, false), entries_text(report, false));
    EXPECT_EQ(summary_text(read, false), summary_text(report, false));
    EXPECT_THAT(report_json(report, JsonLayout::OneLine),
                testing::StartsWith(R"({"version":1,"summary":{"launches":7,"errors":1,"warnings":1,)"));
}

TEST(JsonReport, ReplacesBytesThatAreNotUtf8) {
    const Report read = parse_report(report_json(report_of({.message = "caf\xe9!"})));
    EXPECT_EQ(read.findings().at(0).message, "caf\xef\xbf\xbd!");
}

TEST(JsonReport, NeedsOnlyTheBasicFields) {
    const Report read = parse_report("\xef\xbb\xbf"
                                     R"({"version": 1, "findings": [{"kind": "hang", "severity": "error", "cause": null,
                                         "location": {"file": "k.cl", "line": 3}, "extra": 1}]})");
    EXPECT_EQ(read.findings().at(0).location.line, 3U);
    EXPECT_EQ(read.findings().at(0).count, 1U);
}

TEST(JsonReport, RefusesOtherFilesWithTheReason) {
    const std::string start = R"({"version": 1, "findings": [{"kind": )";
    const std::pair<std::string, std::string> cases[] = {
        {"{", "parse error at line 1"},
        {"[]", "`version` is not 1"},
        {R"({"version": 1})", "no list of `findings`"},
        {start + R"("oops"}]})", "`oops` is not a kind"},
        {start + R"("hang", "severity": "fatal"}]})", "`fatal` is not a severity"},
        {start + R"("hang", "severity": "error", "count": -1}]})", "`count` is not a whole number"},
        {std::string(100'000, '['), "nested more than 32 deep"},
    };
    for (const auto& entry : cases)
        EXPECT_THAT([&] { parse_report(entry.first); },
                    testing::ThrowsMessage<Error>(testing::HasSubstr(entry.second)));
}

struct Journal : testing::Test {
    JournalReader reader;

    [[nodiscard]] std::unique_ptr<JournalWriter> writer() const {
        setenv(journal_variable, reader.path().c_str(), 1);
        auto result = JournalWriter::from_environment();
        unsetenv(journal_variable);
        return result;
    }
};

TEST_F(Journal, MergesWritersAndTellsNewsOnce) {
    const auto first = writer();
    const auto second = writer();
    first->add_repeats(first->send(report_of(sample_finding())).value(), 1);
    EXPECT_EQ(reader.poll().findings().size(), 1U);
    second->add_repeats(second->send(report_of(sample_finding())).value(), 10);
    EXPECT_TRUE(reader.poll().findings().empty());
    first->count_launch();
    second->count_launch();

    const Report report = std::move(reader).finish();
    EXPECT_EQ(report.findings().at(0).count, 4811U);
    EXPECT_EQ(report.launches, 2U);
    EXPECT_EQ(report.device, cpu_device_name);
}

TEST_F(Journal, StillCarriesFindingsWhenItsCountersRunOut) {
    const auto only = writer();
    const Report news = report_of({.identity = "a"});
    std::uint64_t sent = 1;
    while (only->send(news).value() != JournalWriter::no_counter)
        ++sent;
    reader.poll();
    EXPECT_EQ(std::move(reader).finish().findings().at(0).count, sent);
}

TEST_F(Journal, ALostFindingIsAFailure) {
    const auto only = writer();
    std::remove(reader.path().c_str());
    EXPECT_FALSE(only->send(report_of(sample_finding())));
    EXPECT_EQ(reader.poll().exit_status(), 2);
}

} // namespace
} // namespace gridsan::findings
