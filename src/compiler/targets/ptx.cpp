#include "compiler/targets/ptx.h"

#include "abi/primitive_codes.h"
#include "compiler/passes/check_pipeline.h"
#include "compiler/passes/run_llvm_passes.h"
#include "compiler/targets/ptx/coverage.h"
#include "compiler/targets/ptx/lowering.h"
#include "compiler/targets/retarget.h"
#include "support/error.h"
#include "support/installation.h"

#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

namespace gridsan::compiler {
namespace {

using namespace llvm;

/// Volta is the first to let the lanes of a warp wait for each other. The driver compiles on for the actual chip.
TargetMachine& ptx_machine() {
    static TargetMachine* const machine = [] {
        LLVMInitializeNVPTXTargetInfo();
        LLVMInitializeNVPTXTarget();
        LLVMInitializeNVPTXTargetMC();
        LLVMInitializeNVPTXAsmPrinter();
        const std::string triple = "nvptx64-nvidia-nvcl";
        std::string error;
        TargetOptions options;
        options.AllowFPOpFusion = FPOpFusion::Fast;
        return TargetRegistry::lookupTarget(triple, error)
            ->createTargetMachine(triple, "sm_70", "+ptx63", options, std::nullopt);
    }();
    return *machine;
}

void link_ptx_support(Module& module) {
    SMDiagnostic problem;
    auto support = parseIRFile((private_directory() / "ptx-support.bc").string(), problem, module.getContext());
    if (!support || Linker::linkModules(module, std::move(support)))
        throw gridsan::Error("this installation's ptx-support.bc is unusable: " + problem.getMessage().str());
}

/// Known local ids prove most accesses to local arrays safe. The driver also keeps to the registers that a group may
/// have.
void fix_local_size(Function& entry, const std::array<std::uint32_t, 3>& size) {
    Module& module = *entry.getParent();
    Builder builder(module.getContext());
    const auto annotate = [&](const std::string& name, std::uint32_t value) {
        module.getOrInsertNamedMetadata("nvvm.annotations")
            ->addOperand(MDNode::get(module.getContext(),
                                     {ValueAsMetadata::get(&entry), MDString::get(module.getContext(), name),
                                      ConstantAsMetadata::get(builder.getInt32(value))}));
    };
    annotate("kernel", 1);
    for (const auto [axis, extent] : zip(StringRef("xyz"), size)) {
        annotate(std::string("maxntid") + axis, extent);
        for (User* read :
             make_early_inc_range(module.getFunction(std::string("llvm.nvvm.read.ptx.sreg.ntid.") + axis)->users()))
            replace_and_erase(*cast<CallInst>(read), builder.getInt32(extent));
        for (User* read : module.getFunction(std::string("llvm.nvvm.read.ptx.sreg.tid.") + axis)->users())
            cast<CallInst>(read)->setMetadata(
                LLVMContext::MD_range, MDBuilder(module.getContext()).createRange(APInt(32, 0), APInt(32, extent)));
    }
}

/// The same for the markers, so that the lowering can tell which loops are short.
void fix_local_queries(Function& kernel, const std::array<std::uint32_t, 3>& size) {
    for (CallInst* query : find_markers(kernel, {Marker::Query})) {
        const auto* axis = dyn_cast<ConstantInt>(query->getArgOperand(1));
        if (axis == nullptr || axis->uge(size.size()))
            continue;
        const APInt extent(64, size[axis->getZExtValue()]);
        if (constant_operand(*query, 0) == GRIDSAN_LOCAL_SIZE)
            replace_and_erase(*query, ConstantInt::get(query->getType(), extent));
        else if (constant_operand(*query, 0) == GRIDSAN_LOCAL_ID)
            query->addRangeRetAttr({APInt(64, 0), extent});
    }
}

void inline_into(Function& entry) {
    for (GlobalObject& global : entry.getParent()->global_objects())
        if (&global != &entry && !global.isDeclaration())
            global.setLinkage(GlobalValue::InternalLinkage);
    for (Function& function : *entry.getParent()) {
        function.removeFnAttr("target-cpu");
        function.removeFnAttr("target-features");
        if (&function != &entry && !function.isDeclaration() && !function.hasFnAttribute(Attribute::NoInline))
            function.addFnAttr(Attribute::AlwaysInline);
    }
}

/// The builtins' tables are in OpenCL's constant address space, whose number PTX lacks. An address space is part of
/// every pointer's type, and only as text can all of those be changed at once.
std::unique_ptr<Module> with_tables_in_global_memory(const Module& module) {
    std::string text;
    raw_string_ostream(text) << module;
    constexpr StringRef constant_space = "addrspace(2)";
    for (std::size_t at = 0; (at = text.find(constant_space, at)) != std::string::npos;)
        text.replace(at, constant_space.size(), "addrspace(1)");
    SMDiagnostic problem;
    module.getContext().setDiscardValueNames(false);
    auto parsed = parseAssemblyString(text, problem, module.getContext());
    if (!parsed)
        throw gridsan::Error("internal error: gridsan made invalid code for this kernel: " +
                             problem.getMessage().str());
    return parsed;
}

std::string emit_ptx(Module& module) {
    SmallString<0> text;
    {
        raw_svector_ostream stream(text);
        legacy::PassManager passes;
        ptx_machine().addPassesToEmitFile(passes, stream, nullptr, CodeGenFileType::AssemblyFile);
        passes.run(module);
    }
    return text.str().str();
}

} // namespace

std::string compile_to_ptx(Unit& unit, const abi::KernelRequest& request, Tables& tables) {
    const abi::Kernel& info = unit.info.kernels.at(request.kernel);
    Function& kernel = add_place_checks(unit, info, tables, abi::Tier::Ptx);
    require_gpu_coverage(kernel, info, tables.code);
    StripDebugInfo(*unit.module);
    retarget(kernel, ptx_machine());
    link_ptx_support(*unit.module);
    fix_local_queries(kernel, request.local_size);
    Function& entry = lower_for_gpu(kernel, info, tables.code);
    fix_local_size(entry, request.local_size);
    inline_into(entry);
    const auto module = with_tables_in_global_memory(*unit.module);
    run_llvm_passes(*module, "default<O3>", ptx_machine());
    return emit_ptx(*module);
}

} // namespace gridsan::compiler
