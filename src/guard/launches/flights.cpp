#include "guard/launches/flights.h"

#include "findings/reporter.h"
#include "guard/capture/snapshot.h"
#include "guard/launches/complaints.h"
#include "guard/launches/lane.h"
#include "support/error.h"
#include "support/immortal.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <unordered_set>

namespace gridsan::guard {
namespace {

constexpr std::size_t flights_between_landings = 64;
constexpr std::size_t max_remembered_repeats = 64;
/// What NVIDIA's driver answers after a bad access.
constexpr cl_int vendor_access_error = -9999;

struct HeldEvents {
    std::mutex mutex;
    std::unordered_set<cl_event> events;
};

std::atomic<bool> has_launched;
std::atomic<bool> has_cancelled;

bool is_device_failure(cl_int answer) {
    return answer == CL_OUT_OF_RESOURCES || answer == CL_INVALID_COMMAND_QUEUE || answer == vendor_access_error;
}

struct Landing {
    std::vector<std::pair<std::shared_ptr<Flight>, cl_int>> flights; ///< With their status, in order.
    std::vector<std::shared_ptr<const Launch>> repeats;
};

struct Airspace {
    Airspace() {
        // Registered after the driver's own handlers, so it runs before them.
        std::atexit([] {
            land_flights();
            note_cancellation();
            stop_lanes();
        });
    }

    Landing take_ended(cl_int answer, cl_command_queue awaited) {
        Landing landing;
        const std::lock_guard lock(mutex);
        bool has_failure = is_device_failure(answer);
        for (auto& [queue, waiting] : flights) {
            for (; !waiting.empty(); waiting.pop_front()) {
                const cl_int status = status_of(waiting.front()->event());
                if (status > CL_COMPLETE)
                    break;
                has_failure |= status < CL_COMPLETE;
                landing.flights.emplace_back(std::move(waiting.front()), status);
            }
        }
        std::erase_if(flights, [](const auto& entry) { return entry.second.empty(); });
        std::ranges::sort(landing.flights, {}, [](const auto& entry) { return entry.first->launch().number; });
        for (auto& [queue, launch] : repeats)
            if (has_failure || queue == awaited)
                landing.repeats.push_back(std::move(launch));
        std::erase_if(repeats, [](const auto& entry) { return !entry.second; });
        return landing;
    }

    std::mutex mutex;
    std::map<cl_command_queue, std::deque<std::shared_ptr<Flight>>> flights;
    std::deque<std::pair<cl_command_queue, std::shared_ptr<const Launch>>> repeats;
    std::size_t added = 0;
};

} // namespace

Flight::Flight(std::shared_ptr<const Launch> launch, Event event, std::shared_ptr<Runner> checker)
    : launch_(std::move(launch)), event_(std::move(event)), checker_(std::move(checker)) {
    auto& held = immortal<HeldEvents>();
    const std::lock_guard lock(held.mutex);
    held.events.insert(event_.get());
}

Flight::~Flight() {
    auto& held = immortal<HeldEvents>();
    const std::lock_guard lock(held.mutex);
    held.events.erase(event_.get());
}

void Flight::conclude() try {
    if (const auto checker = std::move(checker_))
        checker->conclude();
} catch (const Error& error) {
    findings::report_failure(
        fmt::format("what the checks found in kernel `{}` is lost: {}", launch_->kernel, error.what()));
}

cl_uint Flight::visible_references(cl_event event) {
    auto& held = immortal<HeldEvents>();
    const std::lock_guard lock(held.mutex);
    return info<cl_uint, &Api::clGetEventInfo>(event, CL_EVENT_REFERENCE_COUNT) - held.events.count(event);
}

void add_flight(cl_command_queue queue, std::shared_ptr<Flight> flight) {
    auto& airspace = immortal<Airspace>();
    std::unique_lock lock(airspace.mutex);
    airspace.flights[queue].push_back(std::move(flight));
    has_launched = true;
    if (++airspace.added % flights_between_landings != 0)
        return;
    lock.unlock();
    land_flights();
}

void add_repeat(cl_command_queue queue, std::shared_ptr<const Launch> launch) {
    auto& airspace = immortal<Airspace>();
    const std::lock_guard lock(airspace.mutex);
    airspace.repeats.emplace_back(queue, std::move(launch));
    if (airspace.repeats.size() > max_remembered_repeats) {
        launch = std::move(airspace.repeats.front().second); // to go once the mutex is free
        airspace.repeats.pop_front();
    }
}

void land_flights(cl_int answer, cl_command_queue awaited) {
    if (!has_launched)
        return;
    const auto [flights, repeats] = immortal<Airspace>().take_ended(answer, awaited);
    std::vector<const Launch*> suspects;
    cl_int failure = is_device_failure(answer) ? answer : CL_SUCCESS;
    for (const auto& [flight, status] : flights) {
        if (const auto& snapshot = flight->launch().snapshot)
            snapshot->save_if_named();
        if (status == CL_COMPLETE) {
            flight->conclude();
            continue;
        }
        suspects.push_back(&flight->launch());
        if (failure == CL_SUCCESS && !has_cancelled)
            failure = status;
    }
    if (failure == CL_SUCCESS)
        return;
    for (const auto& repeat : repeats)
        suspects.push_back(repeat.get());
    // NVIDIA's driver also fails launches that ended well, unless it has been asked about them in time.
    const auto is_new = [](const Launch* launch) {
        return std::isinf(launch->program->history(launch->kernel).predict(launch->workload));
    };
    const auto culprit = std::ranges::find_if(suspects, is_new);
    if (!suspects.empty())
        report_failed_launch(culprit != suspects.end() ? **culprit : *suspects.front(), failure, suspects);
}

void note_cancellation() {
    has_cancelled = true;
}

} // namespace gridsan::guard
