// Absurd input and hostile surroundings, through the command. The compiler's own tests cover its process and cache.
#include "cli/fixture.h"

#include <fmt/core.h>

namespace gridsan::test {
namespace {

std::string repeated(std::string_view text, std::size_t count) {
    std::string all;
    while (count-- > 0)
        all += text;
    return all;
}

struct Limits : CommandTest {
    /// Runs kernel `k`, whose one parameter is the buffer `a`, with caps far below the compiler's usual ones.
    Outcome run(const std::string& file, const std::string& source, const std::string& count = "8",
                const std::string& global = "8") const {
        folder.write(file, source);
        folder.write("k.toml", fmt::format("source = '{}'\nbuffers.a = {{ type = 'int', count = {}, fill = 0 }}\n"
                                           "[[launch]]\nkernel = 'k'\nglobal = {}\nlocal = 8\nargs = {{ a = 'a' }}\n",
                                           file, count, global));
        return gridsan({"run", "--compile-seconds", "60", "--compile-memory", "3000", "k.toml"});
    }

    static std::string opencl(const std::string& body) { return "kernel void k(global int* a) {\n" + body + "\n}"; }
    static std::string metal(const std::string& body) { return "kernel void k(device int* a) {\n" + body + "\n}"; }
};

MATCHER_P(IsRefusedWith, reason, "") {
    *result_listener << arg.errors.substr(0, 500);
    return arg.status == 2 && arg.errors.find(reason) != std::string::npos;
}

TEST_F(Limits, OfSize) {
    const std::string use = " big[a[0]] = 1; a[1] = big[a[2]];";
    EXPECT_THAT(run("k.cl", opencl("int big[1000000000];" + use)),
                IsRefusedWith("over 1048576 bytes of private variables"));
    EXPECT_THAT(run("k.cl", opencl("local int big[100000000000];" + use)), IsRefusedWith("the limit is 65,536"));
    EXPECT_THAT(run("k.cl", opencl(""), "200_000_000_000"), IsRefusedWith("k.toml:2: `a` takes 800,000,000,000 bytes"));
    EXPECT_THAT(run("k.cl", opencl(""), "8", "1_000_000_000_000_000"), IsRefusedWith("k.toml:5: `global` must be"));
    EXPECT_EQ(run("k.cl", opencl("int big[200000]; big[a[0]] = 1; if (big[0] == 2) a[0] = 0;")).status, 0);
}

TEST_F(Limits, OfIncludes) {
    folder.write("ping.h", "#include \"pong.h\"\n");
    folder.write("pong.h", "#include \"ping.h\"\n");
    for (const char* file : {"k.cl", "k.metal"})
        EXPECT_THAT(run(file, "#include \"ping.h\"\n"), IsRefusedWith("#include nested too deeply"));
}

TEST_F(Limits, OfTemplates) {
    const std::string tree = "template <int N, class T> struct Tree { enum { n = Tree<N - 1, T*>::n + Tree<N - 1, "
                             "Tree<0, T>>::n }; };\ntemplate <class T> struct Tree<0, T> { enum { n = 1 }; };\n";
    EXPECT_THAT(run("k.metal", tree + metal("int n = Tree<40, int>::n;")), IsRefusedWith("more than 500000 instances"));
    EXPECT_EQ(run("k.metal", tree + metal("int n = Tree<10, int>::n;")).status, 0);
    EXPECT_THAT(run("k.metal", "template <int N> int f() { return f<N + 1>(); }\n" + metal("f<0>();")),
                IsRefusedWith("k.metal:1:35: fatal error: recursive template instantiation"));
    EXPECT_THAT(run("k.metal", "template <int N> int f(int x) { return f<N - 1>(x) + f<N - 1>(x + 1); }\n"
                               "template <> int f<0>(int x) { return x; }\n" +
                                   metal("f<60>(*a);")),
                IsRefusedWith("more than 4000000 instructions"));
}

TEST_F(Limits, OfNestingAndRecursion) {
    const std::string tests = repeated("if (*a) ", 100'000) + ";";
    EXPECT_THAT(run("k.cl", opencl(tests)), IsRefusedWith("nested more than 10000 deep"));
    EXPECT_THAT(run("k.metal", metal(tests)), IsRefusedWith("nested more than 10000 deep"));
    EXPECT_EQ(run("k.cl", opencl(repeated("if (*a) return; else\n", 1000) + ";")).status, 0);
    EXPECT_THAT(run("k.metal", metal(repeated("(", 100'000))), IsRefusedWith("brackets are nested more than 256 deep"));
    EXPECT_THAT(run("k.metal", metal(repeated("threadgroup ", 100'000))),
                IsRefusedWith("more than 1024 address spaces"));
    EXPECT_THAT(run("k.cl", "int f(int n) { return n ? 2 * f(n - 1) : 1; }\n" + opencl("f(*a);")),
                IsRefusedWith("recursi"));
}

TEST_F(Limits, AHomeThatCannotBeWrittenChangesNothing) {
    run("k.cl", opencl("a[get_global_id(0) + 1] = 1;"));
    // Permissions do not bind root, but nobody can create a folder here.
    const Outcome outcome = Command({"env", "-u", "GRIDSAN_CACHE_DIR", "-u", "XDG_CACHE_HOME", "HOME=/proc",
                                     GRIDSAN_COMMAND, "run", "k.toml"},
                                    folder.path())
                                .wait();
    EXPECT_EQ(outcome.status, 1);
    EXPECT_EQ(outcome.errors, gridsan({"run", "k.toml"}).errors);
}

TEST_F(Limits, AFullDiskUnderAnyOutputIsAnError) {
    ASSERT_EQ(run("k.cl", opencl("")).status, 0);
    EXPECT_THAT(gridsan({"run", "--report", "/dev/full", "k.toml"}), IsRefusedWith("No space left on device"));
    std::filesystem::create_directory(folder.path() / "saved");
    std::filesystem::create_symlink("/dev/full", folder.path() / "saved/a.npy");
    EXPECT_THAT(gridsan({"run", "--save", "saved", "k.toml"}), IsRefusedWith("saved/a.npy: No space left on device"));
}

TEST_F(Limits, AHostThatForksGetsRightResultsOnBothSides) {
    const Outcome outcome = gridsan({"--report", "report.json", "--", GRIDSAN_PYTHON, "-c", R"(
import os, numpy as np, pyopencl as cl
context = cl.create_some_context(False)
queue = cl.CommandQueue(context)
def check(factor, shift):
    out = cl.Buffer(context, 0, 4 << 20)
    source = f"kernel void k(global int* a) {{ int i = get_global_id(0); a[i + {shift}] = i * {factor}; }}"
    cl.Program(context, source).build().k(queue, (1 << 20,), None, out)
    result = np.empty(1 << 20, np.int32)
    cl.enqueue_copy(queue, result, out)
    assert (result[shift:] == np.arange((1 << 20) - shift) * factor).all()
check(2, 0)
child = os.fork()
check(3 if child else 5, 0 if child else 1)
assert child == 0 or os.wait()[1] == 0
)"});
    EXPECT_THAT(outcome.errors, Not(HasSubstr("Traceback")));
    EXPECT_EQ(report().launches, 3U);
    EXPECT_EQ(report().findings().size(), 1U);
}

} // namespace
} // namespace gridsan::test
