#include "support/child_program.h"

#include "support/error.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>

namespace gridsan {
namespace {

constexpr timespec child_poll_interval{.tv_nsec = 20'000'000};

/// Leaves the child the signal state that this process was given. Returns its id.
pid_t start_child_program(std::vector<std::string>& command, const sigset_t& given_mask) {
    const std::vector<char*> arguments = argument_vector(command);
    const auto given_child_action = std::signal(SIGCHLD, SIG_DFL); // an ignored SIGCHLD would lose the status
    int error_pipe[2] = {-1, -1};
    const pid_t child = pipe2(error_pipe, O_CLOEXEC) == 0 ? fork() : -1;
    int error = child < 0 ? errno : 0;
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL); // the one signal that cannot be passed on
        std::signal(SIGCHLD, given_child_action);
        sigprocmask(SIG_SETMASK, &given_mask, nullptr);
        execvp(arguments[0], arguments.data());
        error = errno;
        write(error_pipe[1], &error, sizeof error);
        _exit(EXIT_FAILURE);
    }
    close(error_pipe[1]);
    if (read(error_pipe[0], &error, sizeof error) > 0)
        waitpid(child, nullptr, 0);
    close(error_pipe[0]);
    if (error != 0)
        throw Error(fmt::format("cannot run {}: {}", command.front(), std::strerror(error)));
    return child;
}

} // namespace

std::vector<char*> argument_vector(std::vector<std::string>& words) {
    std::vector<char*> arguments(words.size() + 1);
    std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
    return arguments;
}

void become_program(std::vector<std::string> command) {
    execvp(command.front().c_str(), argument_vector(command).data());
    throw_system_error("cannot run " + command.front());
}

ProgramEnd run_child_program(std::vector<std::string> command, const std::function<void()>& while_waiting,
                             const std::function<bool()>& on_interrupt) {
    sigset_t awaited;
    sigemptyset(&awaited);
    for (const int number : {SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2, SIGALRM, SIGCHLD, SIGPIPE})
        sigaddset(&awaited, number);
    sigset_t given_mask;
    sigprocmask(SIG_BLOCK, &awaited, &given_mask);

    const pid_t child = start_child_program(command, given_mask);
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        siginfo_t info{};
        const int number = sigtimedwait(&awaited, &info, &child_poll_interval);
        // A key press has reached the whole foreground process group already.
        const bool is_key_press = (number == SIGINT || number == SIGQUIT) && info.si_code == SI_KERNEL;
        if (number > 0 && number != SIGCHLD && number != SIGPIPE && !is_key_press && info.si_pid != child)
            kill(child, number);
        while_waiting();
        if (number == SIGINT && on_interrupt())
            kill(child, SIGKILL);
    }
    if (WIFSIGNALED(status))
        return {128 + WTERMSIG(status), WTERMSIG(status)};
    return {WEXITSTATUS(status)};
}

} // namespace gridsan
