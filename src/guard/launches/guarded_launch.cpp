#include "guard/launches/guarded_launch.h"

#include "findings/reporter.h"
#include "guard/capture/snapshot.h"
#include "guard/capture/written_bytes.h"
#include "guard/check/checked_runner.h"
#include "guard/launches/complaints.h"
#include "guard/launches/timed_launch.h"
#include "guard/slicing/local_size.h"
#include "guard/slicing/offset_runner.h"
#include "support/error.h"
#include "support/settings.h"

#include <cstring>

namespace gridsan::guard {
namespace {

/// Predictions are rough, and a launch only just over the target would gain nothing from a cut.
constexpr double unsliced_allowance = 1.5;

/// Nothing for a grid that is empty or malformed, which is the driver's to judge.
std::optional<Grid> grid_from(cl_uint dimensions, const std::size_t* offset, const std::size_t* global,
                              const std::size_t* local) {
    if (dimensions < 1 || dimensions > 3 || !global)
        return std::nullopt;
    Grid grid{.dimensions = dimensions};
    std::uint64_t items = 1;
    for (cl_uint axis = 0; axis < dimensions; ++axis) {
        grid.global[axis] = global[axis];
        grid.local[axis] = local ? local[axis] : 1;
        grid.offset[axis] = offset ? offset[axis] : 0;
        if (grid.global[axis] == 0 || grid.local[axis] == 0 || grid.offset[axis] > ~grid.global[axis] ||
            __builtin_mul_overflow(items, grid.global[axis], &items))
            return std::nullopt;
    }
    return grid;
}

Workload workload_of(const Launch& launch) {
    const Grid& grid = launch.grid;
    Workload workload{
        .extents = {grid.global[0], grid.global[1], grid.global[2], grid.offset[0], grid.offset[1], grid.offset[2]}};
    workload.add_to_setting(reinterpret_cast<std::uintptr_t>(launch.device));
    for (const std::uint64_t size : grid.local)
        workload.add_to_setting(launch.has_local_size ? size : 0);
    for (const Argument& argument : launch.arguments.values) {
        workload.add_to_setting(argument.memory ? argument.memory->size : argument.size);
        if (argument.memory) {
            workload.add_to_setting(argument.memory->whole().contents);
            continue;
        }
        for (std::size_t at = 0; at < argument.bytes.size(); at += sizeof(std::uint32_t))
            std::memcpy(&workload.scalars.emplace_back(), &argument.bytes[at],
                        std::min(sizeof(std::uint32_t), argument.bytes.size() - at));
    }
    return workload;
}

/// One call of the program's, on its way to the driver.
class Dispatch {
public:
    Dispatch(cl_command_queue queue, cl_kernel kernel, const KernelRecord& record, const Grid& grid,
             bool has_local_size, WaitList waits)
        : kernel_(kernel), history_(*record.history),
          submission_{.handle = queue, .queue = Registry<QueueRecord>::get().find(queue), .waits = waits} {
        if (!submission_.queue) // made by an extension
            submission_.queue = std::make_shared<QueueRecord>(queue);
        submission_.launch = launch_ = std::make_shared<Launch>(Launch{.program = record.program,
                                                                       .device = submission_.queue->device,
                                                                       .kernel = record.name,
                                                                       .arguments = record.arguments,
                                                                       .grid = grid,
                                                                       .has_local_size = has_local_size,
                                                                       .number = findings::count_launch()});
        launch_->workload = workload_of(*launch_);
    }

    cl_int send(cl_event* event_ret) {
        const bool is_short = history_.predict(launch_->workload) <= unsliced_allowance * slice_seconds();
        const bool is_plain = is_short && !queue().checks && settings().capture.empty();
        const cl_int answer = is_plain ? send_repeat(event_ret) : send_followed(is_short, event_ret);
        if (answer != CL_SUCCESS)
            land_flights(answer);
        return answer;
    }

private:
    [[nodiscard]] QueueRecord& queue() const { return *submission_.queue; }

    cl_int enqueue_unchanged(cl_event* event) const {
        return enqueue_grid(submission_.handle, kernel_, launch_->grid, launch_->has_local_size, submission_.waits,
                            event);
    }

    cl_int send_repeat(cl_event* event_ret) {
        const cl_int answer = enqueue_unchanged(event_ret);
        if (answer == CL_SUCCESS)
            add_repeat(submission_.handle, launch_);
        return answer;
    }

