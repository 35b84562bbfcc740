#include "launch/file/pixel_formats.h"

#include "abi/image_formats.h"
#include "support/error.h"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

namespace gridsan::launch {
namespace {

struct ChannelEncoding {
    const char* name;
    cl_channel_type type;
    abi::Scalar scalar;
};

constexpr ChannelEncoding channel_encodings[] = {
    {"8Unorm", CL_UNORM_INT8, abi::Scalar::UChar},      {"8Snorm", CL_SNORM_INT8, abi::Scalar::Char},
    {"8Uint", CL_UNSIGNED_INT8, abi::Scalar::UChar},    {"8Sint", CL_SIGNED_INT8, abi::Scalar::Char},
    {"16Unorm", CL_UNORM_INT16, abi::Scalar::UShort},   {"16Snorm", CL_SNORM_INT16, abi::Scalar::Short},
    {"16Uint", CL_UNSIGNED_INT16, abi::Scalar::UShort}, {"16Sint", CL_SIGNED_INT16, abi::Scalar::Short},
    {"16Float", CL_HALF_FLOAT, abi::Scalar::Half},      {"32Uint", CL_UNSIGNED_INT32, abi::Scalar::UInt},
    {"32Sint", CL_SIGNED_INT32, abi::Scalar::Int},      {"32Float", CL_FLOAT, abi::Scalar::Float},
};

/// Every format of the device.
std::vector<PixelFormat> all_pixel_formats() {
    std::vector<PixelFormat> formats;
    for (const abi::ChannelOrder& order : abi::channel_orders) {
        for (const ChannelEncoding& encoding : channel_encodings) {
            if (abi::pixel_bytes(order.code, encoding.type) == 0)
                continue;
            const bool is_srgb = order.name.starts_with('s');
            formats.push_back({std::string(order.name.substr(is_srgb)) + encoding.name + (is_srgb ? "_srgb" : ""),
                               order.code, encoding.type, order.channels, encoding.scalar});
        }
    }
    return formats;
}

} // namespace

PixelFormat read_pixel_format(const Node& node) {
    const std::vector<PixelFormat> formats = all_pixel_formats();
    std::vector<std::string> names(formats.size());
    std::ranges::transform(formats, names.begin(), &PixelFormat::name);
    return formats[node.choice(names)];
}

PixelFormat pixel_format_of(std::uint32_t channel_order, std::uint32_t channel_type) {
    for (PixelFormat& format : all_pixel_formats())
        if (format.channel_order == channel_order && format.channel_type == channel_type)
            return std::move(format);
    throw Error("gridsan's device lacks the format of one of its images");
}

} // namespace gridsan::launch
