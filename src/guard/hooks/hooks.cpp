#include "guard/hooks/hooks.h"

#include "guard/capture/snapshot.h"
#include "guard/capture/written_bytes.h"
#include "guard/launches/flights.h"
#include "guard/launches/guarded_launch.h"
#include "support/settings.h"

namespace gridsan::guard {
namespace {

cl_int answer_of(cl_int answer, auto...) {
    return answer;
}

/// A call that returns a pointer gives its answer through the last parameter, if the program asks.
cl_int answer_of(void* /*result*/, auto... arguments) {
    const cl_int* answer = std::get<sizeof...(arguments) - 1>(std::tuple(arguments...));
    return answer ? *answer : CL_SUCCESS;
}

/// For a call that moves data to the host, with `blocking` as its third parameter.
template <auto... functions>
void land_flights_after_reading(Api& table) {
    (follow<functions>(table,
                       [](auto result, cl_command_queue queue, cl_mem, cl_bool blocking, auto... rest) {
                           if (blocking)
                               land_flights(answer_of(result, rest...), queue);
                       }),
     ...);
}

template <class T>
void correct(cl_int answer, void* value, const auto& correction) {
    if (answer == CL_SUCCESS && value)
        *static_cast<T*>(value) = correction(*static_cast<T*>(value));
}

/// What would give away a sliced launch, or the guard's own objects.
void install_concealing_hooks(Api& table) {
    follow<&Api::clGetEventProfilingInfo>(
        table, [](cl_int answer, cl_event event, cl_profiling_info name, std::size_t, void* value, std::size_t*) {
            const auto sliced = Registry<SlicedEventRecord>::get().find(event);
            if (const cl_uint index = name - CL_PROFILING_COMMAND_QUEUED; sliced && index < sliced->times.size())
                correct<cl_ulong>(answer, value, [&](cl_ulong) { return sliced->times[index].load(); });
        });
    follow<&Api::clGetEventInfo>(
        table, [](cl_int answer, cl_event event, cl_event_info name, std::size_t, void* value, std::size_t*) {
            if (name == CL_EVENT_REFERENCE_COUNT)
                correct<cl_uint>(answer, value, [&](cl_uint) { return Flight::visible_references(event); });
        });
    table.clGetContextInfo = [](cl_context context, cl_context_info name, std::size_t size, void* value,
                                std::size_t* size_ret) {
        if (name == CL_CONTEXT_REFERENCE_COUNT)
            land_flights();
        const cl_int answer = call<&Api::clGetContextInfo>(context, name, size, value, size_ret);
        if (name == CL_CONTEXT_REFERENCE_COUNT)
            correct<cl_uint>(answer, value, [&](cl_uint count) { return count - hidden_references(context); });
        return answer;
    };
}

} // namespace

void install_hooks(Api& table) {
    table.clEnqueueNDRangeKernel = enqueue_guarded;
    table.clEnqueueTask = [](cl_command_queue queue, cl_kernel kernel, cl_uint count, const cl_event* waits,
                             cl_event* event) {
        const std::size_t one = 1;
        return enqueue_guarded(queue, kernel, 1, nullptr, &one, &one, count, waits, event);
    };
    follow<&Api::clFinish>(table, [](cl_int answer, cl_command_queue queue) { land_flights(answer, queue); });
    table.clWaitForEvents = [](cl_uint count, const cl_event* events) {
        const cl_int answer = driver_of(events[0]).clWaitForEvents(count, events);
        land_flights(answer);
        return answer;
    };
    land_flights_after_reading<&Api::clEnqueueReadBuffer, &Api::clEnqueueReadBufferRect, &Api::clEnqueueReadImage,
                               &Api::clEnqueueMapBuffer, &Api::clEnqueueMapImage>(table);
    table.clSetUserEventStatus = [](cl_event event, cl_int status) {
        if (status < 0)
            note_cancellation();
        return call<&Api::clSetUserEventStatus>(event, status);
    };
    install_concealing_hooks(table);
    install_tracking_hooks(table);
    if (settings().capture.empty())
        return;
    install_write_hooks(table);
    follow<&Api::clCreateUserEvent>(table, [](auto...) { note_user_event(); });
}

} // namespace gridsan::guard