    cl_int send_followed(bool is_short, cl_event* event_ret) {
        launch_->enqueued = HostTrace::capture();
        for (Argument& argument : launch_->arguments.values)
            argument.was_freed = argument.memory && argument.memory->is_released;
        if (!settings().capture.empty())
            take_snapshot();
        if (queue().checks)
            attempt("unchecked", [&] {
                settle_grid();
                checker_ = make_checked_runner(launch_, submission_.queue);
                launch_->is_checked = true;
            });
        if (!is_short)
            attempt("unsliced", [&] { try_slicing(); });
        const Event ready = is_short || is_sliced_ ? Event() : mark_readiness(submission_);
        if (!is_sliced_)
            enqueue_whole();
        if (status_ != CL_SUCCESS)
            return status_;

        for (const auto& [treatment, reason] : shortfalls_)
            remark_on_kernel(*launch_, treatment, reason);
        if (event_ret)
            *event_ret = Event(event_).leak();
        else
            Registry<SlicedEventRecord>::get().release(event_.get());
        const auto flight = std::make_shared<Flight>(launch_, std::move(event_), checker_);
        add_flight(submission_.handle, flight);
        if (!is_sliced_ && !is_short)
            time_from_host(submission_, ready, flight);
        return CL_SUCCESS;
    }

    /// `step` throws Error if it has enqueued nothing. The user hears why only if the driver then takes the program's
    /// own call, since otherwise that call is at fault.
    bool attempt(std::string_view otherwise, const std::function<void()>& step) {
        try {
            step();
            return true;
        } catch (const Error& error) {
            shortfalls_.emplace_back(otherwise, error.what());
            return false;
        }
    }

    void take_snapshot() {
        const bool is_taken = attempt("uncaptured", [&] {
            settle_grid();
            launch_->snapshot = std::make_shared<Snapshot>(submission_);
        });
        for (std::size_t index = 0; const Argument& argument : launch_->arguments.values)
            if (const bool may_write = !is_taken || launch_->snapshot->may_write(index++); may_write && argument.memory)
                note_written(*argument.memory);
        if (!is_taken)
            return;
        if (const auto reads = launch_->snapshot->pending_reads(); !reads.empty())
            submission_.waits = {static_cast<cl_uint>(reads.size()), reads.data()};
        else
            launch_->snapshot->save_if_named(); // before the launch can take the process down
    }

    void settle_grid() {
        if (!launch_->has_local_size)
            launch_->grid.local =
                settle_local_size(kernel_, launch_->grid, launch_->program->source(queue().device).survey, queue());
    }

    void enqueue_whole() {
        const auto enqueue_checked = [&] {
            const Slice all{.counts = runtime::group_counts(launch_->grid)};
            expect_success(checker_->enqueue(submission_.handle, all, submission_.waits, event_.receive()),
                           "clEnqueueNDRangeKernel");
        };
        if (checker_ && attempt("unchecked", enqueue_checked))
            return;
        checker_.reset();
        launch_->is_checked = false;
        status_ = enqueue_unchanged(event_.receive());
    }

    void try_slicing() {
        const auto& source = launch_->program->source(queue().device);
        if (!is_divisible(launch_->grid, queue().compute_units))
            return;
        if (source.text.empty())
            throw Error("its program was linked or made from a binary, so there is no source to tell what it asks "
                        "about the grid");
        if (!source.survey.obstacle.empty())
            throw Error(source.survey.obstacle);
        settle_grid();
        if (!is_divisible(launch_->grid, queue().compute_units))
            return;
        status_ =
            enqueue_sliced(submission_, checker_ ? checker_ : make_offset_runner(*launch_, queue().context), event_);
        is_sliced_ = true;
    }

    cl_kernel kernel_;
    const History& history_;
    Submission submission_;
    std::shared_ptr<Launch> launch_;
    Event event_;
    cl_int status_ = CL_SUCCESS;
    bool is_sliced_ = false;
    std::shared_ptr<Runner> checker_;
    std::vector<std::pair<std::string_view, std::string>> shortfalls_;
};

} // namespace

cl_int enqueue_guarded(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const std::size_t* offset,
                       const std::size_t* global, const std::size_t* local, cl_uint wait_count, const cl_event* waits,
                       cl_event* event) {
    const auto record = Registry<KernelRecord>::get().find(kernel);
    const auto grid = grid_from(dimensions, offset, global, local);
    if (!record || !grid)
        return call<&Api::clEnqueueNDRangeKernel>(queue, kernel, dimensions, offset, global, local, wait_count, waits,
                                                  event);
    return Dispatch(queue, kernel, *record, *grid, local != nullptr, {wait_count, waits}).send(event);
}

} // namespace gridsan::guard
