#include "support/helper_process.h"

#include "support/error.h"

#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <vector>

// Under this name ThreadSanitizer does not intercept it and mistake it for a fork.
extern "C" int uninstrumented_clone(int (*entry)(void*), void* stack, int flags, void* argument,
                                    ...) __asm__("__clone");

namespace gridsan {
namespace {

constexpr int helper_socket = STDERR_FILENO + 1;

/// Everything that posix_spawn needs, made in advance because the process that calls it must not allocate.
class Spawn {
public:
    Spawn(const std::string& program, const std::string& argument, const Descriptor& socket)
        : arguments_{const_cast<char*>(program.c_str()), const_cast<char*>(argument.c_str()), nullptr} {
        posix_spawn_file_actions_init(&files_);
        posix_spawn_file_actions_adddup2(&files_, socket.number(), helper_socket);
        posix_spawn_file_actions_addclosefrom_np(&files_, helper_socket + 1);
        for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
            posix_spawn_file_actions_addopen(&files_, stream, "/dev/null", O_RDWR, 0);
        posix_spawn_file_actions_addchdir_np(&files_, "/");

        sigset_t signals;
        posix_spawnattr_init(&attributes_);
        posix_spawnattr_setflags(&attributes_, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
        sigemptyset(&signals);
        posix_spawnattr_setsigmask(&attributes_, &signals);
        sigfillset(&signals);
        posix_spawnattr_setsigdefault(&attributes_, &signals);
    }
    Spawn(const Spawn&) = delete;
    Spawn& operator=(const Spawn&) = delete;
    ~Spawn() {
        posix_spawn_file_actions_destroy(&files_);
        posix_spawnattr_destroy(&attributes_);
    }

    /// Spawns from a go-between that exits at once, and returns an `errno` value. The go-between has no exit signal,
    /// so the host gets no SIGCHLD and its own wait() never sees it.
    int run_as_orphan() {
        std::vector<std::byte> stack(256 << 10);
        sigset_t all;
        sigset_t previous;
        sigfillset(&all);
        pthread_sigmask(SIG_SETMASK, &all, &previous);
        const pid_t go_between = uninstrumented_clone(run, stack.data() + stack.size(), CLONE_VM | CLONE_VFORK, this);
        if (go_between < 0)
            error_ = errno;
        else
            waitpid(go_between, nullptr, __WALL);
        pthread_sigmask(SIG_SETMASK, &previous, nullptr);
        return error_;
    }

private:
    static int run(void* argument) {
        auto& spawn = *static_cast<Spawn*>(argument);
        pid_t helper = 0;
        std::array<char*, 1> no_environment{};
        spawn.error_ = posix_spawn(&helper, spawn.arguments_[0], &spawn.files_, &spawn.attributes_,
                                   spawn.arguments_.data(), no_environment.data());
        return 0;
    }

    std::array<char*, 3> arguments_;
    posix_spawn_file_actions_t files_{};
    posix_spawnattr_t attributes_{};
    int error_ = 0;
};

} // namespace

std::unique_ptr<Channel> start_helper(const std::string& program, const std::string& argument) {
    const std::string failure = "cannot start " + program;
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        throw_system_error(failure);
    const Descriptor ours(ends[0]);
    const Descriptor theirs(ends[1]);
    // If the host has closed a standard stream, its output must not end up in the socket.
    Descriptor socket(fcntl(ours.number(), F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
    if (!socket)
        throw_system_error(failure);
    if (const int error = Spawn(program, argument, theirs).run_as_orphan()) {
        errno = error;
        throw_system_error(failure);
    }
    return std::make_unique<Channel>(std::move(socket));
}

std::unique_ptr<Channel> channel_to_host() {
    return std::make_unique<Channel>(Descriptor(helper_socket));
}

} // namespace gridsan
