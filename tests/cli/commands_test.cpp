#include "cli/fixture.h"
#include "support/plain_text.h"
#include "support/user_files.h"

#include <csignal>

namespace gridsan::test {
namespace {

using Usage = CommandTest;
using ReportCommand = CommandTest;
using InspectCommand = CommandTest;

TEST_F(Usage, HelpAndVersionGoToStandardOutput) {
    const Outcome help = gridsan({"--help"});
    EXPECT_EQ(help.status, 0);
    EXPECT_THAT(help.output, testing::AllOf(HasSubstr("Examples:"), HasSubstr("--max-steps N")));
    EXPECT_THAT(gridsan({"run", "--help"}).output, HasSubstr("--save DIR"));
    EXPECT_THAT(gridsan({"--version"}).output, testing::MatchesRegex("gridsan [0-9]+\\.[0-9]+\\.[0-9]+\n"));
}

TEST_F(Usage, TheReadmeShowsWhatTheExamplePrints) {
    const Outcome faulty = run_gridsan({"run", "examples/brightness/faulty.toml"}, PROJECT_FOLDER);
    EXPECT_EQ(faulty.status, 1);
    const std::string finding = faulty.errors.substr(0, faulty.errors.find("\n\n"));
    EXPECT_THAT(read_user_file(PROJECT_FOLDER "/README.md", 1 << 20), HasSubstr(finding + "\n```"));
    EXPECT_EQ(run_gridsan({"run", "examples/brightness/fixed.toml"}, PROJECT_FOLDER).status, 0);
}

TEST_F(Usage, EachExampleInTheManualGivesItsFinding) {
    folder.write("k.toml", R"(source = "k.cl"
        buffers.a = { type = "int", count = 8, fill = 0 }
        buffers.in = { type = "int", count = 8, fill = 0, access = "read-only" }
        launch = [{ kernel = "k", global = 8, local = 8, args = { a = "a", in = "in", none = { null = true } } }])");
    const auto kinds_of = [&](std::string_view body) {
        folder.write("k.cl", "kernel void k(global int* a, global const int* in, global int* none) {\n"
                             "int i = get_global_id(0);\n" +
                                 std::string(body) + "\n}");
        gridsan({"run", "--max-steps", "100000", "--report", "report.json", "k.toml"});
        const findings::Report found = report();
        std::string kinds = found.launches == 1 ? "" : "no launch";
        for (const findings::Finding& finding : found.findings())
            kinds += name(finding.kind);
        return kinds;
    };
    const std::string manual = folder.read(PROJECT_FOLDER "/docs/findings.md");
    std::size_t examples = 0;
    for (const std::string_view row : split(std::string_view(manual).substr(0, manual.find("## One mistake")), '\n')) {
        if (const auto cells = split(row, '`'); row.starts_with("| `")) {
            EXPECT_EQ(kinds_of(cells.at(3)), cells.at(1));
            EXPECT_EQ(kinds_of(cells.at(5)), "");
            ++examples;
        }
    }
    EXPECT_EQ(examples, findings::all_kinds().size() - 2); // two are the host's
}

TEST_F(Usage, AMistakeGetsItsReasonAndStatus2) {
    const std::pair<std::vector<std::string>, std::string> cases[] = {
        {{}, "give either a command or `-- PROGRAM`"},
        {{"--"}, "give either a command or `-- PROGRAM`"},
        {{"./app"}, "A program to check goes after `--`"},
        {{"run"}, "FILE is required"},
        {{"run", "absent.toml"}, "cannot read absent.toml: No such file or directory"},
        {{"--threads", "many", "--", "true"}, "--threads takes a whole number from 0 to 1024, not `many`"},
        {{"--tier=fast", "--", "true"}, "--tier takes one of auto, exact, vector, not `fast`"},
        {{"report", "a.json", "--format", "xml"}, "xml not in"},
        {{"inspect", "kernel.cu"}, "kernel.cu is neither a .cl nor a .metal file"},
    };
    for (const auto& [arguments, reason] : cases) {
        const Outcome outcome = gridsan(arguments);
        EXPECT_EQ(outcome.status, 2) << reason;
        EXPECT_THAT(outcome.errors, HasSubstr(reason));
    }
    const Outcome outcome = Command({"env", "GRIDSAN_LEAKS=yes", GRIDSAN_COMMAND, "--", "true"}, folder.path()).wait();
    EXPECT_EQ(outcome.status, 2);
    EXPECT_EQ(outcome.errors, "gridsan: error: GRIDSAN_LEAKS takes 0 or 1, not `yes`\n");
}

TEST_F(ReportCommand, MergesIntoTextOrJson) {
    wrapped({"error", "warning"}, "a.json");
    wrapped({"error"}, "b.json");
    const Outcome text = gridsan({"report", "a.json", "b.json"});
    EXPECT_EQ(text.status, 1);
    EXPECT_THAT(text.output, HasSubstr("1 error and 1 warning in 3 launches"));
    EXPECT_EQ(gridsan({"report", "a.json", "b.json", "--format", "json", "-o", "report.json"}).output, "");
    EXPECT_EQ(report().findings().at(0).count, 2U);
}

TEST_F(ReportCommand, NamesAFileThatIsNoReport) {
    folder.write("a.json", "{}");
    const Outcome outcome = gridsan({"report", "a.json"});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.errors, HasSubstr("a.json is not a gridsan report"));
}

struct RunCommand : CommandTest {
    /// Runs `body` as one work-item for each of the 4 ints of `data`, from a subfolder.
    [[nodiscard]] std::vector<std::string> arguments_for(const std::string& body) const {
        folder.write("sub/inc/step.h", "#define STEP 10\n");
        folder.write("sub/k.cl", "#include <step.h>\nkernel void k(global int* data) {\n" + body + "\n}\n");
        folder.write("sub/l.toml", "source = 'k.cl'\noptions = '-I inc'\n"
                                   "buffers.data = { type = 'int', count = 4, range = [1, 1] }\n"
                                   "[[launch]]\nkernel = 'k'\nglobal = [4]\nargs = { data = 'data' }\n");
        return {"run", "--report", "report.json", "--save", "saved", "sub/l.toml"};
    }
};

TEST_F(RunCommand, SavesTheResults) {
    const Outcome outcome = gridsan(arguments_for("data[get_global_id(0)] += STEP;"));
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.errors, "gridsan: no findings in 1 launch on the gridsan CPU device\n");
    const std::string script = "import numpy; a = numpy.load('saved/data.npy'); print(a.dtype, a.tolist())";
    EXPECT_EQ(Command({GRIDSAN_PYTHON, "-c", script}, folder.path()).wait().output, "int32 [11, 12, 13, 14]\n");
}

