#include "compiler/targets/retarget.h"

#include "compiler/library/device_library.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

namespace gridsan::compiler {
namespace {

using namespace llvm;

void erase_source_globals(Function& kernel) {
    Module& module = *kernel.getParent();
    for (GlobalValue& global : module.global_values())
        if (!isa<Function>(global))
            global.replaceAllUsesWith(PoisonValue::get(global.getType()));
    while (!module.global_empty())
        module.global_begin()->eraseFromParent();
    while (!module.alias_empty())
        module.alias_begin()->eraseFromParent();
    for (Function& function : make_early_inc_range(module)) {
        function.removeDeadConstantUsers();
        if (&function != &kernel && function.use_empty())
            function.eraseFromParent();
    }
}

void retarget_call(CallInst& call) {
    call.setCallingConv(CallingConv::C);
    // Left open, the tiers and the constant folder could round differently.
    if (call.getIntrinsicID() == Intrinsic::fmuladd)
        call.setCalledFunction(Intrinsic::getDeclaration(call.getModule(), Intrinsic::fma, call.getType()));
}

} // namespace

void retarget(Function& kernel, const TargetMachine& machine) {
    Module& module = *kernel.getParent();
    erase_source_globals(kernel);
    link_device_library(module, LinkStage::AfterChecks);
    module.setTargetTriple(machine.getTargetTriple().str());
    module.setDataLayout(machine.createDataLayout());
    for (Function& function : module) {
        function.setCallingConv(CallingConv::C);
        function.setComdat(nullptr);
        for (Instruction& instruction : instructions(function)) {
            instruction.setMetadata(LLVMContext::MD_loop, nullptr);
            if (auto* call = dyn_cast<CallInst>(&instruction))
                retarget_call(*call);
        }
    }
}

} // namespace gridsan::compiler
