// A driver's images, as packed pixels in buffers.
#pragma once

#include "guard/records.h"

namespace gridsan::guard {

/// Asks the driver on first use, so the image may have been released by a later one. Throws Error for a format that
/// gridsan lacks.
runtime::ImageLayout packed_layout(MemoryRecord& image);
std::size_t packed_bytes(const runtime::ImageLayout& layout);

cl_int enqueue_packing(cl_command_queue queue, MemoryRecord& image, cl_mem pixels, WaitList waits, cl_event* event);
cl_int enqueue_unpacking(cl_command_queue queue, cl_mem pixels, MemoryRecord& image, WaitList waits, cl_event* event);

} // namespace gridsan::guard
