#pragma once

#include "abi/gpu_layout.h"
#include "abi/primitive_codes.h"
#include "abi/program_info.h"

/// A checked kernel for a GPU takes a block of bytes, the log, and then each of its source's pointer parameters.
namespace gridsan::abi {

inline constexpr unsigned first_gpu_pointer = 2;
inline constexpr std::uint64_t gpu_block_alignment = 16;

/// An image is a buffer of its pixels, and its GridsanImageField values follow that buffer's size.
inline constexpr std::uint64_t gpu_image_layout_offset = sizeof(std::uint64_t);

inline bool is_gpu_pointer(const Parameter& parameter) {
    return parameter.kind != ParameterKind::Value && parameter.kind != ParameterKind::Sampler;
}

/// A value, a sampler's flags, or a pointer's size in bytes.
inline std::uint64_t gpu_block_bytes(const Parameter& parameter) {
    switch (parameter.kind) {
    case ParameterKind::Value: return parameter.type.size;
    case ParameterKind::Image: return gpu_image_layout_offset + GRIDSAN_IMAGE_FIELD_COUNT * sizeof(std::int64_t);
    default: return sizeof(std::uint64_t);
    }
}

/// Where the block holds each parameter. The last entry is the block's size.
inline std::vector<std::uint64_t> gpu_block_offsets(const Kernel& kernel) {
    const auto aligned = [](std::uint64_t size) {
        return (size + gpu_block_alignment - 1) & ~(gpu_block_alignment - 1);
    };
    std::vector<std::uint64_t> offsets{aligned(sizeof(GridsanGpuLaunch))};
    for (const Parameter& parameter : kernel.parameters)
        offsets.push_back(offsets.back() + aligned(gpu_block_bytes(parameter)));
    return offsets;
}

} // namespace gridsan::abi
