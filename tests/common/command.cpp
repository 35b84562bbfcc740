#include "common/command.h"

#include "support/child_program.h"
#include "support/error.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

namespace gridsan::test {

Command::Command(std::vector<std::string> words, const std::filesystem::path& directory, std::string_view input) {
    const std::vector<char*> arguments = argument_vector(words);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, streams_.write("input", input).c_str(), O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, streams_.write("output", "").c_str(), O_WRONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, streams_.write("errors", "").c_str(), O_WRONLY, 0);
    posix_spawn_file_actions_addchdir_np(&actions, directory.c_str());

    // A test run in the background of a shell starts with SIGINT ignored.
    sigset_t all_signals;
    sigfillset(&all_signals);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all_signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);

    const int error = posix_spawnp(&process_, arguments[0], &actions, &attributes, arguments.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0)
        throw Error("cannot start " + words.front());
}

Command::~Command() {
    if (process_ == 0)
        return;
    send_signal(SIGKILL);
    waitpid(process_, nullptr, 0);
}

void Command::await_errors(std::string_view text) const {
    constexpr int tries = 6000;
    constexpr int pause_microseconds = 10'000;
    for (int i = 0; i < tries; ++i) {
        if (streams_.read("errors").find(text) != std::string::npos)
            return;
        usleep(pause_microseconds);
    }
    throw Error("never saw `" + std::string(text) + "` in: " + streams_.read("errors"));
}

void Command::send_signal(int number) const {
    kill(process_, number);
}

Outcome Command::wait() {
    int status = 0;
    waitpid(process_, &status, 0);
    process_ = 0;
    return {WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status), streams_.read("output"),
            streams_.read("errors")};
}

Outcome run_gridsan(std::vector<std::string> arguments, const std::filesystem::path& directory) {
    arguments.insert(arguments.begin(), GRIDSAN_COMMAND);
    return Command(std::move(arguments), directory).wait();
}

} // namespace gridsan::test
