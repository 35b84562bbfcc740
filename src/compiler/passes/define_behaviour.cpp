#include "compiler/passes/passes.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Local.h>

namespace gridsan::compiler {
namespace {

using namespace llvm;

void zero_undefined_operands(Instruction& instruction) {
    for (Use& operand : instruction.operands()) {
        auto* constant = dyn_cast<Constant>(operand);
        if (constant != nullptr && (isa<UndefValue>(constant) || constant->containsUndefOrPoisonElement()))
            operand = isa<UndefValue>(constant)
                          ? Constant::getNullValue(constant->getType())
                          : Constant::replaceUndefsWith(constant,
                                                        Constant::getNullValue(constant->getType()->getScalarType()));
    }
}

void wrap_operand(Instruction& instruction, unsigned operand, std::uint64_t limit) {
    Value* value = instruction.getOperand(operand);
    instruction.setOperand(operand, Builder(&instruction).CreateURem(value, ConstantInt::get(value->getType(), limit)));
}

/// As GPUs do: saturate to at least 32 bits, then cut.
void saturate_conversion(Instruction& conversion) {
    Builder builder(&conversion);
    Type* type = conversion.getType();
    Type* wide = type->getWithNewBitWidth(std::max(32U, type->getScalarSizeInBits()));
    const bool is_signed = isa<FPToSIInst>(conversion) || wide != type;
    Value* source = conversion.getOperand(0);
    Value* saturated = builder.CreateIntrinsic(is_signed ? Intrinsic::fptosi_sat : Intrinsic::fptoui_sat,
                                               {wide, source->getType()}, {source});
    replace_and_erase(conversion, builder.CreateTrunc(saturated, type));
}

void define_intrinsic(IntrinsicInst& call) {
    switch (call.getIntrinsicID()) {
    case Intrinsic::ctlz:
    case Intrinsic::cttz:
    case Intrinsic::abs: call.setArgOperand(1, ConstantInt::getFalse(call.getContext())); break;
    case Intrinsic::expect:
    case Intrinsic::annotation:
    case Intrinsic::ptr_annotation: replace_and_erase(call, call.getArgOperand(0)); break;
    case Intrinsic::assume:
    case Intrinsic::trap:
    case Intrinsic::prefetch:
    case Intrinsic::var_annotation:
    case Intrinsic::invariant_start:
    case Intrinsic::experimental_noalias_scope_decl: replace_and_erase(call, nullptr); break;
    default: break;
    }
}

void end_work_item(UnreachableInst& end, Tables& tables) {
    Builder builder(&end);
    call_marker(builder, Marker::Use,
                {builder.getInt32(tables.site(end, abi::SiteKind::MissingReturn)), builder.getInt32(~0U)});
    builder.CreateRetVoid();
    end.eraseFromParent();
}

} // namespace

void define_arithmetic(Function& function) {
    for (Instruction& instruction : make_early_inc_range(instructions(function))) {
        instruction.dropPoisonGeneratingAnnotations();
        // Clang has already folded such faults where all operands were constants.
        for (Use& operand : instruction.operands())
            if (isa<PoisonValue>(operand) &&
                (operand->getType()->isIntegerTy() || operand->getType()->isFloatingPointTy()))
                operand = Constant::getNullValue(operand->getType());
        if (instruction.isShift())
            wrap_operand(instruction, 1, instruction.getType()->getScalarSizeInBits());
        else if (isa<FPToSIInst, FPToUIInst>(instruction))
            saturate_conversion(instruction);
    }
}

void define_behaviour(Function& kernel, Tables& tables) {
    for (Instruction& instruction : make_early_inc_range(instructions(kernel))) {
        instruction.dropPoisonGeneratingAnnotations();
        // What the passes have attached, and a loop's place in the source, would go too.
        MDNode* lane = instruction.getMetadata(lane_metadata);
        if (!isa<AllocaInst, BranchInst>(instruction) && marker_of(instruction) != Marker::Show)
            instruction.dropUBImplyingAttrsAndMetadata();
        if (lane != nullptr)
            instruction.setMetadata(lane_metadata, lane);
        if (isa<FPMathOperator>(instruction))
            instruction.copyFastMathFlags(FastMathFlags());
        zero_undefined_operands(instruction);

        if (isa<ExtractElementInst, InsertElementInst>(instruction)) {
            wrap_operand(instruction, instruction.getNumOperands() - 1,
                         cast<FixedVectorType>(instruction.getOperand(0)->getType())->getNumElements());
        } else if (auto* shuffle = dyn_cast<ShuffleVectorInst>(&instruction)) {
            shuffle->setShuffleMask(
                map_to_vector(shuffle->getShuffleMask(), [](int from) { return std::max(from, 0); }));
        } else if (auto* intrinsic = dyn_cast<IntrinsicInst>(&instruction)) {
            define_intrinsic(*intrinsic);
        } else if (auto* end = dyn_cast<UnreachableInst>(&instruction)) {
            end_work_item(*end, tables);
        }
    }
}

} // namespace gridsan::compiler
