#include "compiler/targets/ptx/accesses.h"

#include "abi/primitive_codes.h"

#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace gridsan::compiler {
namespace {

using namespace llvm;

bool is_constant_below(const Value* value, std::uint64_t bound) {
    return isa<ConstantInt>(value) && cast<ConstantInt>(value)->getZExtValue() < bound;
}

AtomicRMWInst::BinOp update_operation(std::uint64_t operation) {
    switch (operation) {
    case GRIDSAN_ATOMIC_ADD: return AtomicRMWInst::Add;
    case GRIDSAN_ATOMIC_AND: return AtomicRMWInst::And;
    case GRIDSAN_ATOMIC_OR: return AtomicRMWInst::Or;
    case GRIDSAN_ATOMIC_XOR: return AtomicRMWInst::Xor;
    case GRIDSAN_ATOMIC_MIN: return AtomicRMWInst::Min;
    case GRIDSAN_ATOMIC_MAX: return AtomicRMWInst::Max;
    case GRIDSAN_ATOMIC_MIN_UNSIGNED: return AtomicRMWInst::UMin;
    case GRIDSAN_ATOMIC_MAX_UNSIGNED: return AtomicRMWInst::UMax;
    default: return AtomicRMWInst::Xchg; // The operations on floats are Metal's alone.
    }
}

Value* emit_gpu_atomic(CallInst& call, Builder& builder, Value* pointer, std::uint32_t bytes) {
    const auto fence = [&] {
        if (!is_constant_below(call.getArgOperand(atomic_order), GRIDSAN_ACQUIRE))
            emit_gpu_fence(builder, builder.getInt32(GRIDSAN_FENCE_GLOBAL), call.getArgOperand(atomic_scope));
    };
    Type* type = builder.getIntNTy(8 * bytes);
    Value* operand = builder.CreateTrunc(call.getArgOperand(atomic_operand), type);
    constexpr auto relaxed = AtomicOrdering::Monotonic;
    const std::uint64_t operation = constant_operand(call, atomic_operation);
    fence();
    Value* old = nullptr;
    if (operation == GRIDSAN_ATOMIC_LOAD)
        old = builder.CreateLoad(type, pointer, true);
    else if (operation == GRIDSAN_ATOMIC_COMPARE_EXCHANGE)
        old = builder.CreateExtractValue(
            builder.CreateAtomicCmpXchg(pointer, builder.CreateTrunc(call.getArgOperand(atomic_expected), type),
                                        operand, {}, relaxed, relaxed),
            0);
    else
        old = builder.CreateAtomicRMW(update_operation(operation), pointer, operand, {}, relaxed);
    fence();
    return builder.CreateZExt(old, builder.getInt64Ty());
}

/// Null for a store.
Value* emit_gpu_access(CallInst& call, Builder& builder, Value* pointer, const abi::Site& site) {
    const Align alignment(std::min(site.alignment, 16U));
    if (marker_of(call) == Marker::Atomic)
        return emit_gpu_atomic(call, builder, pointer, site.size);
    if (marker_of(call) == Marker::Load)
        return builder.CreateAlignedLoad(call.getType()->getStructElementType(checked_value), pointer, alignment,
                                         call.hasMetadata(volatile_metadata));
    builder.CreateAlignedStore(call.getArgOperand(store_value), pointer, alignment);
    return nullptr;
}

} // namespace

void emit_gpu_fence(Builder& builder, Value* fences, Value* scope) {
    const bool stays_in_group =
        is_constant_below(fences, GRIDSAN_FENCE_GLOBAL) || is_constant_below(scope, GRIDSAN_SCOPE_DEVICE);
    builder.CreateIntrinsic(stays_in_group ? Intrinsic::nvvm_membar_cta : Intrinsic::nvvm_membar_gl, {}, {});
}

void lower_gpu_access(CallInst& call, Builder& builder, const GpuObjects& objects, const SupportCalls& support,
                      const abi::KernelCode& code) {
    const abi::Site& site = code.sites[constant_operand(call, place_site)];
    Value* object = call.getArgOperand(place_object);
    Value* offset = call.getArgOperand(place_offset);
    Value* member = call.getArgOperand(place_member);
    Value* size = objects.size(object);
    Value* is_inside = builder.CreateICmpULT(
        offset, builder.CreateBinaryIntrinsic(Intrinsic::usub_sat, size, builder.getInt64(site.size - 1)));
    Value* is_sound = builder.CreateAnd(
        {is_inside, builder.CreateIsNull(member), builder.CreateIsNull(misalignment(builder, site, offset))});
    Instruction* sound = nullptr;
    Instruction* faulty = nullptr;
    SplitBlockAndInsertIfThenElse(is_sound, &call, &sound, &faulty,
                                  MDBuilder(call.getContext()).createLikelyBranchWeights());

    builder.SetInsertPoint(faulty);
    support("gpu_refuse_access", {call.getArgOperand(place_site), object, offset, member,
                                  call.getArgOperand(place_member_offset), size, is_inside});
    builder.SetInsertPoint(sound);
    if (Value* value =
            emit_gpu_access(call, builder, builder.CreateInBoundsPtrAdd(objects.start(object), offset), site)) {
        builder.SetInsertPoint(&call);
        PHINode* result = builder.CreatePHI(value->getType(), 2);
        result->addIncoming(value, sound->getParent());
        result->addIncoming(Constant::getNullValue(value->getType()), faulty->getParent());
        call.replaceAllUsesWith(
            builder.CreateInsertValue(Constant::getNullValue(call.getType()), result, checked_value));
    }
    call.eraseFromParent();
}

} // namespace gridsan::compiler
