#include "opencl/call.h"

#include "support/immortal.h"

#include <condition_variable>
#include <mutex>
#include <utility>

namespace gridsan::opencl {
namespace {

struct Monitor {
    std::mutex mutex;
    std::condition_variable_any changed;
};

thread_local Call* innermost_call = nullptr;

} // namespace

Call::Call(const char* function, HostTrace trace)
    : function_(function), trace_(std::move(trace)), outer_(std::exchange(innermost_call, this)) {
    immortal<Monitor>().mutex.lock();
}

Call::~Call() {
    immortal<Monitor>().mutex.unlock();
    innermost_call = outer_;
    for (const auto& work : afterwards_)
        work();
}

Call& Call::current() {
    return *innermost_call;
}

void Call::afterwards(std::function<void()> work) {
    afterwards_.push_back(std::move(work));
}

Unlocked::Unlocked() {
    immortal<Monitor>().mutex.unlock();
}

Unlocked::~Unlocked() {
    immortal<Monitor>().mutex.lock();
}

void wait_until(const std::function<bool()>& condition) {
    auto& monitor = immortal<Monitor>();
    monitor.changed.wait(monitor.mutex, std::cref(condition));
}

void wait_until(const std::function<bool()>& condition, std::chrono::milliseconds patience) {
    auto& monitor = immortal<Monitor>();
    monitor.changed.wait_for(monitor.mutex, patience, std::cref(condition));
}

void wake_waiters() {
    immortal<Monitor>().changed.notify_all();
}

} // namespace gridsan::opencl
