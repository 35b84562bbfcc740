#include "support/debugger.h"

#include "support/child_program.h"
#include "support/error.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstring>
#include <fstream>
#include <thread>
#include <vector>

namespace gridsan {
namespace {

std::atomic<bool> shares_streams;

/// Shared with gdb, which sets the second once it has hold of every thread.
enum Stage : std::sig_atomic_t { attaching, attached, finished };
volatile std::sig_atomic_t debugger_stage;

/// Ignored by a process that has no debugger any more.
constexpr int farewell_signal = SIGURG;

std::string gdb_script() {
    return fmt::format(R"(handle SIGURG stop nopass
define hook-stop
  if *(int*){0} == {2}
    detach
    quit
  end
end
define hookpost-kill
  quit
end
with language c -- set *(int*){0} = {1}
set suppress-cli-notifications off
continue
)",
                       reinterpret_cast<std::uintptr_t>(&debugger_stage), +attached, +finished);
}

/// Holds no descriptor if gdb is not to have one.
Descriptor terminal_for_gdb() {
    Descriptor terminal(shares_streams && isatty(STDIN_FILENO) == 0 ? -1 : open("/dev/tty", O_RDWR | O_CLOEXEC));
    return terminal && tcgetpgrp(terminal.number()) == getpgrp() ? std::move(terminal) : Descriptor();
}

pid_t start_gdb(std::vector<std::string> words, const Descriptor& terminal) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    if (terminal) { // Ctrl-C is then for gdb alone
        posix_spawn_file_actions_addtcsetpgrp_np(&files, terminal.number());
        for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
            posix_spawn_file_actions_adddup2(&files, terminal.number(), stream);
    } else if (!shares_streams || isatty(STDIN_FILENO) != 0) { // a program's input must not be taken for commands
        posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
        posix_spawn_file_actions_adddup2(&files, STDERR_FILENO, STDOUT_FILENO);
    }
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGTSTP); // no shell would know of it
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | (terminal ? POSIX_SPAWN_SETPGROUP : 0));
    posix_spawnattr_setsigmask(&attributes, &blocked);

    pid_t gdb = 0;
    const int error = posix_spawnp(&gdb, "gdb", &files, &attributes, argument_vector(words).data(), environ);
    posix_spawn_file_actions_destroy(&files);
    posix_spawnattr_destroy(&attributes);
    errno = error;
    return error == 0 ? gdb : 0;
}

void take_back(const Descriptor& terminal) {
    sigset_t background_signal;
    sigset_t previous;
    sigemptyset(&background_signal);
    sigaddset(&background_signal, SIGTTOU);
    pthread_sigmask(SIG_BLOCK, &background_signal, &previous);
    tcsetpgrp(terminal.number(), getpgrp());
    pthread_sigmask(SIG_SETMASK, &previous, nullptr);
}

} // namespace

bool is_debugged() {
    std::ifstream status("/proc/self/status");
    std::string word;
    while (status >> word && word != "TracerPid:") {
    }
    return status >> word && word != "0";
}

void share_streams_with_debugger() {
    shares_streams = true;
}

Debugger::Debugger(std::string_view overview) {
    if (is_debugged())
        return;
    debugger_stage = attaching;
    // Where Yama lets only ancestors attach, this allows our own descendants too.
    prctl(PR_SET_PTRACER, getpid());
    script_ = memory_file(gdb_script());
    terminal_ = terminal_for_gdb();
    std::vector<std::string> words{"gdb", "-q", "-p", std::to_string(getpid()), "-x", script_.path()};
    for (const char* quieter : {"set print thread-events off", "set print inferior-events off",
                                "set suppress-cli-notifications on", "set confirm off"})
        words.insert(words.end(), {"-iex", quieter});
    if (!terminal_)
        words.insert(words.end(), {"-ex", std::string(overview)});

    process_ = start_gdb(std::move(words), terminal_);
    const std::string failure = process_ == 0
                                    ? std::string("cannot run gdb: ") + std::strerror(errno)
                                    : "gdb could not attach to the process; run the command under gdb instead";
    while (debugger_stage == attaching) {
        if (process_ == 0 || waitpid(process_, nullptr, WNOHANG) != 0) {
            take_back(terminal_);
            throw Error(failure);
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
}

Debugger::~Debugger() {
    if (process_ == 0)
        return;
    debugger_stage = finished;
    if (is_debugged())
        std::raise(farewell_signal);
    TEMP_FAILURE_RETRY(waitpid(process_, nullptr, 0));
    take_back(terminal_);
    prctl(PR_SET_PTRACER, 0);
}

void Debugger::trap() const {
    std::raise(SIGTRAP);
}

} // namespace gridsan
