#pragma once

#include "compiler/passes/control_dependence.h"
#include "compiler/passes/passes.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>

namespace gridsan::compiler {

/// Everything that can change whether a loop ends. If none of it changes from one iteration to a later one, the loop
/// never will.
struct Deciders {
    llvm::SmallVector<llvm::PHINode*> variables;
    llvm::SmallVector<llvm::CallInst*> reads;
    llvm::SmallSetVector<llvm::CallInst*, 8> writes; ///< In the loop or not: other work-items run those.
    bool asks_other_lanes = false;
};

class DeciderAnalysis {
public:
    DeciderAnalysis(llvm::Function& kernel, const abi::KernelCode& code);

    [[nodiscard]] Deciders of(const llvm::Loop& loop) const;

private:
    const abi::KernelCode& code_;
    ControlDependence controlling_branches_;
    llvm::DenseMap<std::uint32_t, llvm::SmallVector<llvm::CallInst*>> writes_by_object_;
    llvm::SmallVector<llvm::CallInst*> exchanges_;
};

} // namespace gridsan::compiler
