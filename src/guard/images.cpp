#include "guard/images.h"

#include "support/error.h"

namespace gridsan::guard {
namespace {

constexpr Extent image_origin{};

cl_mem_object_type type_of(const MemoryRecord& image) {
    return info<cl_mem_object_type, &Api::clGetMemObjectInfo>(image.handle, CL_MEM_TYPE);
}

Extent region_of(MemoryRecord& image) {
    const runtime::ImageLayout layout = packed_layout(image);
    Extent region;
    std::copy_n(&layout[GRIDSAN_IMAGE_WIDTH], region.size(), region.begin());
    return type_of(image) == CL_MEM_OBJECT_IMAGE1D_ARRAY ? Extent{region[0], region[2], 1} : region;
}

} // namespace

runtime::ImageLayout packed_layout(MemoryRecord& image) {
    const std::lock_guard lock(image.mutex);
    if (!image.layout) {
        const auto size = [&](cl_image_info name) {
            return std::max<std::size_t>(info<std::size_t, &Api::clGetImageInfo>(image.handle, name), 1);
        };
        const auto format = info<cl_image_format, &Api::clGetImageInfo>(image.handle, CL_IMAGE_FORMAT);
        const bool is_deep = type_of(image) == CL_MEM_OBJECT_IMAGE3D;
        image.layout = runtime::packed_layout(
            format.image_channel_order, format.image_channel_data_type,
            {size(CL_IMAGE_WIDTH), size(CL_IMAGE_HEIGHT), size(is_deep ? CL_IMAGE_DEPTH : CL_IMAGE_ARRAY_SIZE)});
    }
    if ((*image.layout)[GRIDSAN_IMAGE_PIXEL_BYTES] == 0)
        throw Error("it takes an image of a format that gridsan does not support");
    return *image.layout;
}

std::size_t packed_bytes(const runtime::ImageLayout& layout) {
    return layout[GRIDSAN_IMAGE_SLICE_PITCH] * layout[GRIDSAN_IMAGE_DEPTH];
}

cl_int enqueue_packing(cl_command_queue queue, MemoryRecord& image, cl_mem pixels, WaitList waits, cl_event* event) {
    return call<&Api::clEnqueueCopyImageToBuffer>(queue, image.handle, pixels, image_origin.data(),
                                                  region_of(image).data(), 0, waits.count, waits.events, event);
}

cl_int enqueue_unpacking(cl_command_queue queue, cl_mem pixels, MemoryRecord& image, WaitList waits, cl_event* event) {
    return call<&Api::clEnqueueCopyBufferToImage>(queue, pixels, image.handle, 0, image_origin.data(),
                                                  region_of(image).data(), waits.count, waits.events, event);
}

} // namespace gridsan::guard