TEST_F(RunCommand, AFindingNamesFilesFromTheWorkingDirectory) {
    const Outcome outcome = gridsan(arguments_for("data[get_global_id(0) + 1] = 0;"));
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.errors, testing::AllOf(HasSubstr("--> sub/k.cl:3:"), HasSubstr("sub/l.toml:3")));
    EXPECT_EQ(report().findings().at(0).kind, findings::Kind::OutOfBounds);
}

TEST_F(RunCommand, ACompileErrorShowsTheDiagnosticsAndIsInTheReport) {
    const Outcome outcome = gridsan(arguments_for("data[0] = nothing;"));
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.errors, HasSubstr("k.cl:3:11: error: use of undeclared identifier 'nothing'"));
    EXPECT_EQ(report().exit_status(), 2);
}

TEST_F(RunCommand, AnInterruptKeepsTheFindingsSoFar) {
    folder.write("k.cl", R"(kernel void faulty(global int* p) { p[1] = 0; }
                            kernel void slow(global int* p) { atomic_inc(p); })");
    folder.write("l.toml", R"(source = 'k.cl'
        buffers.p = { type = 'int', values = [0] }
        launch = [{ kernel = 'faulty', global = [1], args = { p = 'p' } },
                  { kernel = 'slow', global = [1048576, 1048576], args = { p = 'p' } }])");
    Command command({GRIDSAN_COMMAND, "run", "--report", "report.json", "l.toml"}, folder.path());
    command.await_errors("out-of-bounds");
    command.send_signal(SIGINT);
    EXPECT_EQ(command.wait().status, -SIGINT);
    EXPECT_EQ(report().findings().at(0).kind, findings::Kind::OutOfBounds);
    EXPECT_THAT(report().failures(), testing::ElementsAre("interrupted"));
}

TEST_F(InspectCommand, ListsParametersAndPadding) {
    folder.write("my headers/lamp.h", "typedef struct { char on; float3 place; short codes[COUNT]; } Lamp;\n");
    folder.write("k.cl",
                 "#include <lamp.h>\nkernel void shine(const global Lamp* lamps, local float* sums, uint n) {}\n");
    EXPECT_EQ(gridsan({"inspect", "-I", "my headers", "-DCOUNT=1 + 2", "k.cl"}).output, R"(kernel shine (k.cl:2:13)
  0  lamps  const Lamp*  global buffer, 48 bytes an element
  1  sums   float*       local memory, 4 bytes an element
  2  n      uint         value, 4 bytes

Lamp: 48 bytes, aligned to 16
  offset  size
  0       1     char on
  1       15    (padding)
  16      16    float3 place (takes the room of four lanes)
  32      6     short codes[3]
  38      10    (padding)

1 kernel
)");
}

TEST_F(InspectCommand, AStarterRunsAsItStands) {
    folder.write("k.cl", R"(typedef struct { int2 size; float weights[2]; } Shape;
        kernel void k(global float3* out, local int* scratch, Shape shape, read_only image2d_array_t from, sampler_t how) {
            out[get_global_id(0)] = shape.weights[1] * SCALE;
        })");
    folder.write("k.metal", R"(#include <metal_stdlib>
        using namespace metal;
        constant bool quick [[function_constant(0)]];
        kernel void k(device half* out, constant float4x4& m, texture2d<float> from, uint2 at [[thread_position_in_grid]]) {
            out[at.x] = quick ? m[0][0] : SCALE;
        })");
    for (const std::string source : {"k.cl", "k.metal"}) {
        folder.write("l.toml", gridsan({"inspect", source, "-D", "SCALE=2", "--starter", "k"}).output);
        const Outcome outcome = gridsan({"run", "l.toml"});
        EXPECT_EQ(outcome.status, 0) << folder.read("l.toml") << outcome.errors;
    }
    EXPECT_THAT(gridsan({"inspect", "k.cl", "-DSCALE", "--starter", "x"}).errors,
                HasSubstr("unknown kernel `x`; expected `k`"));
}

} // namespace
} // namespace gridsan::test
