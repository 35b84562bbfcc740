#pragma once

#include <pthread.h>

namespace gridsan {

/// Calls `in_child` in the new process after each fork, and the others, if given, in the process that forks.
inline void on_fork(void (*in_child)(), void (*before)() = nullptr, void (*after)() = nullptr) {
    pthread_atfork(before, after, in_child);
}

} // namespace gridsan
