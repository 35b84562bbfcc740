#include "compiler/vector/strides.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

namespace gridsan::compiler {
namespace {

using namespace llvm;

/// Larger strides are no use to an access, and could overflow.
constexpr std::int64_t largest_stride = 1 << 8;

} // namespace

Strides::Strides(Function& lane, Lanes& lanes) : lanes_(lanes) {
    SmallVector<const Value*> pending;
    for (const CallInst* access : find_markers(lane, {Marker::SharedLoad, Marker::SharedStore}))
        pending.push_back(access->getArgOperand(1));
    while (!pending.empty()) {
        const Value* value = pending.pop_back_val();
        if (lanes.varies(value) && value->getType()->isIntegerTy() && !value->getType()->isIntegerTy(1) &&
            wanted_.insert(value).second && !marker_of(*value))
            append_range(pending, cast<Instruction>(value)->operand_values());
    }
}

std::optional<Stride> Strides::of(Value* value) const {
    if (!lanes_.varies(value))
        return Stride{0, lanes_.of(value), lanes_.builder.getTrue()};
    const auto known = strides_.find(value);
    return known != strides_.end() ? std::optional(known->second) : std::nullopt;
}

std::optional<Stride> Strides::extend(CastInst& conversion, const Stride& narrow) {
    Builder& builder = lanes_.builder;
    Type* type = conversion.getSrcTy();
    const unsigned bits = type->getIntegerBitWidth();
    if (bits < 16)
        return std::nullopt;
    // The lanes span less than a quarter of the range, so none wraps if one end lies in the right half.
    const std::int64_t shift = isa<SExtInst>(conversion)
                                   ? std::int64_t{1} << (bits - 2)
                                   : std::min<std::int64_t>(narrow.stride * (lanes_.count() - 1), 0);
    Value* is_far_from_wrap = builder.CreateIsNotNeg(builder.CreateAdd(narrow.base, ConstantInt::get(type, shift)));
    return Stride{narrow.stride, builder.CreateCast(conversion.getOpcode(), narrow.base, conversion.getType()),
                  builder.CreateAnd(is_far_from_wrap, narrow.holds)};
}

std::optional<Stride> Strides::derive(Instruction& instruction) {
    Builder& builder = lanes_.builder;
    if (marker_of(instruction) == Marker::Lane)
        return Stride{1, builder.getInt32(0), builder.getTrue()};
    const auto left = isa<CastInst, BinaryOperator>(instruction) ? of(instruction.getOperand(0)) : std::nullopt;
    if (!left)
        return std::nullopt;
    if (isa<TruncInst>(instruction))
        return Stride{left->stride, builder.CreateTrunc(left->base, instruction.getType()), left->holds};
    if (isa<ZExtInst, SExtInst>(instruction))
        return extend(cast<CastInst>(instruction), *left);
    const auto right = isa<BinaryOperator>(instruction) ? of(instruction.getOperand(1)) : std::nullopt;
    if (!right)
        return std::nullopt;

    const auto* factor = dyn_cast<ConstantInt>(instruction.getOperand(1));
    const bool is_small_factor = factor != nullptr && factor->getValue().isSignedIntN(16);
    const auto combine = [&](Instruction::BinaryOps opcode, std::int64_t stride) {
        return Stride{stride, builder.CreateBinOp(opcode, left->base, right->base),
                      builder.CreateAnd(left->holds, right->holds)};
    };
    const auto* disjoint = dyn_cast<PossiblyDisjointInst>(&instruction);
    if (instruction.getOpcode() == Instruction::Add || (disjoint != nullptr && disjoint->isDisjoint()))
        return combine(Instruction::Add, left->stride + right->stride);
    if (instruction.getOpcode() == Instruction::Sub)
        return combine(Instruction::Sub, left->stride - right->stride);
    if (instruction.getOpcode() == Instruction::Xor && factor != nullptr && factor->isMinusOne())
        return combine(Instruction::Xor, -left->stride);
    if (instruction.getOpcode() == Instruction::Mul && (is_small_factor || (left->stride == 0 && right->stride == 0)))
        return combine(Instruction::Mul, is_small_factor ? left->stride * factor->getSExtValue() : 0);
    if (instruction.getOpcode() == Instruction::Shl && factor != nullptr && factor->getValue().ule(32))
        return combine(Instruction::Shl, left->stride * (std::int64_t{1} << factor->getZExtValue()));
    return std::nullopt;
}

/// What neighbouring lanes most likely differ by, as long as they do not straddle an edge.
std::optional<std::int64_t> Strides::guess(Instruction& instruction) const {
    const bool is_phi = isa<PHINode>(instruction);
    if (!isa<PHINode, SelectInst, BinaryOperator, FreezeInst, MinMaxIntrinsic, ZExtInst, SExtInst>(instruction))
        return std::nullopt;
    std::int64_t stride = 0;
    for (Value* operand : drop_begin(instruction.operand_values(), isa<SelectInst>(instruction) ? 1 : 0)) {
        // What comes round a loop has not been emitted yet.
        if (is_phi && lanes_.varies(operand) && lanes_.of(operand) == operand)
            continue;
        const auto known = of(operand);
        if (!known)
            return std::nullopt;
        stride = stride != 0 ? stride : known->stride;
    }
    const auto* constant =
        isa<BinaryOperator>(instruction) ? dyn_cast<ConstantInt>(instruction.getOperand(1)) : nullptr;
    switch (instruction.getOpcode()) {
    case Instruction::Mul:
    case Instruction::Shl: return std::nullopt;
    case Instruction::LShr:
    case Instruction::AShr:
        return constant != nullptr ? stride / (std::int64_t{1} << constant->getLimitedValue(62)) : 0;
    case Instruction::UDiv:
    case Instruction::SDiv: return constant != nullptr && !constant->isZero() ? stride / constant->getSExtValue() : 0;
    case Instruction::And: return constant != nullptr && (constant->getSExtValue() & stride) == 0 ? 0 : stride;
    default: return stride;
    }
}

void Strides::follow(Instruction& instruction) {
    if (!wanted_.contains(&instruction) || instruction.getType()->getIntegerBitWidth() > 64)
        return;
    std::optional<Stride> stride = derive(instruction);
    if (const auto guessed = stride ? std::nullopt : guess(instruction)) {
        Builder& builder = lanes_.builder;
        Value* values = builder.CreateFreeze(lanes_.of(&instruction));
        Value* base = builder.CreateExtractElement(values, std::uint64_t{0});
        Value* expected = builder.CreateAdd(lanes_.splat(base), lanes_.steps(base->getType(), *guessed));
        stride = {*guessed, base, lanes_.all_active(builder.CreateICmpEQ(values, expected))};
    }
    // A value shifted up by 32 is on its way to being sign-extended.
    if (stride && (std::abs(stride->stride) <= largest_stride ||
                   (instruction.getOpcode() == Instruction::Shl && std::abs(stride->stride >> 32) <= largest_stride &&
                    all_of(instruction.users(), [](const User* user) { return isa<AShrOperator>(user); }))))
        strides_[&instruction] = *stride;
}

} // namespace gridsan::compiler
