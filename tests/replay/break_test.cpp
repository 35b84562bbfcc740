#include "replay/fixture.h"

namespace gridsan::test {
namespace {

using testing::ContainsRegex;

struct Break : ReplayTest {
    Outcome debugged(const std::string& file, std::string_view commands = "") const {
        return Command({GRIDSAN_COMMAND, "run", "--break", "--save", "after", file}, folder.path(), commands).wait();
    }

    /// What gdb shows for the faulty program of a folder of tests/cases. Its twin must not stop.
    [[nodiscard]] std::string stop_in_case(const std::string& name) const {
        const std::string path = REPLAY_FOLDER "/../cases/" + name;
        EXPECT_EQ(debugged(path + "/good.toml").output, "");
        return debugged(path + "/bad.toml").output;
    }
};

TEST_F(Break, ShowsTheLineAndTheVariablesOfTheFaultyWorkItem) {
    write_launches(1);
    const Outcome outcome = debugged("shift.toml", "print row[-1]\nprint lamp\nup\nprint pair.y\ncontinue\n");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.errors, HasSubstr("stopping in work-item 3 of group 1 of kernel `shift`"));
    for (const char* text :
         {"3\t    row[at] = lamp.codes[1];", "at=7", "shift.cl:12", "by=1", "lid = 3", "tile = {0, 2, 4, 6}",
          "own = {0, 6}", "$1 = 5", "$2 = {place = {1, 2, 3}, codes = {4, 5}}", "$3 = 0.5"})
        EXPECT_THAT(outcome.output, HasSubstr(text));
}

TEST_F(Break, ChangesNeitherResultsNorOutput) {
    write_launches(1);
    const Outcome plain = run_gridsan({"run", "--save", "plain", "shift.toml"}, folder.path());
    const Outcome outcome = debugged("shift.toml", "set var *row = 77\ncontinue\n");
    EXPECT_EQ(folder.read("after/out.npy"), folder.read("plain/out.npy"));
    EXPECT_THAT(outcome.output, testing::StartsWith(plain.output));
    EXPECT_THAT(outcome.output.substr(plain.output.size()), Not(HasSubstr("\nitem ")));
    write_launches(0);
    EXPECT_EQ(debugged("shift.toml").output, plain.output);
}

TEST_F(Break, StopsWhereEachKindOfFaultShows) {
    EXPECT_THAT(stop_in_case("early-return-before-barrier"), ContainsRegex("\n10\t +return;"));
    EXPECT_THAT(stop_in_case("unsigned-countdown-never-ends"), ContainsRegex("\n6\t +for "));
    EXPECT_THAT(stop_in_case("async-copy-never-waited-for"), HasSubstr("bad.cl:9\n"));
    EXPECT_THAT(stop_in_case("metal-barrier-fences-nothing"),
                AllOf(HasSubstr("peaks[other]);"), HasSubstr("other = 1")));
}

TEST_F(Break, StopsAProgramAtTheStoreOfWhatItReadsLater) {
    const Outcome outcome = scene({GRIDSAN_COMMAND, "--break"}, "garbage_read_through_a_copy");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_EQ(outcome.output, "");
    EXPECT_THAT(outcome.errors, ContainsRegex("\n4\t +data\\[get_global_id\\(0\\)\\] = sum \\+ 1;"));
}

TEST_F(Break, FollowsAPointerThatMemoryHolds) {
    const Outcome outcome = scene({GRIDSAN_COMMAND, "--break"}, "stored_pointer");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.errors, ContainsRegex("\n#0 .* follow \\(cells="));
}

TEST_F(Break, StopsAtAMisusedCall) {
    EXPECT_THAT(scene({GRIDSAN_COMMAND, "--break"}, "misused_call").errors,
                ContainsRegex("\n#[0-9]+ .*clEnqueueWriteBuffer"));
    EXPECT_EQ(scene({GRIDSAN_COMMAND, "--break"}, "misused_call", false).status, 0);
}

TEST_F(Break, UsesADebuggerThatIsThereAlready) {
    const Outcome outcome =
        scene({"gdb", "-q", "-batch", "-ex", "run", "-ex", "print lamp.codes", "--args", GRIDSAN_COMMAND, "--break"},
              "odd_values");
    EXPECT_THAT(outcome.output, HasSubstr("$1 = {{0, 0}, {500, 0}}")) << outcome.errors;
}

TEST_F(Break, SaysWhyItCannot) {
    write_launches(1);
    const Outcome outcome =
        Command({"env", "PATH=", GRIDSAN_COMMAND, "run", "--break", "shift.toml"}, folder.path()).wait();
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.errors, AllOf(HasSubstr("cannot run gdb"), HasSubstr("error[out-of-bounds]")));
    EXPECT_THAT(run_gridsan({"guard", "--break", "--", "true"}, folder.path()).errors, HasSubstr("guard --capture"));
}

} // namespace
} // namespace gridsan::test
