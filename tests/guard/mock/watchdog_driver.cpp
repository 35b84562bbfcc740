// PoCL with a watchdog and a clock of its own. A launch counts as one microsecond for each work-group, times the
// kernel's latest four-byte argument. One of over two seconds resets the device, which shows only at later calls.
#include "opencl/cl.h"
#include "support/foreign_code.h"

#include <cstring>
#include <map>
#include <mutex>
#include <optional>

namespace {

constexpr cl_ulong watchdog_nanoseconds = 2'000'000'000;

struct MockLaunch {
    cl_ulong nanoseconds;
    bool was_lost;
};

struct MockDevice {
    cl_icd_dispatch pocl{};
    std::mutex mutex;
    std::map<cl_kernel, cl_uint> microseconds;
    std::map<cl_event, MockLaunch> launches;
    bool was_reset = false;
}& device = *new MockDevice;

std::optional<MockLaunch> launch_of(cl_event event) {
    const std::lock_guard lock(device.mutex);
    const auto launch = device.launches.find(event);
    return launch == device.launches.end() ? std::nullopt : std::optional(launch->second);
}

cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
    const std::lock_guard lock(device.mutex);
    if (size == sizeof(cl_uint) && value)
        std::memcpy(&device.microseconds[kernel], value, size);
    return device.pocl.clSetKernelArg(kernel, index, size, value);
}

cl_int enqueue(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset, const size_t* global,
               const size_t* local, cl_uint count, const cl_event* waits, cl_event* event) {
    const cl_int answer =
        device.pocl.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, count, waits, event);
    const std::lock_guard lock(device.mutex);
    cl_ulong nanoseconds = 1000UL * device.microseconds[kernel];
    for (cl_uint axis = 0; axis < dimensions; ++axis)
        nanoseconds *= global[axis] / local[axis];
    device.was_reset |= nanoseconds > watchdog_nanoseconds;
    if (answer == CL_SUCCESS && event) {
        device.pocl.clRetainEvent(*event); // so that no other gets its address
        device.launches[*event] = {nanoseconds, device.was_reset};
    }
    return answer;
}

cl_int profile(cl_event event, cl_profiling_info name, size_t size, void* value, size_t* size_ret) {
    const auto launch = name == CL_PROFILING_COMMAND_END ? launch_of(event) : std::nullopt;
    const cl_int answer =
        device.pocl.clGetEventProfilingInfo(event, launch ? CL_PROFILING_COMMAND_START : name, size, value, size_ret);
    if (launch && value)
        *static_cast<cl_ulong*>(value) += launch->nanoseconds;
    return answer;
}

cl_int describe_event(cl_event event, cl_event_info name, size_t size, void* value, size_t* size_ret) {
    const cl_int answer = device.pocl.clGetEventInfo(event, name, size, value, size_ret);
    if (name != CL_EVENT_COMMAND_EXECUTION_STATUS)
        return answer;
    const auto launch = launch_of(event);
    const std::lock_guard lock(device.mutex);
    // As on NVIDIA's driver, a reset also fails the transfers that had ended.
    if ((launch ? launch->was_lost : device.was_reset) && *static_cast<cl_int*>(value) == CL_COMPLETE)
        *static_cast<cl_int*>(value) = CL_OUT_OF_RESOURCES;
    return answer;
}

cl_int describe_device(cl_device_id handle, cl_device_info name, size_t size, void* value, size_t* size_ret) {
    const cl_int answer = device.pocl.clGetDeviceInfo(handle, name, size, value, size_ret);
    if (name == CL_DEVICE_MAX_COMPUTE_UNITS && value)
        *static_cast<cl_uint*>(value) = 4;
    return answer;
}

cl_int finish(cl_command_queue queue) {
    const cl_int answer = device.pocl.clFinish(queue);
    const std::lock_guard lock(device.mutex);
    return device.was_reset ? CL_OUT_OF_RESOURCES : answer;
}

} // namespace

[[gnu::visibility("default")]] void* clGetExtensionFunctionAddress(const char* function) {
    const auto lookup = reinterpret_cast<decltype(&clGetExtensionFunctionAddress)>(
        gridsan::library_symbol("libpocl.so.2", "clGetExtensionFunctionAddress"));
    if (!device.pocl.clFinish) {
        cl_platform_id platform = nullptr;
        reinterpret_cast<clIcdGetPlatformIDsKHR_fn>(lookup("clIcdGetPlatformIDsKHR"))(1, &platform, nullptr);
        cl_icd_dispatch& table = **reinterpret_cast<cl_icd_dispatch**>(platform);
        gridsan::make_writable(&table, sizeof table);
        device.pocl = table;
        table.clSetKernelArg = set_argument;
        table.clEnqueueNDRangeKernel = enqueue;
        table.clGetEventProfilingInfo = profile;
        table.clGetEventInfo = describe_event;
        table.clGetDeviceInfo = describe_device;
        table.clFinish = finish;
    }
    return lookup(function);
}
