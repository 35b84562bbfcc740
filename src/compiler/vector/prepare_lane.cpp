#include "compiler/passes/block_order.h"
#include "compiler/passes/loop_evolution.h"
#include "compiler/passes/passes.h"
#include "compiler/passes/run_llvm_passes.h"
#include "compiler/targets/native_code.h"
#include "compiler/vector/lane_memory.h"
#include "compiler/vector/private_layout.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LoopPeel.h>

namespace gridsan::compiler {
namespace {

using namespace llvm;

/// Checks that the optimiser has proved would still count against unrolling and if-conversion.
void drop_proved_checks(Function& lane) {
    for (CallInst* check : find_markers(lane, {Marker::Require}))
        if (const auto* condition = dyn_cast<Constant>(check->getArgOperand(0)); condition && condition->isOneValue())
            check->eraseFromParent();
}

/// LLVM's scalariser leaves casts between a vector and a scalar.
void scalarise(Function& lane) {
    for (Instruction& instruction : make_early_inc_range(instructions(lane))) {
        auto* conversion = dyn_cast<BitCastInst>(&instruction);
        if (conversion == nullptr || !(conversion->getSrcTy()->isVectorTy() || conversion->getDestTy()->isVectorTy()))
            continue;
        Builder builder(conversion);
        Type* type = conversion->getDestTy();
        replace_and_erase(
            instruction,
            join_bits(builder, split_bits(builder, conversion->getOperand(0), type->getScalarSizeInBits()), type));
    }
    run_llvm_passes(lane, "scalarizer");
}

void unify_exits(Function& lane) {
    BasicBlock* exit = BasicBlock::Create(lane.getContext(), "exit");
    for (BasicBlock& block : lane) {
        if (block.getTerminator()->getNumSuccessors() != 0)
            continue;
        Builder builder(block.getTerminator());
        require(builder, builder.getInt1(isa<ReturnInst>(block.getTerminator())));
        ReplaceInstWithInst(block.getTerminator(), BranchInst::Create(exit));
    }
    exit->insertInto(&lane);
    Builder builder(exit);
    builder.CreateRet(builder.getInt64(batch_finished));
}

void give_loops_own_latches(Function& lane) {
    DominatorTree dominators(lane);
    LoopInfo loops(dominators);
    for (Loop* loop : loops.getLoopsInPreorder())
        SplitBlockPredecessors(loop->getHeader(), loop->getLoopLatch(), ".latch", &dominators, &loops);
}

/// A loop that keeps updating one place, as in `sum[i] += x`, need check it only in its first iteration. Once that is
/// peeled off, the later ones follow it; see abi::Contest.
void peel_accumulating_loops(Function& lane) {
    constexpr std::size_t most_instructions = 300;
    run_llvm_passes(lane, "loop-simplify,lcssa");
    DominatorTree dominators(lane);
    LoopInfo loops(dominators);
    LoopEvolution evolution(lane, dominators, loops);
    for (Loop* loop : loops.getLoopsInPreorder()) {
        std::size_t size = 0;
        bool accumulates = false;
        bool has_barrier = false;
        for (const BasicBlock* block : loop->blocks()) {
            size += block->size();
            for (const Instruction& instruction : *block) {
                const auto marker = marker_of(instruction);
                has_barrier |=
                    marker == Marker::GroupBarrier || marker == Marker::LaneEpoch || marker == Marker::LaneOffer;
                accumulates |= marker == Marker::SharedStore && loop->isLoopInvariant(instruction.getOperand(1));
            }
        }
        ValueToValueMapTy copies;
        if (accumulates && !has_barrier && loop->isInnermost() && size <= most_instructions && canPeel(loop))
            peelLoop(loop, 1, &loops, &evolution.values, dominators, &evolution.assumptions, true, copies);
    }
}

} // namespace

void prepare_lane(Function& lane) {
    TargetMachine* machine = &host_machine(Effort::Optimised);
    run_llvm_passes(lane, "sroa<modify-cfg>");
    scalarise(lane);
    run_llvm_passes(lane, "early-cse,instcombine<no-verify-fixpoint>", machine);
    drop_proved_checks(lane);
    run_llvm_passes(
        lane,
        "simplifycfg,loop-mssa(loop-rotate,licm<allowspeculation>),loop(indvars,loop-deletion,loop-unroll-full),"
        "sroa<modify-cfg>,early-cse<memssa>,sccp,instcombine<no-verify-fixpoint>,correlated-propagation",
        machine);
    drop_proved_checks(lane);
    peel_accumulating_loops(lane);
    run_llvm_passes(
        lane, "simplifycfg,loop-mssa(licm<allowspeculation>),instcombine<no-verify-fixpoint>,dse,adce,simplifycfg",
        machine);
    drop_proved_checks(lane);
    scalarise(lane);
    lay_out_private_memory(lane);
    run_llvm_passes(lane, "lower-switch,dce");
    unify_exits(lane);
    normalise_loops(lane);
    give_loops_own_latches(lane);
    run_llvm_passes(lane, "lcssa");
}

} // namespace gridsan::compiler
