#include "support/ticker.h"

#include "support/background_thread.h"
#include "support/forks.h"

#include <pthread.h>

#include <cfenv>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

namespace gridsan {
namespace {

constexpr std::chrono::milliseconds tick_interval{100};

class TickThread {
public:
    void set_job(const std::function<void()>* job) {
        const std::lock_guard lock(mutex_);
        job_ = job;
        has_news_ = true;
        if (!std::exchange(has_started_, true))
            start_background_thread([this] { run(); });
        news_.notify_one();
    }

private:
    void run() {
        std::fesetenv(FE_DFL_ENV);
        for (;;) {
            std::this_thread::sleep_for(tick_interval);
            std::unique_lock lock(mutex_);
            if (job_ != nullptr)
                (*job_)();
            else if (!std::exchange(has_news_, false))
                news_.wait(lock);
        }
    }

    std::mutex mutex_;
    std::condition_variable news_;
    const std::function<void()>* job_ = nullptr;
    bool has_news_ = false;
    bool has_started_ = false;
};

TickThread& tick_thread() {
    // Never destroyed, as its thread outlives main. A forked child has no such thread, so it starts afresh.
    static TickThread* thread = [] {
        on_fork([] { thread = new TickThread; });
        return new TickThread;
    }();
    return *thread;
}

} // namespace

Ticker::Ticker(std::function<void()> job) : job_(std::move(job)) {
    tick_thread().set_job(&job_);
}

Ticker::~Ticker() {
    tick_thread().set_job(nullptr);
}

} // namespace gridsan
