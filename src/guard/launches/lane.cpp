#include "guard/launches/lane.h"

#include "support/immortal.h"

#include <condition_variable>
#include <deque>
#include <thread>

namespace gridsan::guard {
namespace {

struct RunningLanes {
    std::mutex mutex;
    std::condition_variable changed;
    int count = 0;
    std::atomic<bool> is_exiting = false;

    static void add(int change) {
        auto& lanes = immortal<RunningLanes>();
        const std::lock_guard lock(lanes.mutex);
        lanes.count += change;
        lanes.changed.notify_all();
    }
};

} // namespace

/// A thread that lives until it has no work left.
class Lane {
public:
    /// False if the thread has ended.
    bool add(std::function<void()>& work) {
        const std::lock_guard lock(mutex_);
        if (!has_ended_)
            waiting_.push_back(std::move(work));
        return !has_ended_;
    }

    void run() {
        while (const auto work = take())
            work();
    }

private:
    std::function<void()> take() {
        const std::lock_guard lock(mutex_);
        has_ended_ = waiting_.empty();
        if (has_ended_)
            return nullptr;
        auto work = std::move(waiting_.front());
        waiting_.pop_front();
        return work;
    }

    std::mutex mutex_;
    std::deque<std::function<void()>> waiting_;
    bool has_ended_ = false;
};

void run_behind(QueueRecord& queue, std::function<void()> work) {
    const std::lock_guard lock(queue.mutex);
    if (const auto current = queue.lane.lock(); current && queue.is_in_order() && current->add(work))
        return;
    const auto lane = std::make_shared<Lane>();
    lane->add(work);
    queue.lane = lane;
    RunningLanes::add(1);
    std::thread([lane] {
        lane->run();
        RunningLanes::add(-1);
    }).detach();
}

bool is_exiting() {
    return immortal<RunningLanes>().is_exiting;
}

void stop_lanes() {
    auto& lanes = immortal<RunningLanes>();
    std::unique_lock lock(lanes.mutex);
    lanes.is_exiting = true;
    lanes.changed.wait_for(lock, std::chrono::seconds(1), [&] { return lanes.count == 0; });
}

} // namespace gridsan::guard
