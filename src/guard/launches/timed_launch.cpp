#include "guard/launches/timed_launch.h"

#include "findings/reporter.h"
#include "guard/launches/complaints.h"
#include "guard/launches/lane.h"
#include "support/stopwatch.h"

#include <chrono>
#include <thread>

namespace gridsan::guard {
namespace {

cl_ulong profiled_time(cl_event event, cl_profiling_info moment) {
    return info<cl_ulong, &Api::clGetEventProfilingInfo>(event, moment);
}

/// What ends a launch that the program's exit has cut short.
constexpr cl_int abandoned = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;

/// Returns the status of a flushed command of the program's queue, once it has reached `stage` or failed. It polls,
/// since a wait inside the driver can hold up other commands of an out-of-order queue.
cl_int await(cl_event event, cl_int stage = CL_COMPLETE) {
    const auto start = std::chrono::steady_clock::now();
    for (;;) {
        if (const cl_int status = status_of(event); status <= stage)
            return status;
        if (is_exiting())
            return abandoned;
        const auto waited = std::chrono::steady_clock::now() - start;
        if (waited < std::chrono::microseconds(100))
            std::this_thread::yield();
        else
            std::this_thread::sleep_for(std::min<std::chrono::nanoseconds>(waited / 16, std::chrono::milliseconds(1)));
    }
}

/// The slices between the first and the last.
struct MiddleSlices {
    Submission submission;
    cl_command_queue side = nullptr;
    std::shared_ptr<Runner> runner;
    std::vector<Buffer> memory; ///< The program may release it while they run.
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
    Event first;
    std::shared_ptr<SlicedEventRecord> times = std::make_shared<SlicedEventRecord>();

    /// Returns CL_COMPLETE or an error.
    cl_int run() {
        if (const cl_int status = await(first.get()); status != CL_COMPLETE)
            return status;
        for (cl_uint index = 0; index < times->times.size(); ++index)
            times->times[index] = profiled_time(first.get(), CL_PROFILING_COMMAND_QUEUED + index);

        const Launch& launch = *submission.launch;
        const Extent counts = runtime::group_counts(launch.grid);
        Pacer pacer(runtime::volume(counts), submission.queue->compute_units, slice_seconds());
        while (begin < end) {
            if (is_exiting())
                return abandoned;
            const Slice slice = slice_from(counts, begin, std::min(pacer.next_size(), end - begin));
            Event event;
            cl_int status = runner->enqueue(side, slice, {}, event.receive());
            if (cl_event handle = event.get()) {
                driver_of(handle).clWaitForEvents(1, &handle);
                status = status_of(handle);
            }
            if (status != CL_COMPLETE) {
                report_failed_launch(launch, status);
                return status;
            }
            const cl_ulong nanoseconds = profiled_time(event.get(), CL_PROFILING_COMMAND_END) -
                                         profiled_time(event.get(), CL_PROFILING_COMMAND_START);
            pacer.record(slice.groups(), std::max<cl_ulong>(nanoseconds, 1) * 1e-9);
            findings::count_slices(1, nanoseconds);
            begin += slice.groups();
        }
        launch.program->history(launch.kernel).record(launch.workload, pacer.whole_seconds());
        judge_group_time(launch, pacer.group_seconds());
        return CL_COMPLETE;
    }
};

} // namespace

bool is_divisible(const Grid& grid, std::uint64_t compute_units) {
    return runtime::volume(runtime::group_counts(grid)) > std::max<std::uint64_t>(compute_units, 2);
}

cl_int enqueue_sliced(const Submission& submission, const std::shared_ptr<Runner>& runner, Event& event) {
    QueueRecord& queue = *submission.queue;
    const Extent counts = runtime::group_counts(submission.launch->grid);
    const std::uint64_t groups = runtime::volume(counts);
    const std::uint64_t outer_size = std::min(queue.compute_units, groups / 3);
    const Slice first = slice_from(counts, 0, outer_size);
    auto middle = std::make_shared<MiddleSlices>(MiddleSlices{.submission = submission,
                                                              .side = queue.side_queue(),
                                                              .runner = runner,
                                                              .begin = first.groups(),
                                                              .end = groups - std::min(outer_size, counts[0])});
    for (const Argument& argument : submission.launch->arguments.values)
        if (argument.memory && !argument.was_freed)
            middle->memory.push_back(Buffer::share(argument.memory->handle));
    expect_success(runner->enqueue(submission.handle, first, submission.waits, middle->first.receive()),
                   "clEnqueueNDRangeKernel");
    call<&Api::clFlush>(submission.handle);

    cl_int status = CL_SUCCESS;
    const Event gate(call<&Api::clCreateUserEvent>(queue.context, &status));
    if (cl_event handle = gate.get())
        status = runner->enqueue(submission.handle, slice_from(counts, middle->end, outer_size), {1, &handle},
                                 event.receive());
    if (status != CL_SUCCESS) {
        if (gate) // a driver may wait for it before it lets go of the context
            call<&Api::clSetUserEventStatus>(gate.get(), CL_COMPLETE);
        report_failed_launch(*submission.launch, status);
        return status;
    }
    findings::count_slices(2, 0);
    if ((queue.properties & CL_QUEUE_PROFILING_ENABLE) != 0)
        Registry<SlicedEventRecord>::get().add(event.get(), middle->times);

    run_behind(queue, [middle = std::move(middle), gate]() mutable {
        const cl_int outcome = middle->run();
        middle.reset(); // before the program can see the launch end, and count references
        call<&Api::clSetUserEventStatus>(gate.get(), outcome);
    });
    return CL_SUCCESS;
}

Event mark_readiness(const Submission& submission) {
    const WaitList& waits = submission.waits;
    Event ready;
    // In an out-of-order queue, a marker with no wait list would wait for more than the launch does.
    if (waits.count != 0 || submission.queue->is_in_order())
        call<&Api::clEnqueueMarkerWithWaitList>(submission.handle, waits.count, waits.events, ready.receive());
    return ready;
}

void time_from_host(const Submission& submission, const Event& ready, const std::shared_ptr<Flight>& flight) {
    call<&Api::clFlush>(submission.handle);
    run_behind(*submission.queue, [compute_units = submission.queue->compute_units, ready, flight] {
        if (ready && await(ready.get()) != CL_COMPLETE)
            return;
        const Launch& launch = flight->launch();
        // A CPU driver may first compile the kernel for this group size. GPU drivers need not show that it runs.
        if (info<cl_device_type, &Api::clGetDeviceInfo>(launch.device, CL_DEVICE_TYPE) == CL_DEVICE_TYPE_CPU)
            await(flight->event(), CL_RUNNING);
        const Stopwatch stopwatch;
        if (await(flight->event()) != CL_COMPLETE)
            return;
        const double seconds = stopwatch.seconds();
        launch.program->history(launch.kernel).record(launch.workload, seconds);
        if (!is_divisible(launch.grid, compute_units))
            judge_group_time(launch, seconds);
    });
}

} // namespace gridsan::guard
