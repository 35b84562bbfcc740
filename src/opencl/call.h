// One mutex guards every OpenCL object. A call holds it throughout, except while it builds, runs a command, waits or
// calls back into the program. Objects are therefore made and destroyed only with the mutex held.
#pragma once

#include "support/host_trace.h"

#include <chrono>
#include <functional>
#include <vector>

namespace gridsan::opencl {

/// This thread's current call into OpenCL. Holds the mutex for its lifetime.
class Call {
public:
    explicit Call(const char* function, HostTrace trace = {});
    Call(const Call&) = delete;
    ~Call();

    static Call& current();

    [[nodiscard]] const char* function() const { return function_; }
    [[nodiscard]] const HostTrace& trace() const { return trace_; }

    /// Runs `work` when this call ends, without the mutex.
    void afterwards(std::function<void()> work);

private:
    const char* function_;
    HostTrace trace_;
    Call* outer_;
    std::vector<std::function<void()>> afterwards_;
};

/// Gives up the mutex for its lifetime.
class Unlocked {
public:
    Unlocked();
    Unlocked(const Unlocked&) = delete;
    ~Unlocked();
};

/// Gives up the mutex until `condition` holds. Whoever makes a condition true calls wake_waiters.
void wait_until(const std::function<bool()>& condition);
void wait_until(const std::function<bool()>& condition, std::chrono::milliseconds patience);
void wake_waiters();

} // namespace gridsan::opencl
