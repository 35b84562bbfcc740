#pragma once

#include <cstdint>

namespace gridsan::abi {

inline constexpr std::uint32_t max_group_size = 1024;
inline constexpr std::uint32_t sub_group_size = 32;
inline constexpr std::uint64_t max_local_bytes = 64ULL << 10;
inline constexpr std::uint64_t max_private_bytes = 1ULL << 20; ///< For one work-item.
inline constexpr std::uint64_t max_allocation_bytes = 1ULL << 38;
inline constexpr std::uint32_t buffer_alignment = 128;
inline constexpr std::uint64_t max_image_2d_side = 16384; ///< Also of a 1D image.
inline constexpr std::uint64_t max_image_buffer_pixels = 1 << 27;
inline constexpr std::uint64_t max_image_3d_side = 2048;
inline constexpr std::uint64_t max_image_layers = 2048;

} // namespace gridsan::abi
