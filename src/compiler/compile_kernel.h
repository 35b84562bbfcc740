#pragma once

#include <string>
#include <string_view>

namespace gridsan::compiler {

struct CompiledKernel {
    std::string tables;
    std::string code; ///< A shared object, or PTX.
};

/// One kernel of a unit with its checks. `request` and `tables` are encoded as abi/kernel_code.h says.
/// Throws Error, with the line, for a kernel that gridsan cannot run.
CompiledKernel compile_kernel(std::string_view unit, std::string_view request);

} // namespace gridsan::compiler
