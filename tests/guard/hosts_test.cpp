#include "common/command.h"
#include "findings/json.h"

#include <gmock/gmock.h>

namespace gridsan::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

class Guard : public testing::Test {
protected:
    /// `words` are a script of hosts/, one of its functions, and that function's arguments.
    std::vector<std::string> command(std::vector<std::string> wrapper, const std::vector<std::string>& words) const {
        wrapper.insert(wrapper.begin(),
                       {"/usr/bin/env", "OCL_ICD_VENDORS=" + driver, std::string("POCL_CACHE_DIR=") + POCL_CACHE,
                        "POCL_MAX_PTHREAD_COUNT=2", "PYOPENCL_NO_CACHE=1"});
        wrapper.insert(wrapper.end(), {GRIDSAN_PYTHON, "-B", GUARD_HOSTS "/" + words.front()});
        wrapper.insert(wrapper.end(), words.begin() + 1, words.end());
        return wrapper;
    }

    Outcome plain(const std::vector<std::string>& words) { return Command(command({}, words), folder.path()).wait(); }

    Outcome guarded(const std::vector<std::string>& words, const std::string& option = "--slice-ms=100") {
        const Outcome outcome =
            Command(command({GRIDSAN_COMMAND, "guard", option, "--report", "r.json", "--"}, words), folder.path())
                .wait();
        report = findings::parse_report(folder.read("r.json"));
        return outcome;
    }

    void expect_unchanged(const std::vector<std::string>& words) {
        const Outcome expected = plain(words);
        const Outcome outcome = guarded(words, "--slice-ms=1");
        EXPECT_EQ(expected.status, 0) << expected.errors;
        EXPECT_EQ(outcome.status, 0) << outcome.errors;
        EXPECT_EQ(outcome.output, expected.output);
        EXPECT_THAT(report.remarks(), IsEmpty());
        EXPECT_GE(report.slices, 3U);
    }

    std::string driver = "libpocl.so.2";
    ScratchFolder folder;
    findings::Report report;
};

TEST_F(Guard, WorkItemFunctionsKeepTheirAnswersForAnyShapeAndOffset) {
    expect_unchanged({"shapes.py", "in_kernel"});
    EXPECT_GE(report.slices, 3 * report.launches);
    EXPECT_THAT(report.device, HasSubstr("pthread"));
}

TEST_F(Guard, AlsoOutsideKernels) {
    expect_unchanged({"shapes.py", "in_helper"});
}

TEST_F(Guard, AlsoWithTheDriversLocalSize) {
    expect_unchanged({"shapes.py", "no_local_size"});
}

TEST_F(Guard, ALaunchStaysOneAsynchronousCommand) {
    for (const char* function : {"waits_and_keeps_arguments", "keeps_order_across_queues", "profiles_all_slices"})
        expect_unchanged({"commands.py", function});
}

TEST_F(Guard, QueriesAndRefusalsAreTheDrivers) {
    expect_unchanged({"commands.py", "show_queries"});
}

TEST_F(Guard, SaysSoIfNoDeviceWasUsed) {
    const Outcome outcome = run_gridsan({"guard", "--", "true"}, folder.path());
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.errors, HasSubstr("never created a command queue"));
    EXPECT_EQ(run_gridsan({"guard"}, folder.path()).status, 2);
}

TEST_F(Guard, CheckOnAnotherVendorsDeviceSaysWhatToUseInstead) {
    const Outcome outcome = guarded({"long_launches.py", "from_source", "1"}, "--check");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.errors, HasSubstr("`gridsan -- PROGRAM` runs every check"));
    EXPECT_GE(report.slices, 3U);
}

class GuardUnderWatchdog : public Guard {
protected:
    GuardUnderWatchdog() { driver = MOCK_DRIVER; }
};

TEST_F(GuardUnderWatchdog, TheFirstLaunchSurvives) {
    EXPECT_THAT(plain({"long_launches.py", "from_source", "2000"}).errors, HasSubstr("OUT_OF_RESOURCES"));
    EXPECT_EQ(guarded({"long_launches.py", "from_source", "2000"}).status, 0);
    EXPECT_THAT(report.findings(), IsEmpty());
    EXPECT_LE(report.longest_slice_ns, 100'000'000U);
    EXPECT_LE(report.slices, 90U); // 8 s in all
}

TEST_F(GuardUnderWatchdog, ShortLaunchesPassUntilAnArgumentMakesOneSlow) {
    guarded({"long_launches.py", "from_source", "1"});
    const std::uint64_t slices_to_learn = report.slices;
    guarded({"long_launches.py", "from_source", "1", "1", "1"});
    EXPECT_EQ(report.slices, slices_to_learn);
    EXPECT_EQ(guarded({"long_launches.py", "from_source", "1", "1", "2000", "1", "2000"}).status, 0);
}

TEST_F(GuardUnderWatchdog, WarnsOfAGroupThatIsTooSlow) {
    EXPECT_EQ(guarded({"long_launches.py", "from_source", "100000"}).status, 0);
    ASSERT_EQ(report.findings().size(), 1U);
    EXPECT_EQ(report.findings()[0].kind, findings::Kind::WatchdogTimeout);
    EXPECT_EQ(report.findings()[0].cause->id, "work-item-too-long");
}

TEST_F(GuardUnderWatchdog, SaysWhyAKernelIsNotSliced) {
    EXPECT_EQ(guarded({"long_launches.py", "from_binary", "1"}).status, 0);
    EXPECT_THAT(report.remarks(),
                testing::ElementsAre(HasSubstr("`count` runs unsliced: its program was linked or made from a binary")));
}

TEST_F(GuardUnderWatchdog, NamesTheLaunchBehindALateFailure) {
    const Outcome outcome = guarded({"long_launches.py", "lost_among_others"}, "--slice-ms=60000");
    ASSERT_EQ(report.findings().size(), 1U);
    EXPECT_THAT(outcome.errors,
                HasSubstr("error[launch-failure]: kernel `count` failed on the device with CL_OUT_OF_RESOURCES (-5)"));
    EXPECT_THAT(outcome.errors, HasSubstr("launch 2"));
    EXPECT_THAT(outcome.errors, HasSubstr("`global uint* out`: 8 bytes, created at"));
    EXPECT_THAT(outcome.errors, HasSubstr("`uint cost`: 3000000"));
}

TEST_F(GuardUnderWatchdog, SavesTheLaunchBehindALateFailure) {
    const Outcome outcome =
        Command(command({GRIDSAN_COMMAND, "guard", "--slice-ms=60000", "--capture", "captured", "--"},
                        {"long_launches.py", "lost_among_others"}),
                folder.path())
            .wait();
    EXPECT_THAT(outcome.errors, HasSubstr("= captured: captured/count-2/launch.toml"));
    EXPECT_THAT(folder.read("captured/count-2/launch.toml"), HasSubstr("cost = 3000000"));
}

TEST_F(GuardUnderWatchdog, SuppressionsApply) {
    folder.write("known.txt", "watchdog-timeout kernel=count\n");
    guarded({"long_launches.py", "from_source", "100000"}, "--suppressions=known.txt");
    EXPECT_EQ(report.count(findings::Severity::Warning), 0U);
    EXPECT_EQ(report.count_suppressed(), 1U);
}

} // namespace
} // namespace gridsan::test
