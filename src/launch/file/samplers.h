#pragma once

#include "launch/file/node.h"

/// A launch file's samplers as OpenCL C's CLK_* flags.
namespace gridsan::launch {

/// Clamps to the edge, takes the nearest pixel, and has normalized coordinates.
inline constexpr std::uint32_t default_sampler = 0x13;

std::uint32_t read_sampler(const Node& table);
std::string sampler_text(std::uint32_t flags);

} // namespace gridsan::launch
