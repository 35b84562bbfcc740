#pragma once

#include "launch/file/launch_file.h"

namespace gridsan::launch {

/// A format as Swift spells Metal's: channels, bits and encoding, such as "rgba8Unorm" or "r32Float".
PixelFormat read_pixel_format(const Node& node);
/// Throws Error for one that the device lacks.
PixelFormat pixel_format_of(std::uint32_t channel_order, std::uint32_t channel_type);

} // namespace gridsan::launch
