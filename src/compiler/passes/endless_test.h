#pragma once

#include <llvm/Analysis/LoopInfo.h>

namespace gridsan::compiler {

/// Hoists the value out of the loop if it can.
bool is_invariant(llvm::Loop& loop, llvm::Value* value);

/// Emits, in the preheader, a test that is true if arithmetic rules out every exit of the loop.
llvm::Value* emit_endless_test(llvm::Loop& loop);

} // namespace gridsan::compiler
