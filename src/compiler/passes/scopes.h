#pragma once

#include <llvm/IR/Instructions.h>

/// Where private variables are alive. Once calls are inlined that is fixed for each instruction, and debug locations
/// tell it. Clang's lifetime markers would too, but they reshape the control flow that other checks describe.
namespace gridsan::compiler {

/// Whether a function's debug locations follow its blocks. Clang puts cleanups, such as destructors, and the copy of a
/// variable that is returned in place, after the block's end. Its variables then count as alive until it returns.
bool has_exact_blocks(llvm::ArrayRef<llvm::AllocaInst*> variables, const llvm::Function& function);

/// Whether the variable of a Declare or Reset marker is certainly dead at `access`.
bool is_out_of_scope(const llvm::CallInst& declaration, const llvm::Instruction& access);

} // namespace gridsan::compiler
