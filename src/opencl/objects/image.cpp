#include "opencl/objects/image.h"

#include "abi/device_limits.h"
#include "opencl/objects/device.h"
#include "opencl/objects/pixel.h"
#include "opencl/refusal.h"

namespace gridsan::opencl {
namespace {

using abi::ImageShape;

struct ExtentAndLimit {
    Triple extent;
    Triple limit;
};

ExtentAndLimit extent_and_limit(ImageShape shape, const cl_image_desc& description) {
    const std::size_t width = description.image_width;
    const std::size_t height = description.image_height;
    const std::size_t layers = description.image_array_size;
    switch (shape) {
    case ImageShape::Image1d: return {{width, 1, 1}, {abi::max_image_2d_side, 1, 1}};
    case ImageShape::Image1dBuffer: return {{width, 1, 1}, {abi::max_image_buffer_pixels, 1, 1}};
    case ImageShape::Image1dArray: return {{width, 1, layers}, {abi::max_image_2d_side, 1, abi::max_image_layers}};
    case ImageShape::Image2d: return {{width, height, 1}, {abi::max_image_2d_side, abi::max_image_2d_side, 1}};
    case ImageShape::Image2dArray:
        return {{width, height, layers}, {abi::max_image_2d_side, abi::max_image_2d_side, abi::max_image_layers}};
    case ImageShape::Image3d: break;
    }
    return {{width, height, description.image_depth},
            {abi::max_image_3d_side, abi::max_image_3d_side, abi::max_image_3d_side}};
}

} // namespace

std::optional<ImageShape> image_shape(cl_mem_object_type type) {
    switch (type) {
    case CL_MEM_OBJECT_IMAGE1D: return ImageShape::Image1d;
    case CL_MEM_OBJECT_IMAGE1D_BUFFER: return ImageShape::Image1dBuffer;
    case CL_MEM_OBJECT_IMAGE1D_ARRAY: return ImageShape::Image1dArray;
    case CL_MEM_OBJECT_IMAGE2D: return ImageShape::Image2d;
    case CL_MEM_OBJECT_IMAGE2D_ARRAY: return ImageShape::Image2dArray;
    case CL_MEM_OBJECT_IMAGE3D: return ImageShape::Image3d;
    default: return std::nullopt;
    }
}

Image::Image(const cl_image_format* given_format, const cl_image_desc* description) {
    require(given_format, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "`image_format` is null");
    require(description, CL_INVALID_IMAGE_DESCRIPTOR, "`image_desc` is null");
    format = *given_format;
    pixel_bytes = supported_pixel_bytes(format);
    type = description->image_type;
    require(image_shape(type).has_value(), CL_INVALID_IMAGE_DESCRIPTOR, "{:#x} is no image type", type);
    shape = *image_shape(type);
    require(description->num_mip_levels == 0 && description->num_samples == 0, CL_INVALID_IMAGE_DESCRIPTOR,
            "`num_mip_levels` and `num_samples` must be 0");

    const auto [wanted, limit] = extent_and_limit(shape, *description);
    extent = wanted;
    const std::array names = {"width", "height", shape == ImageShape::Image3d ? "depth" : "array size"};
    for (std::size_t axis = 0; axis < extent.size(); ++axis)
        require(extent[axis] >= 1 && extent[axis] <= limit[axis], CL_INVALID_IMAGE_SIZE,
                "the image's {} is {}, but must be from 1 to {}", names[axis], extent[axis], limit[axis]);
    set_pitches(description->image_row_pitch, has_slices() ? description->image_slice_pitch : 0);
}

void Image::set_pitches(std::size_t row, std::size_t slice) {
    const std::size_t row_bytes = extent[0] * pixel_bytes;
    row_pitch = row != 0 ? row : row_bytes;
    require(row_pitch >= row_bytes && row_pitch % pixel_bytes == 0 && row_pitch <= limits::allocation_bytes(),
            CL_INVALID_IMAGE_DESCRIPTOR, "a row pitch of {} bytes does not suit rows of {} pixels of {} bytes",
            row_pitch, extent[0], pixel_bytes);
    slice_pitch = slice != 0 ? slice : row_pitch * extent[1];
    require(slice_pitch >= row_pitch * extent[1] && slice <= limits::allocation_bytes(), CL_INVALID_IMAGE_DESCRIPTOR,
            "a slice pitch of {} bytes does not suit {} rows of {} bytes", slice_pitch, extent[1], row_pitch);
}

bool Image::has_slices() const {
    return shape == ImageShape::Image3d || shape == ImageShape::Image2dArray || shape == ImageShape::Image1dArray;
}

Region Image::whole() const {
    return {0, {extent[0] * pixel_bytes, extent[1], extent[2]}, row_pitch, slice_pitch};
}

Region Image::part(const std::size_t* origin, const std::size_t* pixels) const {
    require(origin && pixels, CL_INVALID_VALUE, "the origin or the region is null");
    // The API numbers the layers of a 1D array with its second coordinate.
    const Triple axes = shape == ImageShape::Image1dArray ? Triple{0, 2, 1} : Triple{0, 1, 2};
    Triple start{};
    Triple size{};
    for (std::size_t given = 0; given < axes.size(); ++given) {
        const std::size_t axis = axes[given];
        require(origin[given] <= extent[axis] && pixels[given] <= extent[axis] - origin[given], CL_INVALID_VALUE,
                "origin[{0}] is {1} and region[{0}] is {2}, but the image's extent there is {3}", given, origin[given],
                pixels[given], extent[axis]);
        start[axis] = origin[given];
        size[axis] = pixels[given];
    }
    start[0] *= pixel_bytes;
    size[0] *= pixel_bytes;
    return Region::box(start, size, row_pitch, slice_pitch);
}

} // namespace gridsan::opencl
