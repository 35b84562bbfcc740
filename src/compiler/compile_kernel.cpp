#include "compiler/compile_kernel.h"

#include "abi/encoding.h"
#include "compiler/formulas/extract_formulas.h"
#include "compiler/passes/check_pipeline.h"
#include "compiler/passes/run_llvm_passes.h"
#include "compiler/targets/debug_tier.h"
#include "compiler/targets/exact_tier.h"
#include "compiler/targets/native_code.h"
#include "compiler/targets/ptx.h"
#include "compiler/targets/retarget.h"
#include "compiler/targets/vector_tier.h"
#include "compiler/vector/batch.h"
#include "support/error.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Verifier.h>

namespace gridsan::compiler {
namespace {

void verify(const llvm::Module& module) {
    std::string problems;
    llvm::raw_string_ostream stream(problems);
    if (llvm::verifyModule(module, &stream))
        throw Error("internal error: gridsan made invalid code for this kernel: " + problems);
}

} // namespace

CompiledKernel compile_kernel(std::string_view unit_bytes, std::string_view request_bytes) {
    const auto request = abi::decode<abi::KernelRequest>(request_bytes);
    llvm::LLVMContext context;
    Unit unit = deserialize_unit(unit_bytes, context);
    Tables tables(unit.index);
    if (request.tier == abi::Tier::Ptx)
        return {"", compile_to_ptx(unit, request, tables)};
    const bool is_vector = request.tier == abi::Tier::Vector;
    const Effort effort = is_vector || request.tier == abi::Tier::ExactOptimised ? Effort::Optimised : Effort::Quick;

    llvm::Function& kernel = add_checks(unit, unit.info.kernels.at(request.kernel), tables, request.tier);
    if (request.tier == abi::Tier::Formulas)
        return {abi::encode(extract_formulas(kernel, tables)), ""};
    if (request.tier != abi::Tier::Debug)
        llvm::StripDebugInfo(*unit.module);
    retarget(kernel, host_machine(effort));
    if (request.tier == abi::Tier::Debug) {
        build_debug_tier(kernel, tables, request);
    } else if (is_vector) {
        try {
            build_vector_tier(kernel, tables, request);
        } catch (const NotVectorisable&) { // the exact tier has the same checks
            return {abi::encode(tables.code), ""};
        }
    } else if (llvm::Function& entry = build_exact_tier(kernel, tables); effort == Effort::Optimised) {
        run_llvm_passes(entry, "early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,dse,adce",
                        &host_machine(effort));
    }
    verify(*unit.module);
    return {abi::encode(tables.code), emit_shared_object(*unit.module, effort)};
}

} // namespace gridsan::compiler
