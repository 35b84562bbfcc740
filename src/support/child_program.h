#pragma once

#include <functional>
#include <string>
#include <vector>

namespace gridsan {

struct ProgramEnd {
    int status = 0; ///< As a shell gives it: 128 plus the number, for a signal.
    int signal = 0; ///< That ended it, or 0.
};

/// Runs a program from PATH with this process's streams and environment, and passes on the signals that ask it to stop.
/// Calls `while_waiting` many times a second. Those signals stay blocked, so that the caller can finish its work.
/// Calls `on_interrupt` after Ctrl-C, and kills the program if that returns true.
/// Call it with no other thread running. Throws Error if the program cannot be started.
ProgramEnd run_child_program(std::vector<std::string> command, const std::function<void()>& while_waiting,
                             const std::function<bool()>& on_interrupt);

/// Replaces this process. Throws Error.
[[noreturn]] void become_program(std::vector<std::string> command);

/// The words as exec takes them, with a null at the end.
std::vector<char*> argument_vector(std::vector<std::string>& words);

} // namespace gridsan
