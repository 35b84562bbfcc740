#pragma once

#include "compiler/passes/tables.h"

namespace gridsan::compiler {

/// The exact tier with debug information. The source's variables are mirrored in the work-item's frame, where a
/// debugger finds them whatever the checks have made of them, and pointers there are ones that it can follow.
void build_debug_tier(llvm::Function& kernel, Tables& tables, const abi::KernelRequest& request);

} // namespace gridsan::compiler
