#include "support/worker_pool.h"

#include "support/background_thread.h"
#include "support/forks.h"
#include "support/process_resources.h"

#include <pthread.h>
#include <sched.h>

#include <atomic>
#include <cfenv>
#include <chrono>
#include <mutex>
#include <thread>
#include <utility>

namespace gridsan {
namespace {

/// Launches often come back to back, and waking a sleeping thread takes as long as a small one runs.
template <class Condition>
std::uint32_t await(const std::atomic<std::uint32_t>& word, Condition is_awaited) {
    const auto give_up = std::chrono::steady_clock::now() + std::chrono::microseconds(200);
    for (;;) {
        const std::uint32_t value = word.load();
        if (is_awaited(value))
            return value;
        if (std::chrono::steady_clock::now() > give_up)
            word.wait(value);
        else
            std::this_thread::yield();
    }
}

class Pool {
public:
    void run(unsigned count, std::size_t stack_bytes, const std::function<void(unsigned)>& job) {
        while (threads_ + 1 < count)
            start_thread(++threads_);
        job_ = &job;
        count_ = count;
        stack_bytes_ = stack_bytes;
        if (count > 1) {
            inside_ = is_open;
            ++round_;
            round_.notify_all();
        }
        work(0);
        inside_ &= ~is_open;
        await(inside_, [](std::uint32_t inside) { return inside == 0; });
        if (failure_)
            std::rethrow_exception(std::exchange(failure_, nullptr));
    }

private:
    static constexpr std::uint32_t is_open = 1U << 31;

    void work(unsigned index) {
        std::fenv_t environment;
        std::fegetenv(&environment);
        std::fesetenv(FE_DFL_ENV);
        try {
            run_with_stack(stack_bytes_, [&] { (*job_)(index); });
        } catch (...) {
            const std::lock_guard lock(failure_mutex_);
            failure_ = std::current_exception();
        }
        std::fesetenv(&environment);
    }

    bool enter() {
        std::uint32_t inside = inside_;
        while ((inside & is_open) != 0)
            if (inside_.compare_exchange_weak(inside, inside + 1))
                return true;
        return false;
    }

    void start_thread(unsigned index) {
        start_background_thread([this, index, seen = round_.load()]() mutable {
            for (;;) {
                seen = await(round_, [&](std::uint32_t round) { return round != seen; });
                if (!enter())
                    continue;
                if (index < count_)
                    work(index);
                if (--inside_ == 0)
                    inside_.notify_one();
            }
        });
    }

    unsigned threads_ = 0;
    unsigned count_ = 0;
    std::size_t stack_bytes_ = 0;
    const std::function<void(unsigned)>* job_ = nullptr;
    std::atomic<std::uint32_t> round_ = 0;
    std::atomic<std::uint32_t> inside_ = 0; ///< How many threads are at work, and whether more may join.
    std::mutex failure_mutex_;
    std::exception_ptr failure_;
};

} // namespace

unsigned core_count() {
    static const unsigned count = [] {
        cpu_set_t cores;
        return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
    }();
    return count;
}

void run_on_workers(unsigned count, std::size_t stack_bytes, const std::function<void(unsigned)>& job) {
    // Never destroyed, as its threads outlive main. A forked child has none of them, so it starts afresh.
    static Pool* pool = [] {
        on_fork([] { pool = new Pool; });
        return new Pool;
    }();
    pool->run(count, stack_bytes, job);
}

} // namespace gridsan
