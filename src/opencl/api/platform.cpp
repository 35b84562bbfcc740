#include "abi/device_limits.h"
#include "abi/opencl_features.h"
#include "opencl/api/answer.h"
#include "opencl/api/entry.h"
#include "opencl/objects/device.h"
#include "opencl/objects/queue.h"
#include "support/physical_memory.h"

#include <fmt/format.h>

using namespace gridsan;
using namespace gridsan::opencl;

namespace {

constexpr cl_version opencl_version = CL_MAKE_VERSION(3, 0, 0);
constexpr cl_version first_version = CL_MAKE_VERSION(1, 0, 0);
constexpr std::array<std::string_view, 1> platform_extensions = {"cl_khr_icd"};

/// Fixed, because libraries size their grids by it, and findings must not depend on the machine.
constexpr cl_uint compute_units = 16;

cl_name_version name_version(std::string_view name, cl_version version) {
    cl_name_version entry{.version = version};
    name.copy(entry.name, sizeof entry.name - 1);
    return entry;
}

std::vector<cl_name_version> with_version(std::span<const std::string_view> names, cl_version version) {
    std::vector<cl_name_version> entries;
    for (const auto name : names)
        entries.push_back(name_version(name, version));
    return entries;
}

std::vector<std::string_view> device_extensions() {
    std::vector<std::string_view> names(abi::opencl_extensions.begin(), abi::opencl_extensions.end());
    names.insert(names.end(), platform_extensions.begin(), platform_extensions.end());
    return names;
}

std::string spaced(std::span<const std::string_view> names) {
    return fmt::to_string(fmt::join(names, " "));
}

/// Also the booleans and enums.
std::optional<cl_uint> device_uint(cl_device_info name) {
    switch (name) {
    case CL_DEVICE_AVAILABLE:
    case CL_DEVICE_COMPILER_AVAILABLE:
    case CL_DEVICE_LINKER_AVAILABLE:
    case CL_DEVICE_ENDIAN_LITTLE:
    case CL_DEVICE_IMAGE_SUPPORT:
    case CL_DEVICE_PREFERRED_INTEROP_USER_SYNC:
    case CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT:
    case CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT:
    case CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT:
    case CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS: return CL_TRUE;
    case CL_DEVICE_NUMERIC_VERSION: return opencl_version;
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_INT:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE:
    case CL_DEVICE_REFERENCE_COUNT: return 1;
    case CL_DEVICE_VENDOR_ID:
    case CL_DEVICE_ERROR_CORRECTION_SUPPORT:
    case CL_DEVICE_HOST_UNIFIED_MEMORY:
    case CL_DEVICE_IMAGE_PITCH_ALIGNMENT:
    case CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT:
    case CL_DEVICE_PARTITION_MAX_SUB_DEVICES:
    case CL_DEVICE_PIPE_SUPPORT:
    case CL_DEVICE_MAX_PIPE_ARGS:
    case CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS:
    case CL_DEVICE_PIPE_MAX_PACKET_SIZE:
    case CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE:
    case CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE:
    case CL_DEVICE_MAX_ON_DEVICE_QUEUES:
    case CL_DEVICE_MAX_ON_DEVICE_EVENTS:
    case CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT:
    case CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT:
    case CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT: return 0;
    case CL_DEVICE_MAX_COMPUTE_UNITS: return compute_units;
    case CL_DEVICE_MAX_CLOCK_FREQUENCY: return 1000;
    case CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS: return 3;
    case CL_DEVICE_MAX_NUM_SUB_GROUPS: return abi::max_group_size / abi::sub_group_size;
    case CL_DEVICE_ADDRESS_BITS: return 64;
    case CL_DEVICE_MAX_READ_IMAGE_ARGS: return 128;
    case CL_DEVICE_MAX_WRITE_IMAGE_ARGS:
    case CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS: return 64;
    case CL_DEVICE_MAX_SAMPLERS:
    case CL_DEVICE_MAX_CONSTANT_ARGS: return 16;
    case CL_DEVICE_MEM_BASE_ADDR_ALIGN: return abi::buffer_alignment * CL_CHAR_BIT;
    case CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE:
    case CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE: return abi::buffer_alignment;
    case CL_DEVICE_GLOBAL_MEM_CACHE_TYPE: return CL_READ_WRITE_CACHE;
    case CL_DEVICE_LOCAL_MEM_TYPE: return CL_LOCAL;
    default: return std::nullopt;
    }
}

/// Also the sizes and bit fields.
std::optional<cl_ulong> device_ulong(cl_device_info name) {
    static_assert(sizeof(std::size_t) == sizeof(cl_ulong));
    constexpr cl_device_fp_config ieee =
        CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF | CL_FP_FMA;
    constexpr cl_device_atomic_capabilities atomics =
        CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_ORDER_ACQ_REL | CL_DEVICE_ATOMIC_ORDER_SEQ_CST |
        CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP | CL_DEVICE_ATOMIC_SCOPE_DEVICE | CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES;
    switch (name) {
    case CL_DEVICE_TYPE: return CL_DEVICE_TYPE_GPU;
    case CL_DEVICE_MAX_WORK_GROUP_SIZE: return abi::max_group_size;
    case CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE: return abi::sub_group_size;
    case CL_DEVICE_GLOBAL_MEM_SIZE: return physical_memory_bytes();
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE: return limits::allocation_bytes();
    case CL_DEVICE_LOCAL_MEM_SIZE: return abi::max_local_bytes;
    case CL_DEVICE_GLOBAL_MEM_CACHE_SIZE:
    case CL_DEVICE_PRINTF_BUFFER_SIZE:
    case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE:
    case CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE:
    case CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE: return 1 << 20;
    case CL_DEVICE_MAX_PARAMETER_SIZE: return 1024;
    case CL_DEVICE_IMAGE2D_MAX_WIDTH:
    case CL_DEVICE_IMAGE2D_MAX_HEIGHT: return abi::max_image_2d_side;
    case CL_DEVICE_IMAGE3D_MAX_WIDTH:
    case CL_DEVICE_IMAGE3D_MAX_HEIGHT:
    case CL_DEVICE_IMAGE3D_MAX_DEPTH: return abi::max_image_3d_side;
    case CL_DEVICE_IMAGE_MAX_BUFFER_SIZE: return abi::max_image_buffer_pixels;
    case CL_DEVICE_IMAGE_MAX_ARRAY_SIZE: return abi::max_image_layers;
    case CL_DEVICE_PROFILING_TIMER_RESOLUTION: return 1;
    case CL_DEVICE_SINGLE_FP_CONFIG: return ieee | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    case CL_DEVICE_HALF_FP_CONFIG:
    case CL_DEVICE_DOUBLE_FP_CONFIG: return ieee;
    case CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES: return atomics;
    case CL_DEVICE_ATOMIC_FENCE_CAPABILITIES: return atomics | CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM;
    case CL_DEVICE_EXECUTION_CAPABILITIES: return CL_EXEC_KERNEL;
    case CL_DEVICE_QUEUE_ON_HOST_PROPERTIES: return Queue::supported_flags;
    case CL_DEVICE_SVM_CAPABILITIES: return CL_DEVICE_SVM_COARSE_GRAIN_BUFFER;
    case CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES:
    case CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES:
    case CL_DEVICE_PARTITION_AFFINITY_DOMAIN:
    case CL_DEVICE_PARTITION_PROPERTIES: return 0;
    default: return std::nullopt;
    }
}

void answer_device(cl_device_info name, const Answer& answer) {
    if (const auto number = device_uint(name))
        return answer.is<cl_uint>(*number);
    if (const auto number = device_ulong(name))
        return answer.is<cl_ulong>(*number);
    switch (name) {
    case CL_DEVICE_NAME:
    case CL_DEVICE_VENDOR: return answer.is_text("gridsan");
    case CL_DEVICE_PROFILE: return answer.is_text("FULL_PROFILE");
    case CL_DRIVER_VERSION: return answer.is_text(GRIDSAN_VERSION);
    case CL_DEVICE_VERSION: return answer.is_text("OpenCL 3.0 gridsan");
    case CL_DEVICE_OPENCL_C_VERSION: return answer.is_text("OpenCL C 1.2 gridsan");
    case CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED: return answer.is_text("v0000-01-01-00");
    case CL_DEVICE_BUILT_IN_KERNELS:
    case CL_DEVICE_IL_VERSION: return answer.is_text("");
    case CL_DEVICE_EXTENSIONS: return answer.is_text(spaced(device_extensions()));
    case CL_DEVICE_EXTENSIONS_WITH_VERSION: return answer.is_list(with_version(device_extensions(), first_version));
    case CL_DEVICE_OPENCL_C_FEATURES: return answer.is_list(with_version(abi::opencl_c_features, opencl_version));
    case CL_DEVICE_OPENCL_C_ALL_VERSIONS:
        return answer.is_list(
            std::array{name_version("OpenCL C", first_version), name_version("OpenCL C", CL_MAKE_VERSION(1, 1, 0)),
                       name_version("OpenCL C", CL_MAKE_VERSION(1, 2, 0)), name_version("OpenCL C", opencl_version)});
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
        return answer.is<Triple>({abi::max_group_size, abi::max_group_size, abi::max_group_size});
    case CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR:
        return answer.is<cl_bitfield>(CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR |
                                      CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR);
    case CL_DEVICE_PLATFORM: return answer.is<cl_platform_id>(the_platform());
    case CL_DEVICE_PARENT_DEVICE: return answer.is<cl_device_id>(nullptr);
    case CL_DEVICE_PARTITION_TYPE:
    case CL_DEVICE_ILS_WITH_VERSION:
    case CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION: return answer.is_empty();
    default: Answer::is_unknown();
    }
}

} // namespace

