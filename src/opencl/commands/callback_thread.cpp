#include "opencl/commands/callback_thread.h"

#include "opencl/call.h"
#include "support/immortal.h"

#include <deque>
#include <thread>

namespace gridsan::opencl {
namespace {

constexpr std::chrono::milliseconds callback_patience{100};

struct CallbackQueue {
    std::deque<std::function<void()>> waiting; ///< The first one may be running.
    std::thread::id thread;
    bool is_held_up = false; ///< The running callback has outlasted one wait, so others need not wait for it.
};

[[noreturn]] void serve_callbacks() {
    auto& queue = immortal<CallbackQueue>();
    for (;;) {
        const Call call("an event callback");
        wait_until([&] { return !queue.waiting.empty(); });
        const auto callback = std::move(queue.waiting.front());
        {
            const Unlocked unlocked;
            callback();
        }
        queue.waiting.pop_front();
        queue.is_held_up = false;
        wake_waiters();
    }
}

} // namespace

void post_callback(std::function<void()> callback) {
    auto& queue = immortal<CallbackQueue>();
    if (queue.thread == std::thread::id{}) {
        std::thread thread(serve_callbacks);
        queue.thread = thread.get_id();
        thread.detach();
    }
    queue.waiting.push_back(std::move(callback));
    wake_waiters();
}

void give_callbacks_time() {
    auto& queue = immortal<CallbackQueue>();
    if (queue.waiting.empty() || queue.is_held_up || queue.thread == std::this_thread::get_id())
        return;
    wait_until([&] { return queue.waiting.empty(); }, callback_patience);
    queue.is_held_up = !queue.waiting.empty();
}

} // namespace gridsan::opencl
