#include "support/process_resources.h"

#include "support/error.h"

#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cerrno>
#include <ctime>
#include <fstream>
#include <future>
#include <memory>

namespace gridsan {

std::chrono::nanoseconds processor_time() {
    timespec time{};
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

std::uint64_t resident_bytes() {
    std::uint64_t mapped_pages = 0;
    std::uint64_t resident_pages = 0;
    std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
    return resident_pages * sysconf(_SC_PAGESIZE);
}

void forbid_core_dumps() {
    const rlimit none{};
    setrlimit(RLIMIT_CORE, &none);
}

void start_thread_with_stack(std::size_t stack_bytes, std::function<void()> work) {
    using Work = std::function<void()>;
    const auto run = [](void* argument) -> void* {
        const std::unique_ptr<Work> owned(static_cast<Work*>(argument));
        (*owned)();
        return nullptr;
    };
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_bytes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    auto* argument = new Work(std::move(work));
    pthread_t thread{};
    const int error = pthread_create(&thread, &attributes, run, argument);
    pthread_attr_destroy(&attributes);
    if (error != 0) {
        delete argument;
        errno = error;
        throw_system_error("cannot start a thread");
    }
}

void run_with_stack(std::size_t stack_bytes, const std::function<void()>& work) {
    thread_local const auto stack_end = [] {
        pthread_attr_t attributes;
        void* lowest = nullptr;
        std::size_t size = 0;
        if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
            pthread_attr_getstack(&attributes, &lowest, &size);
            pthread_attr_destroy(&attributes);
        }
        return reinterpret_cast<std::uintptr_t>(lowest);
    }();
    if (reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)) - stack_end > stack_bytes)
        return work();
    const auto task = std::make_shared<std::packaged_task<void()>>(std::cref(work));
    std::future<void> done = task->get_future();
    start_thread_with_stack(2 * stack_bytes, [task] { (*task)(); });
    done.get();
}

} // namespace gridsan
