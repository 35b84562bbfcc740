#pragma once

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>

namespace gridsan::compiler {

/// LLVM's analysis of how values change in loops, with what it depends on.
struct LoopEvolution {
    LoopEvolution(llvm::Function& function, llvm::DominatorTree& dominators, llvm::LoopInfo& loops)
        : assumptions(function), values(function, library, assumptions, dominators, loops) {}

    const llvm::TargetLibraryInfoImpl no_library;
    llvm::TargetLibraryInfo library{no_library};
    llvm::AssumptionCache assumptions;
    llvm::ScalarEvolution values;
};

} // namespace gridsan::compiler
