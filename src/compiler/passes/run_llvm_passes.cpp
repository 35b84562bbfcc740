#include "compiler/passes/run_llvm_passes.h"

#include "compiler/passes/markers.h"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>

namespace gridsan::compiler {
namespace {

using namespace llvm;

/// LLVM's `indvars` turns a floating-point counter into an integer even where rounding would stall it, and so ends a
/// loop that never ends. It does not see a counter through a fence.
void hide_float_counters(Function& function) {
    const DominatorTree dominators(function);
    for (BasicBlock& block : function)
        for (PHINode& phi : block.phis())
            for (BasicBlock* from : predecessors(&block))
                if (phi.getType()->isFloatingPointTy() && dominators.dominates(&block, from))
                    phi.setIncomingValueForBlock(
                        from, IRBuilder<>(from->getTerminator())
                                  .CreateArithmeticFence(phi.getIncomingValueForBlock(from), phi.getType()));
}

void remove_fences(Function& function) {
    for (Instruction& instruction : make_early_inc_range(instructions(function))) {
        if (const auto* call = dyn_cast<IntrinsicInst>(&instruction);
            call != nullptr && call->getIntrinsicID() == Intrinsic::arithmetic_fence)
            replace_and_erase(instruction, instruction.getOperand(0));
    }
}

void each_body(Function& function, void (*visit)(Function&)) {
    if (!function.isDeclaration())
        visit(function);
}

void each_body(Module& module, void (*visit)(Function&)) {
    for (Function& function : module)
        each_body(function, visit);
}

template <class Code>
void run_pipeline(Code& code, const Module& module, StringRef pipeline, TargetMachine* machine) {
    LoopAnalysisManager loops;
    FunctionAnalysisManager functions;
    CGSCCAnalysisManager components;
    ModuleAnalysisManager modules;
    // A kernel has no C library for the optimiser to call.
    TargetLibraryInfoImpl library(Triple(module.getTargetTriple()));
    library.disableAllFunctions();
    functions.registerPass([&] { return TargetLibraryAnalysis(library); });

    PassBuilder builder(machine);
    builder.registerModuleAnalyses(modules);
    builder.registerCGSCCAnalyses(components);
    builder.registerFunctionAnalyses(functions);
    builder.registerLoopAnalyses(loops);
    builder.crossRegisterProxies(loops, functions, components, modules);
    PassManager<Code> passes;
    cantFail(builder.parsePassPipeline(passes, pipeline));
    const bool rewrites_counters = pipeline.contains("indvars") || pipeline.contains("default<");
    if (rewrites_counters)
        each_body(code, hide_float_counters);
    passes.run(code, std::get<AnalysisManager<Code>&>(std::tie(functions, modules)));
    if (rewrites_counters)
        each_body(code, remove_fences);
}

} // namespace

void run_llvm_passes(Function& function, StringRef pipeline, TargetMachine* machine) {
    run_pipeline(function, *function.getParent(), pipeline, machine);
}

void run_llvm_passes(Module& module, StringRef pipeline, TargetMachine& machine) {
    run_pipeline(module, module, pipeline, &machine);
}

} // namespace gridsan::compiler
