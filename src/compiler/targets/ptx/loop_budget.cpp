#include "compiler/targets/ptx/loop_budget.h"

#include "compiler/passes/loop_evolution.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace gridsan::compiler {
namespace {

using namespace llvm;

/// A nest of loops that is sure to end this soon pays its fuel in advance.
constexpr unsigned max_short_steps = 256;
constexpr unsigned max_unrolled_instructions = 4000;

struct GpuLoop {
    CallInst* tick;
    CallInst* yield;
    Loop* loop;
    unsigned short_steps; ///< 0 unless it is short.
    bool is_in_short_loop;
    bool waits;
    CallInst* watched = nullptr; ///< The read of one same scalar that it waits on, if there is one.
};

/// At most how many iterations a loop and those in it take; 0 unless that is sure to be few.
unsigned short_steps_of(const Loop& loop, ScalarEvolution& evolution) {
    std::uint64_t inner_steps = 0;
    for (const Loop* inner : loop) {
        const unsigned steps = short_steps_of(*inner, evolution);
        inner_steps += steps != 0 ? steps : max_short_steps + 1;
    }
    const std::uint64_t steps = evolution.getSmallConstantMaxTripCount(&loop) * std::max<std::uint64_t>(inner_steps, 1);
    return steps <= max_short_steps ? steps : 0;
}

/// Unrolled, most of a short loop's tests fold away. LLVM would count their rare paths against it.
void ask_to_unroll(Loop& loop, unsigned steps) {
    std::size_t instructions = 0;
    for (const BasicBlock* block : loop.blocks())
        instructions += block->size();
    if (instructions * steps <= max_unrolled_instructions)
        addStringMetadataToLoop(&loop, "llvm.loop.unroll.full", 1);
}

CallInst* find_watched_read(const Loop& loop, const abi::Loop& description) {
    for (BasicBlock* block : loop.blocks())
        for (Instruction& instruction : *block)
            if (auto* read = dyn_cast<CallInst>(&instruction);
                is_access(instruction) &&
                is_contained(description.deciding_reads, constant_operand(*read, place_site)) &&
                loop.isLoopInvariant(read->getArgOperand(place_object)) &&
                loop.isLoopInvariant(read->getArgOperand(place_offset)) &&
                !read->getType()->getStructElementType(checked_value)->isVectorTy())
                return read;
    return nullptr;
}

/// Keeps what a loop has last read, for its finding.
void keep_watched_value(CallInst& read, Builder& builder, const SupportCalls& support) {
    builder.SetInsertPoint(read.getNextNode());
    Value* value = builder.CreateExtractValue(&read, checked_value);
    support("gpu_watch", builder.CreateZExtOrTrunc(builder.CreateBitCast(value, poison_type(value->getType())),
                                                   builder.getInt64Ty()));
}

std::vector<GpuLoop> find_gpu_loops(Function& entry, DominatorTree& dominators, LoopInfo& loops,
                                    const abi::KernelCode& code) {
    LoopEvolution evolution(entry, dominators, loops);

    std::vector<GpuLoop> found;
    for (CallInst* yield : find_markers(entry, {Marker::Yield})) {
        Loop& loop = *loops.getLoopFor(yield->getParent());
        const abi::Loop& description = code.loops[code.suspensions[constant_operand(*yield, 0)].loops.back()];
        const auto* test = cast<BranchInst>(yield->getParent()->getSinglePredecessor()->getTerminator());
        const bool changes_nothing = description.has_exit && description.deciding_writes.empty() &&
                                     isa<Constant>(yield->getArgOperand(yield->arg_size() - 1));
        GpuLoop& added = found.emplace_back(
            GpuLoop{cast<CallInst>(test->getCondition()), yield, &loop, short_steps_of(loop, evolution.values),
                    !loop.isOutermost() && short_steps_of(*loop.getParentLoop(), evolution.values) != 0,
                    (code.may_wait && description.reads_shared_memory) || changes_nothing});
        if (added.waits)
            added.watched = find_watched_read(loop, description);
    }
    return found;
}

/// Whether the work-item must stop.
Value* emit_gpu_poll(const GpuLoop& loop, Builder& builder, const SupportCalls& support, const abi::KernelCode& code) {
    const std::vector<std::uint32_t>& nest = code.suspensions[constant_operand(*loop.yield, 0)].loops;
    Value* endless_levels = loop.yield->getArgOperand(1);
    Value* endless_loop = builder.getInt32(nest.front());
    for (const auto [depth, level] : enumerate(nest))
        endless_loop = builder.CreateSelect(builder.CreateIsNotNull(builder.CreateAnd(endless_levels, 1ULL << depth)),
                                            builder.getInt32(level), endless_loop);
    Value* must_stop =
        support("gpu_poll", {builder.getInt32(nest.front()), builder.CreateIsNotNull(endless_levels), endless_loop});
    if (!loop.waits)
        return must_stop;
    const unsigned last = loop.yield->arg_size() - 1;
    const auto watched = [&](unsigned operand, unsigned bits) {
        return loop.watched != nullptr ? loop.watched->getArgOperand(operand) : builder.getIntN(bits, 0);
    };
    return builder.CreateOr(must_stop,
                            support("gpu_wait", {builder.getInt32(nest.back()), loop.yield->getArgOperand(last - 1),
                                                 loop.yield->getArgOperand(last), watched(place_site, 32),
                                                 watched(place_object, 32), watched(place_offset, 64)}));
}

} // namespace

void lower_gpu_loops(Function& entry, Builder& builder, const SupportCalls& support, BasicBlock& end,
                     const abi::KernelCode& code) {
    DominatorTree dominators(entry);
    LoopInfo loops(dominators);
    for (const GpuLoop& loop : find_gpu_loops(entry, dominators, loops, code)) {
        if (loop.short_steps != 0)
            ask_to_unroll(*loop.loop, loop.short_steps);
        if (loop.short_steps != 0 && !loop.is_in_short_loop && !loop.loop->isOutermost()) {
            builder.SetInsertPoint(loop.loop->getLoopPreheader()->getTerminator());
            support("gpu_spend", builder.getInt32(loop.short_steps));
        }
        if (loop.watched != nullptr)
            keep_watched_value(*loop.watched, builder, support);
        builder.SetInsertPoint(loop.tick);
        replace_and_erase(*loop.tick, loop.short_steps != 0 ? builder.getFalse()
                                                            : builder.CreateOr(support("gpu_tick"), loop.waits));
        Instruction* onward = loop.yield->getParent()->getTerminator();
        builder.SetInsertPoint(onward);
        builder.CreateCondBr(emit_gpu_poll(loop, builder, support, code), &end, onward->getSuccessor(0));
        onward->eraseFromParent();
        loop.yield->eraseFromParent();
    }
}

} // namespace gridsan::compiler
