#include "compiler/targets/vector_tier.h"

#include "compiler/passes/passes.h"
#include "compiler/passes/run_llvm_passes.h"
#include "compiler/targets/context_access.h"
#include "compiler/targets/native_code.h"
#include "compiler/vector/batch.h"

#include <llvm/IR/Module.h>
#include <llvm/IR/ProfDataUtils.h>

namespace gridsan::compiler {
namespace {

using namespace llvm;

/// Builtins guard their slow paths, such as the sine of a huge angle, with branch weights. Those stay scalar.
void keep_cold_calls(Module& module) {
    for (Function& function : module) {
        for (BasicBlock& block : function) {
            SmallVector<std::uint32_t> weights;
            if (!isa<BranchInst>(block.getTerminator()) || !extractBranchWeights(*block.getTerminator(), weights))
                continue;
            for (Instruction& instruction : *block.getTerminator()->getSuccessor(weights[0] < weights[1] ? 0 : 1)) {
                auto* call = dyn_cast<CallInst>(&instruction);
                if (call == nullptr || call->getCalledFunction()->isDeclaration() ||
                    !call->getType()->isFloatingPointTy() ||
                    any_of(call->args(), [](const Use& argument) { return !argument->getType()->isFloatingPointTy(); }))
                    continue;
                call->addFnAttr(Attribute::get(module.getContext(), kept_call_attribute));
                call->addFnAttr(Attribute::WillReturn);
                call->setDoesNotThrow();
                call->setDoesNotAccessMemory();
            }
        }
    }
}

/// Runs each batch, and requires all to end the same way.
void emit_group_entry(Function& run_batch, const Batch& batch, std::uint64_t frame_stride) {
    Function& entry = *create_cpu_function(*run_batch.getParent(), run_batch.getFunctionType(), abi::entry_symbol);
    const auto block = [&](StringRef name) { return BasicBlock::Create(entry.getContext(), name, &entry); };
    BasicBlock* start = block("start");
    BasicBlock* loop = block("loop");
    BasicBlock* agreed = block("agreed");
    BasicBlock* done = block("done");
    BasicBlock* suspect = block("suspect");
    Builder builder(start);
    const auto result = [&](abi::VectorResult value) { return builder.getInt64(static_cast<std::uint64_t>(value)); };
    builder.CreateBr(loop);

    builder.SetInsertPoint(loop);
    PHINode* index = builder.CreatePHI(builder.getInt32Ty(), 2);
    PHINode* previous = builder.CreatePHI(builder.getInt64Ty(), 2);
    Value* frame =
        builder.CreatePtrAdd(entry.getArg(1), builder.CreateMul(builder.CreateZExt(index, builder.getInt64Ty()),
                                                                builder.getInt64(frame_stride)));
    if (frame_stride != 0)
        builder.CreateStore(builder.CreateSelect(builder.CreateIsNotNull(entry.getArg(2)), builder.getInt32(0),
                                                 builder.CreateLoad(builder.getInt32Ty(), frame)),
                            frame);
    ContextAccess(builder, entry.getArg(0))
        .store(builder.CreateMul(index, builder.getInt32(batch.lanes)), offsetof(abi::VectorContext, first_item));
    Value* ending = builder.CreateCall(&run_batch, {entry.getArg(0), frame, index});
    Value* agrees = builder.CreateOr(builder.CreateIsNull(index), builder.CreateICmpEQ(ending, previous));
    builder.CreateCondBr(builder.CreateAnd(agrees, builder.CreateICmpNE(ending, builder.getInt64(batch_suspect))),
                         agreed, suspect);

    builder.SetInsertPoint(agreed);
    Value* next = builder.CreateAdd(index, builder.getInt32(1));
    builder.CreateCondBr(builder.CreateICmpULT(next, builder.getInt32(batch.count())), loop, done);
    index->addIncoming(builder.getInt32(0), start);
    index->addIncoming(next, agreed);
    previous->addIncoming(builder.getInt64(0), start);
    previous->addIncoming(ending, agreed);

    builder.SetInsertPoint(done);
    builder.CreateRet(builder.CreateSelect(builder.CreateICmpEQ(ending, builder.getInt64(batch_finished)),
                                           result(abi::VectorResult::Finished), result(abi::VectorResult::AtBarrier)));
    builder.SetInsertPoint(suspect);
    builder.CreateRet(result(abi::VectorResult::Suspect));
}

} // namespace

void build_vector_tier(Function& kernel, Tables& tables, const abi::KernelRequest& request) {
    const Batch batch = choose_batch(kernel, tables.code, request);
    Function& lane = lower_checks(kernel, tables.code, batch);
    keep_cold_calls(*lane.getParent());
    inline_calls(lane, tables);
    prepare_lane(lane);
    Function& run_batch = vectorise(lane, tables.code, batch);
    TargetMachine* machine = &host_machine(Effort::Optimised);
    run_llvm_passes(run_batch, "early-cse,instcombine<no-verify-fixpoint>,simplifycfg,adce", machine);

    const bool has_barriers = !find_markers(run_batch, {Marker::Suspend}).empty();
    tables.code.lanes = batch.lanes;
    tables.code.frame_bytes =
        split_at_suspensions(run_batch, *run_batch.getArg(batch_frame), {.recomputation_budget = 8});
    run_llvm_passes(run_batch,
                    "early-cse<memssa>,loop-mssa(licm<allowspeculation>),instcombine<no-verify-fixpoint>,simplifycfg",
                    machine);
    emit_group_entry(run_batch, batch, has_barriers ? tables.code.frame_bytes : 0);
}

} // namespace gridsan::compiler
