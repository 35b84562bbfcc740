#include "opencl/commands/scheduler.h"

#include "findings/reporter.h"
#include "opencl/checks/hazards.h"
#include "opencl/checks/pending_transfers.h"
#include "opencl/commands/callback_thread.h"
#include "opencl/objects/device.h"
#include "opencl/refusal.h"
#include "support/immortal.h"

#include <deque>
#include <mutex>
#include <utility>

namespace gridsan::opencl {
namespace {

using ReadyList = std::deque<std::shared_ptr<Command>>;

struct DeviceTurns {
    std::recursive_mutex mutex; ///< Recursive because clEnqueueSVMFree runs the program's code as a command.
};

/// The right to run commands. Only its holder adds commands, so it has a bounded amount to do.
std::unique_lock<std::recursive_mutex> take_turn() {
    std::unique_lock turn(immortal<DeviceTurns>().mutex, std::try_to_lock);
    if (!turn) {
        const Unlocked unlocked;
        turn.lock();
    }
    return turn;
}

void notify(const Command& command, Command::Listener listener) {
    if (listener.status == CL_COMPLETE)
        host_learns_of(command.past);
    post_callback([status = command.status < 0 ? command.status : listener.status,
                   notify = std::move(listener.notify)] { notify(status); });
}

void end_command(Command& command, cl_int status, ReadyList& ready) {
    command.status = status;
    command.times.ended = now_in_nanoseconds();
    command.action = nullptr;
    command.host_uses.clear();
    command.uses.clear();
    if (command.timeline)
        command.timeline->unfinished.erase(command.stamp.number);
    for (auto& [dependent, shares_failure] : std::exchange(command.dependents, {})) {
        dependent->is_doomed |= shares_failure && status < 0;
        if (--dependent->awaited == 0)
            ready.push_back(std::move(dependent));
    }
    for (auto& listener : std::exchange(command.listeners, {}))
        notify(command, std::move(listener));
    wake_waiters();
}

cl_int execute(const std::shared_ptr<Command>& command) {
    command->status = CL_RUNNING;
    try {
        prepare_memory(*command);
        command->times.started = now_in_nanoseconds();
        if (command->action) {
            const Unlocked unlocked;
            command->action();
        }
        check_conflicts(command);
        watch_transfer(command);
        return CL_COMPLETE;
    } catch (const Refusal& refusal) {
        return command->timeline->untold_failure = refusal.code;
    } catch (const std::exception& error) {
        findings::report_failure(error.what());
        return command->timeline->untold_failure = CL_OUT_OF_RESOURCES;
    }
}

void run_ready(ReadyList& ready) {
    for (; !ready.empty(); ready.pop_front()) {
        const auto command = ready.front();
        end_command(*command, command->is_doomed ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : execute(command),
                    ready);
    }
}

std::shared_ptr<Lane> chain_for(const Timeline& timeline, std::span<const std::shared_ptr<Command>> wait_list) {
    for (const auto& earlier : wait_list)
        if (const auto& [lane, number] = earlier->stamp; lane && lane->queue == timeline.lane && lane->newest == number)
            return lane;
    return std::make_shared<Lane>(Lane{.queue = timeline.lane});
}

void place_in_order(Command& command, Timeline& timeline, Ordering ordering,
                    std::span<const std::shared_ptr<Command>> wait_list) {
    const std::uint64_t number = ++timeline.lane->newest;
    command.stamp = {ordering.waits_for_earlier ? timeline.lane : chain_for(timeline, wait_list), number};
    command.stamp.lane->newest = number;
    command.past.add(command.stamp);
    command.past.add(ordering.waits_for_earlier ? timeline.everything : timeline.before_barrier);
    for (const auto& earlier : wait_list)
        command.past.add(earlier->past);

    if (ordering.waits_for_earlier)
        timeline.everything = {};
    timeline.everything.add({timeline.lane, number});
    timeline.everything.add(command.past, timeline.lane.get());
    if (ordering.holds_up_later) {
        timeline.before_barrier = command.past;
        timeline.barrier = number;
        if (ordering.waits_for_earlier)
            timeline.full_barrier = number;
    }
}

void await(const std::shared_ptr<Command>& command, Command& earlier, bool shares_failure) {
    if (earlier.has_ended()) {
        command->is_doomed |= shares_failure && earlier.status < 0;
        return;
    }
    earlier.dependents.push_back({command, shares_failure});
    ++command->awaited;
}

void throw_untold_failure(Timeline& timeline) {
    if (const cl_int failure = std::exchange(timeline.untold_failure, CL_SUCCESS); failure != CL_SUCCESS)
        refuse_silently(failure);
}

void await_completion(const Command& command) {
    wait_until([&] { return command.has_ended(); });
    host_learns_of(command.past);
    give_callbacks_time();
}

} // namespace

void submit(const std::shared_ptr<Command>& command, const std::shared_ptr<Timeline>& timeline, Ordering ordering,
            std::span<const std::shared_ptr<Command>> wait_list) {
    command->times.queued = now_in_nanoseconds();
    const auto turn = take_turn();
    auto& unfinished = timeline->unfinished;
    if (ordering.waits_for_earlier)
        for (auto earlier = unfinished.lower_bound(timeline->full_barrier); earlier != unfinished.end(); ++earlier)
            await(command, *earlier->second, false);
    else if (const auto barrier = unfinished.find(timeline->barrier); barrier != unfinished.end())
        await(command, *barrier->second, false);
    for (const auto& earlier : wait_list)
        await(command, *earlier, true);

    command->timeline = timeline;
    place_in_order(*command, *timeline, ordering, wait_list);
    unfinished.emplace(command->stamp.number, command);
    if (command->awaited == 0) {
        ReadyList ready{command};
        run_ready(ready);
    } else {
        watch_transfer(command);
    }
}

void end_user_command(Command& command, cl_int status) {
    const auto turn = take_turn();
    require(!command.has_ended(), CL_INVALID_OPERATION, "the event's status has already been set");
    ReadyList ready;
    end_command(command, status, ready);
    run_ready(ready);
}

void listen(Command& command, Command::Listener listener) {
    if (command.status <= listener.status)
        notify(command, std::move(listener));
    else
        command.listeners.push_back(std::move(listener));
}

bool wait_for(Command& command) {
    await_completion(command);
    if (command.status < 0 && command.timeline)
        command.timeline->untold_failure = CL_SUCCESS;
    return command.status == CL_COMPLETE;
}

void wait_for_blocking(Command& command) {
    await_completion(command);
    if (command.is_doomed)
        refuse_silently(command.status);
    throw_untold_failure(*command.timeline);
}

void finish(Timeline& timeline) {
    const std::uint64_t newest = timeline.lane->newest;
    const Past everything = timeline.everything;
    wait_until([&] { return timeline.unfinished.empty() || timeline.unfinished.begin()->first > newest; });
    host_learns_of(everything);
    give_callbacks_time();
    throw_untold_failure(timeline);
}

void host_learns_of(const Past& past) {
    past.tell_host();
    settle_known_transfers();
}

} // namespace gridsan::opencl
