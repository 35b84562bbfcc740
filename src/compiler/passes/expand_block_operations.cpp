#include "abi/execution.h"
#include "compiler/passes/passes.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace gridsan::compiler {
namespace {

using namespace llvm;

/// `size` bytes as words, or as smaller units where words do not divide it.
FixedVectorType* block_type(LLVMContext& context, std::uint64_t size) {
    const std::uint64_t unit = MinAlign(size, 4);
    return FixedVectorType::get(Type::getIntNTy(context, unit * 8), size / unit);
}

Value* load_block(Builder& builder, FixedVectorType* type, Value* source, Align alignment, bool is_checked) {
    if (is_checked)
        return builder.CreateAlignedLoad(type, source, alignment, /*isVolatile=*/true);
    Value* block = Constant::getNullValue(type);
    for (unsigned index = 0; index < type->getNumElements(); ++index) {
        Value* address = builder.CreateConstGEP1_64(type->getElementType(), source, index);
        block = builder.CreateInsertElement(block, builder.CreateAlignedLoad(type->getElementType(), address, Align()),
                                            index);
    }
    return block;
}

void store_block(Builder& builder, Value* block, Value* target, Align alignment, bool is_checked) {
    if (is_checked) {
        builder.CreateAlignedStore(block, target, alignment);
        return;
    }
    auto* type = cast<FixedVectorType>(block->getType());
    for (unsigned index = 0; index < type->getNumElements(); ++index)
        builder.CreateAlignedStore(builder.CreateExtractElement(block, index),
                                   builder.CreateConstGEP1_64(type->getElementType(), target, index), Align());
}

Value* fill_block(Builder& builder, FixedVectorType* type, Value* byte) {
    Type* unit = type->getElementType();
    Value* ones = ConstantInt::get(unit, APInt::getSplat(unit->getIntegerBitWidth(), APInt(8, 1)));
    return builder.CreateVectorSplat(type->getNumElements(), builder.CreateMul(builder.CreateZExt(byte, unit), ones));
}

void expand_piece(Builder& builder, MemIntrinsic& operation, Value* offset, std::uint64_t size) {
    FixedVectorType* type = block_type(builder.getContext(), size);
    const auto aligned = [&](MaybeAlign whole) { return commonAlignment(whole.valueOrOne(), size); };
    Value* block = nullptr;
    if (auto* copy = dyn_cast<MemTransferInst>(&operation))
        block = load_block(builder, type, builder.CreatePtrAdd(copy->getRawSource(), offset),
                           aligned(copy->getSourceAlign()), true);
    else
        block = fill_block(builder, type, cast<MemSetInst>(operation).getValue());
    store_block(builder, block, builder.CreatePtrAdd(operation.getRawDest(), offset), aligned(operation.getDestAlign()),
                true);
}

void expand_as_loop(MemIntrinsic& operation, std::uint64_t piece) {
    Builder builder(&operation);
    Value* length = builder.CreateZExt(operation.getLength(), builder.getInt64Ty());
    Value* pieces = builder.CreateUDiv(length, builder.getInt64(piece));
    Instruction* guarded = SplitBlockAndInsertIfThen(builder.CreateIsNotNull(pieces), &operation, false);
    const auto [body, index] = SplitBlockAndInsertSimpleForLoop(pieces, guarded);
    builder.SetInsertPoint(body);
    builder.SetCurrentDebugLocation(operation.getDebugLoc());
    Value* turn = index;
    if (auto* move = dyn_cast<MemMoveInst>(&operation);
        move && move->getRawDest()->getType() == move->getRawSource()->getType())
        turn = builder.CreateSelect(builder.CreateICmpUGT(move->getRawDest(), move->getRawSource()),
                                    builder.CreateAdd(pieces, builder.CreateNot(index)), index);
    expand_piece(builder, operation, builder.CreateMul(turn, builder.getInt64(piece)), piece);
}

} // namespace

void expand_copy(MemTransferInst& copy, bool checks_source, bool checks_target) {
    Builder builder(&copy);
    FixedVectorType* type = block_type(copy.getContext(), cast<ConstantInt>(copy.getLength())->getZExtValue());
    Value* block = load_block(builder, type, copy.getRawSource(), copy.getSourceAlign().valueOrOne(), checks_source);
    store_block(builder, block, copy.getRawDest(), copy.getDestAlign().valueOrOne(), checks_target);
    copy.eraseFromParent();
}

void expand_block_operations(Function& kernel) {
    SmallVector<MemIntrinsic*> operations;
    for (Instruction& instruction : instructions(kernel))
        if (auto* operation = dyn_cast<MemIntrinsic>(&instruction))
            operations.push_back(operation);

    for (MemIntrinsic* operation : operations) {
        const auto* length = dyn_cast<ConstantInt>(operation->getLength());
        if (length == nullptr || length->getZExtValue() > abi::max_access_bytes) {
            expand_as_loop(*operation, length != nullptr ? MinAlign(length->getZExtValue(), 32) : 1);
        } else if (!length->isZero()) {
            Builder builder(operation);
            expand_piece(builder, *operation, builder.getInt64(0), length->getZExtValue());
        }
        operation->eraseFromParent();
    }
}

} // namespace gridsan::compiler
