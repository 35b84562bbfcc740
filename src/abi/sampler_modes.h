#pragma once

#include <cstdint>

namespace gridsan::abi {

/// A sampler's modes, to and from the CLK_* flags of OpenCL C, which is how kernels of both languages take them.
struct SamplerModes {
    bool is_normalized = true;
    /// None, clamp to the edge, clamp to zero, repeat or mirrored repeat, counting from 0.
    std::uint32_t addressing = 1;
    bool is_linear = false;

    [[nodiscard]] constexpr std::uint32_t flags() const {
        return (is_normalized ? normalized_flag : 0) | addressing << 1 | (is_linear ? linear_flag : nearest_flag);
    }
    static constexpr SamplerModes from_flags(std::uint32_t flags) {
        return {(flags & normalized_flag) != 0, (flags & address_flags) >> 1, (flags & nearest_flag) == 0};
    }

private:
    static constexpr std::uint32_t normalized_flag = 1;
    static constexpr std::uint32_t address_flags = 0xe;
    static constexpr std::uint32_t nearest_flag = 0x10;
    static constexpr std::uint32_t linear_flag = 0x20;
};

} // namespace gridsan::abi