cl_int clGetPlatformIDs(cl_uint capacity, cl_platform_id* platforms, cl_uint* count_ret) {
    return enter(__func__, [&] {
        require(platforms || count_ret, CL_INVALID_VALUE, "`platforms` and `num_platforms` are both null");
        answer_entries<cl_platform_id>(std::array{the_platform()}, capacity, platforms, count_ret);
    });
}

[[gnu::visibility("default")]] cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t capacity,
                                                        void* value, size_t* size_ret) {
    return enter(__func__, [&] {
        require_platform(platform);
        const Answer answer{capacity, value, size_ret};
        switch (name) {
        case CL_PLATFORM_NAME:
        case CL_PLATFORM_VENDOR:
        case CL_PLATFORM_ICD_SUFFIX_KHR: return answer.is_text("gridsan");
        case CL_PLATFORM_PROFILE: return answer.is_text("FULL_PROFILE");
        case CL_PLATFORM_VERSION: return answer.is_text("OpenCL 3.0 gridsan " GRIDSAN_VERSION);
        case CL_PLATFORM_NUMERIC_VERSION: return answer.is<cl_version>(opencl_version);
        case CL_PLATFORM_EXTENSIONS: return answer.is_text(spaced(platform_extensions));
        case CL_PLATFORM_EXTENSIONS_WITH_VERSION:
            return answer.is_list(with_version(platform_extensions, first_version));
        case CL_PLATFORM_HOST_TIMER_RESOLUTION: return answer.is<cl_ulong>(1);
        default: Answer::is_unknown();
        }
    });
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint capacity, cl_device_id* devices,
                      cl_uint* count_ret) {
    return enter(__func__, [&] {
        require_platform(platform);
        require(devices || count_ret, CL_INVALID_VALUE, "`devices` and `num_devices` are both null");
        if (count_ret)
            *count_ret = 0;
        require_device_type(type);
        answer_entries<cl_device_id>(std::array{the_device()}, capacity, devices, count_ret);
    });
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t capacity, void* value, size_t* size_ret) {
    return enter(__func__, [&] {
        require_device(device);
        answer_device(name, {capacity, value, size_ret});
    });
}

cl_int clRetainDevice(cl_device_id device) {
    return enter(__func__, [&] { require_device(device); });
}

cl_int clReleaseDevice(cl_device_id device) {
    return enter(__func__, [&] { require_device(device); });
}

cl_int clGetHostTimer(cl_device_id device, cl_ulong* host_time) {
    return enter(__func__, [&] {
        require_device(device);
        require(host_time, CL_INVALID_VALUE, "`host_timestamp` is null");
        *host_time = now_in_nanoseconds();
    });
}

cl_int clGetDeviceAndHostTimer(cl_device_id device, cl_ulong* device_time, cl_ulong* host_time) {
    return enter(__func__, [&] {
        require_device(device);
        require(device_time && host_time, CL_INVALID_VALUE, "a timestamp pointer is null");
        *device_time = *host_time = now_in_nanoseconds();
    });
}

cl_int clUnloadCompiler() {
    return CL_SUCCESS;
}

cl_int clUnloadPlatformCompiler(cl_platform_id platform) {
    return enter(__func__, [&] { require_platform(platform); });
}
