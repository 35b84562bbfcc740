#include "opencl/api/answer.h"
#include "opencl/api/entry.h"
#include "opencl/objects/memory_object.h"
#include "opencl/objects/pixel.h"

using namespace gridsan;
using namespace gridsan::opencl;

namespace {

std::shared_ptr<MemoryObject> image_on_buffer(Context& context, cl_mem handle, cl_mem_flags flags, const Image& image) {
    if (image.shape != abi::ImageShape::Image1dBuffer)
        refuse(CL_INVALID_OPERATION, "the device can put only a CL_MEM_OBJECT_IMAGE1D_BUFFER image on a buffer",
               Blame::Warning);
    MemoryObject& buffer = MemoryObject::from(handle, CL_INVALID_IMAGE_DESCRIPTOR);
    context.require_same(*buffer.context, buffer);
    require(!buffer.image && image.whole().end() <= buffer.size, CL_INVALID_IMAGE_DESCRIPTOR,
            "the image needs a buffer of at least {} bytes", image.whole().end());
    auto view = std::make_shared<MemoryObject>(buffer, flags, 0, image.whole().end());
    view->image = image;
    return view;
}

cl_mem create_image(cl_context handle, const cl_mem_properties* list, cl_mem_flags flags, const cl_image_format* format,
                    const cl_image_desc* description, void* host) {
    Context& context = Context::from(handle);
    const Image image(format, description);
    const bool is_view = description->buffer || image.shape == abi::ImageShape::Image1dBuffer;
    require(host || is_view || (description->image_row_pitch == 0 && description->image_slice_pitch == 0),
            CL_INVALID_IMAGE_DESCRIPTOR, "the pitches must be 0 when `host_ptr` is null");
    const auto object = is_view ? image_on_buffer(context, description->buffer, flags, image)
                                : std::make_shared<MemoryObject>(context, flags, image, host);
    object->set_properties(list);
    return object->hand_out();
}

} // namespace

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                     const cl_image_desc* description, void* host, cl_int* errcode_ret) {
    return enter_creating(__func__, errcode_ret,
                          [&] { return create_image(context, nullptr, flags, format, description, host); });
}

cl_mem clCreateImageWithProperties(cl_context context, const cl_mem_properties* list, cl_mem_flags flags,
                                   const cl_image_format* format, const cl_image_desc* description, void* host,
                                   cl_int* errcode_ret) {
    return enter_creating(__func__, errcode_ret,
                          [&] { return create_image(context, list, flags, format, description, host); });
}

cl_mem clCreateImage2D(cl_context context, cl_mem_flags flags, const cl_image_format* format, size_t width,
                       size_t height, size_t row_pitch, void* host, cl_int* errcode_ret) {
    const cl_image_desc description{CL_MEM_OBJECT_IMAGE2D, width, height, 1, 1, row_pitch};
    return enter_creating(__func__, errcode_ret,
                          [&] { return create_image(context, nullptr, flags, format, &description, host); });
}

cl_mem clCreateImage3D(cl_context context, cl_mem_flags flags, const cl_image_format* format, size_t width,
                       size_t height, size_t depth, size_t row_pitch, size_t slice_pitch, void* host,
                       cl_int* errcode_ret) {
    const cl_image_desc description{CL_MEM_OBJECT_IMAGE3D, width, height, depth, 1, row_pitch, slice_pitch};
    return enter_creating(__func__, errcode_ret,
                          [&] { return create_image(context, nullptr, flags, format, &description, host); });
}

cl_int clGetSupportedImageFormats(cl_context context, cl_mem_flags flags, cl_mem_object_type type, cl_uint capacity,
                                  cl_image_format* formats, cl_uint* count_ret) {
    return enter(__func__, [&] {
        Context::from(context);
        require_memory_flags(flags);
        require(image_shape(type).has_value(), CL_INVALID_VALUE, "{:#x} is no image type", type);
        answer_entries<cl_image_format>(supported_formats(), capacity, formats, count_ret);
    });
}

cl_int clGetImageInfo(cl_mem handle, cl_image_info name, size_t capacity, void* value, size_t* size_ret) {
    return enter(__func__, [&] {
        const MemoryObject& object = MemoryObject::from(handle);
        if (!object.image) // libraries ask this to tell images from buffers
            refuse_silently(CL_INVALID_MEM_OBJECT);
        const Image& image = *object.image;
        const bool is_3d = image.shape == abi::ImageShape::Image3d;
        const bool is_2d = image.shape == abi::ImageShape::Image2d || image.shape == abi::ImageShape::Image2dArray;
        const Answer answer{capacity, value, size_ret};
        switch (name) {
        case CL_IMAGE_FORMAT: return answer.is<cl_image_format>(image.format);
        case CL_IMAGE_ELEMENT_SIZE: return answer.is<size_t>(image.pixel_bytes);
        case CL_IMAGE_ROW_PITCH: return answer.is<size_t>(image.row_pitch);
        case CL_IMAGE_SLICE_PITCH: return answer.is<size_t>(image.has_slices() ? image.slice_pitch : 0);
        case CL_IMAGE_WIDTH: return answer.is<size_t>(image.extent[0]);
        case CL_IMAGE_HEIGHT: return answer.is<size_t>(is_2d || is_3d ? image.extent[1] : 0);
        case CL_IMAGE_DEPTH: return answer.is<size_t>(is_3d ? image.extent[2] : 0);
        case CL_IMAGE_ARRAY_SIZE: return answer.is<size_t>(image.has_slices() && !is_3d ? image.extent[2] : 0);
        case CL_IMAGE_BUFFER: return answer.is<cl_mem>(object.parent ? object.parent->handle() : nullptr);
        case CL_IMAGE_NUM_MIP_LEVELS:
        case CL_IMAGE_NUM_SAMPLES: return answer.is<cl_uint>(0);
        default: Answer::is_unknown();
        }
    });
}
