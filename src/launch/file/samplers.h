#pragma once

#include "abi/sampler_modes.h"
#include "launch/file/node.h"

/// A launch file's samplers as OpenCL C's CLK_* flags.
namespace gridsan::launch {

std::uint32_t read_sampler(const Node& table);
std::string sampler_text(const abi::SamplerModes& modes);

} // namespace gridsan::launch
