#include "compiler/passes/endless_test.h"

#include "compiler/passes/markers.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/PatternMatch.h>

namespace gridsan::compiler {
namespace {

using namespace llvm;
using namespace llvm::PatternMatch;

/// True if `counter`, moving in even steps, passes over `bound` for ever.
Value* emit_never_equal(Loop& loop, Builder& builder, Value* counter, Value* bound) {
    auto* phi = dyn_cast<PHINode>(counter);
    BinaryOperator* update = nullptr;
    Value* start = nullptr;
    Value* step = nullptr;
    if (phi == nullptr || phi->getParent() != loop.getHeader() || !matchSimpleRecurrence(phi, update, start, step) ||
        (update->getOpcode() != Instruction::Add && !match(update, m_Sub(m_Specific(phi), m_Value()))) ||
        !is_invariant(loop, step) || !loop.isLoopInvariant(start))
        return builder.getFalse();
    Value* fixed_bits =
        builder.CreateAnd(builder.CreateNot(step), builder.CreateSub(step, ConstantInt::get(step->getType(), 1)));
    return builder.CreateIsNotNull(builder.CreateAnd(builder.CreateSub(bound, start), fixed_bits));
}

Value* emit_never_taken(Loop& loop, Builder& builder, Instruction& exit) {
    auto* branch = dyn_cast<BranchInst>(&exit);
    auto* test = branch != nullptr ? dyn_cast<ICmpInst>(branch->getCondition()) : nullptr;
    if (test == nullptr)
        return builder.getFalse();
    auto stays = loop.contains(branch->getSuccessor(0)) ? test->getPredicate() : test->getInversePredicate();
    Value* counter = test->getOperand(0);
    Value* bound = test->getOperand(1);
    if (!is_invariant(loop, bound)) {
        std::swap(counter, bound);
        stays = ICmpInst::getSwappedPredicate(stays);
    }
    if (!is_invariant(loop, bound))
        return builder.getFalse();
    const unsigned bits = bound->getType()->getIntegerBitWidth();
    switch (stays) {
    case ICmpInst::ICMP_UGE: return builder.CreateIsNull(bound);
    case ICmpInst::ICMP_ULE: return builder.CreateICmpEQ(bound, builder.getInt(APInt::getMaxValue(bits)));
    case ICmpInst::ICMP_SLE: return builder.CreateICmpEQ(bound, builder.getInt(APInt::getSignedMaxValue(bits)));
    case ICmpInst::ICMP_UGT:
        return match(bound, m_Zero()) ? emit_never_equal(loop, builder, counter, bound) : builder.getFalse();
    case ICmpInst::ICMP_NE: return emit_never_equal(loop, builder, counter, bound);
    default: return builder.getFalse();
    }
}

} // namespace

bool is_invariant(Loop& loop, Value* value) {
    bool hoisted = false;
    return loop.makeLoopInvariant(value, hoisted);
}

Value* emit_endless_test(Loop& loop) {
    Builder builder(loop.getLoopPreheader()->getTerminator());
    Value* is_endless = builder.getTrue();
    for (BasicBlock* block : loop.blocks()) {
        if (!loop.isLoopExiting(block))
            continue;
        is_endless = builder.CreateAnd(emit_never_taken(loop, builder, *block->getTerminator()), is_endless);
        if (match(is_endless, m_Zero()))
            break;
    }
    return is_endless;
}

} // namespace gridsan::compiler
