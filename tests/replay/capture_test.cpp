#include "replay/fixture.h"

namespace gridsan::test {
namespace {

using testing::ElementsAre;

struct Capture : ReplayTest {
    Outcome captured(const std::string& function, bool is_faulty = true) const {
        return scene({GRIDSAN_COMMAND, "--capture", "captured", "--report", "r.json"}, function, is_faulty);
    }

    Outcome run(std::vector<std::string> options) const {
        options.insert(options.begin(), {"run", "--capture", "captured", "shift.toml"});
        return run_gridsan(std::move(options), folder.path());
    }

    [[nodiscard]] std::vector<std::string> capture_names() const {
        std::vector<std::string> names;
        for (const auto& file : captures_in(folder))
            names.push_back(file.parent_path().filename());
        return names;
    }
};

struct Scene : Capture, testing::WithParamInterface<std::string> {};
struct GuardedScene : Scene {};

TEST_P(Scene, ReplaysWithTheSameFinding) {
    const Outcome clean = captured(GetParam(), false);
    EXPECT_EQ(clean.status, 0) << clean.errors;
    EXPECT_THAT(captures_in(folder), IsEmpty());

    const Outcome faulty = captured(GetParam());
    ASSERT_EQ(kernel_findings(report()).size(), 1U) << faulty.errors;
    EXPECT_THAT(faulty.errors, HasSubstr("= captured: captured/"));
    EXPECT_EQ(replayed_findings(folder), kernel_findings(report()));
}

INSTANTIATE_TEST_SUITE_P(, Scene,
                         testing::Values("few_gaps", "many_gaps", "windows_on_one_buffer", "odd_values", "padded_image",
                                         "vanishing_headers", "linked", "program_scope_variable", "released_buffer",
                                         "misaligned_pointer", "garbage_from_another_program",
                                         "garbage_read_through_a_copy", "garbage_read_in_part"),
                         [](const auto& info) { return info.param; });

/// PoCL runs the clean twin, and its capture is then made faulty.
TEST_P(GuardedScene, ReplaysAsOnTheCpuDevice) {
    const bool is_harmless = GetParam().ends_with("gaps");
    scene({GRIDSAN_COMMAND, "--report", "r.json"}, GetParam());
    const Outcome outcome =
        scene({GRIDSAN_COMMAND, "guard", "--capture", "captured", "--capture-launches", "1"}, GetParam(), is_harmless);
    ASSERT_EQ(captures_in(folder).size(), 1U) << outcome.errors;
    std::string text = folder.read(captures_in(folder).front());
    text[text.find("-DFAULT=") + std::string_view("-DFAULT=").size()] = '1';
    folder.write(captures_in(folder).front(), text);
    EXPECT_THAT(replayed_findings(folder), AllOf(Not(IsEmpty()), testing::Eq(kernel_findings(report()))));
}

INSTANTIATE_TEST_SUITE_P(, GuardedScene,
                         testing::Values("few_gaps", "many_gaps", "windows_on_one_buffer", "odd_values", "padded_image",
                                         "vanishing_headers", "behind_a_user_event"),
                         [](const auto& info) { return info.param; });

TEST_F(Capture, AStringInTheHostsSourceKeepsItsPlace) {
    captured("odd_values");
    const SourceLocation place = report().findings().at(0).location;
    ASSERT_THAT(place.file, testing::EndsWith("scenes.py"));
    run_gridsan({"run", "--report", "r.json", captures_in(folder).at(0)}, folder.path());
    EXPECT_EQ(report().findings().at(0).location, place);
    EXPECT_THAT(folder.read(captures_in(folder).at(0)),
                AllOf(HasSubstr(R"(either = { raw-bytes = "00000100" })"), HasSubstr("place = [1.0, 2.0, 30.0]"),
                      HasSubstr("tenth = 0.1\n")));
}

TEST_F(Capture, SaysSoWhenMemoryHoldsPointers) {
    EXPECT_THAT(captured("stored_pointer").errors, HasSubstr("kernel `follow` may differ: its memory holds pointers"));
    EXPECT_EQ(captured("stored_pointer", false).status, 0);
}

TEST_F(Capture, TakesLaunchesByNumberOrKernelAndOverwritesNothing) {
    write_launches(0);
    EXPECT_THAT(run({"--capture-launches", "2"}).errors,
                HasSubstr("captured launch 2, of kernel `shift`, in captured/"));
    run({"--capture-launches", "sh*"});
    run({"--capture-launches", "shift"});
    EXPECT_THAT(capture_names(), ElementsAre("shift-1", "shift-1_2", "shift-2"));
    EXPECT_THAT(replayed_findings(folder), IsEmpty());
    EXPECT_THAT(run({"--capture-launches", "3"}).errors, HasSubstr("names no launch that ran"));
    EXPECT_EQ(run_gridsan({"run", "--capture-launches", "1", "shift.toml"}, folder.path()).status, 2);
}

TEST_F(Capture, LeavesOutWhatIsFilteredAndKeepsTheDataFromBeforeTheLaunch) {
    write_launches(1);
    run({"--skip-checks", "out-of-bounds"});
    EXPECT_THAT(capture_names(), IsEmpty());
    run({"--capture-launches", "1", "--save", "after"});
    ASSERT_THAT(capture_names(), ElementsAre("shift-1", "shift-2"));
    EXPECT_THAT(folder.read("captured/shift-1/out.npy"), testing::EndsWith(std::string(32, '\0')));
    EXPECT_EQ(folder.read("captured/shift-2/out.npy"), folder.read("after/out.npy"));
}

TEST_F(Capture, AFailedSaveIsAnErrorAndLeavesNoHalfOfIt) {
    write_launches(1);
    folder.write("big.toml", R"(source = 'shift.cl'
        buffers.big = { type = 'int', count = 1_000_000, fill = 0 }
        [[launch]]
        kernel = 'shift'
        global = 1
        args = { out = 'big', by = -1, lamp = { place = [1, 2, 3], codes = [4, 5] } })");
    const Outcome outcome = Command({"bash", "-c", R"(trap '' XFSZ; ulimit -f 1024; exec "$@")", "-", GRIDSAN_COMMAND,
                                     "run", "--capture", "captured", "big.toml"},
                                    folder.path())
                                .wait();
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.errors, AllOf(HasSubstr("cannot keep launch 1, of kernel `shift`: cannot write"),
                                      HasSubstr("error[out-of-bounds]")));
    EXPECT_THAT(capture_names(), IsEmpty());
}

/// Never rewrite these files: they stand for what users have kept.
TEST_F(Capture, OneOfTheFirstReleaseStillOpens) {
    const Outcome outcome = run_gridsan({"run", REPLAY_FOLDER "/stored/launch.toml"}, folder.path());
    EXPECT_THAT(outcome.errors, AllOf(HasSubstr("2 errors in 2 launches"), HasSubstr("element 22 of 4"),
                                      HasSubstr("a never-written value decides a branch")));
}

} // namespace
} // namespace gridsan::test
