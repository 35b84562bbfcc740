// The one platform and its one device.
#pragma once

#include "opencl/cl.h"

#include <cstddef>
#include <cstdint>

namespace gridsan::opencl {

cl_platform_id the_platform();
cl_device_id the_device();

/// Null stands for our platform.
void require_platform(cl_platform_id platform);
void require_device(cl_device_id device);
/// The list may be empty.
void require_devices(const cl_device_id* devices, cl_uint count);
/// The device stands in for every type but a custom one, so that any program finds it.
void require_device_type(cl_device_type type);

/// The device's clock, which is also the host's.
cl_ulong now_in_nanoseconds();

namespace limits {

std::uint64_t allocation_bytes();

} // namespace limits
} // namespace gridsan::opencl
