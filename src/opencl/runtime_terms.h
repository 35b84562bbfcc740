#pragma once

#include "abi/program_info.h"
#include "abi/sampler_modes.h"
#include "opencl/cl.h"

/// OpenCL's host-side constants as the runtime takes them.
namespace gridsan::opencl {

inline abi::Access kernel_access(cl_mem_flags flags) {
    if ((flags & CL_MEM_READ_ONLY) != 0)
        return abi::Access::ReadOnly;
    return (flags & CL_MEM_WRITE_ONLY) != 0 ? abi::Access::WriteOnly : abi::Access::ReadWrite;
}

/// The CLK_* flags of OpenCL C.
inline std::uint32_t sampler_flags(cl_bool normalized, cl_addressing_mode addressing, cl_filter_mode filter) {
    return abi::SamplerModes{normalized != CL_FALSE, addressing - CL_ADDRESS_NONE, filter != CL_FILTER_NEAREST}.flags();
}

} // namespace gridsan::opencl
