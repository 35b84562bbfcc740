#include "compiler/vector/batch_operations.h"

#include "compiler/vector/contests.h"

namespace gridsan::compiler {

using namespace llvm;

BatchOperations::BatchOperations(Function& lane, const abi::KernelCode& code, Lanes& lanes, Value* all_lanes)
    : lanes_(lanes), builder_(lanes.builder), all_lanes_(all_lanes), strides_(lane, lanes),
      shared_(lanes, strides_, code), contests_(find_contests(lane, code)) {}

void BatchOperations::emit(Instruction& instruction) {
    const auto marker = marker_of(instruction);
    lanes_.define(instruction,
                  marker ? emit_marker(cast<CallInst>(instruction), *marker) : widen_instruction(lanes_, instruction));
    strides_.follow(instruction);
}

/// A value that all lanes, the first among them, must agree on.
Value* BatchOperations::shared_value(Value* value) {
    if (!lanes_.varies(value))
        return lanes_.of(value);
    Value* first = builder_.CreateExtractElement(lanes_.of(value), std::uint64_t{0});
    lanes_.require(lanes_.all_active(builder_.CreateICmpEQ(lanes_.of(value), lanes_.splat(first))));
    return first;
}

void BatchOperations::barrier(CallInst& call) {
    if (lanes_.mask != all_lanes_)
        lanes_.require(builder_.CreateICmpEQ(lanes_.bits(lanes_.mask), lanes_.bits(all_lanes_)));
    lanes_.mask = all_lanes_;
    Value* fences = shared_value(call.getArgOperand(1));
    lanes_.context.store(fences, offsetof(abi::Context, fences));
    for (const auto [index, word] : enumerate(drop_begin(call.args(), 2)))
        lanes_.context.store(shared_value(word), offsetof(abi::VectorContext, copy) + index * sizeof(std::uint64_t));
    Value* key = shared_value(call.getArgOperand(0));
    // Batches that fence different memory must not agree.
    key = builder_.CreateXor(key, builder_.CreateShl(builder_.CreateZExt(fences, key->getType()), 48));
    call_marker(builder_, Marker::Suspend, {key});
}

Value* BatchOperations::offers() {
    if (offers_ == nullptr)
        offers_ = Builder(&builder_.GetInsertBlock()->getParent()->getEntryBlock().front())
                      .CreateAlloca(lanes_.widen(builder_.getInt64Ty()));
    return offers_;
}

Value* BatchOperations::peek(CallInst& call) {
    Value* address = builder_.CreateGEP(call.getType(), offers(), lanes_.of(call.getArgOperand(0)));
    if (!lanes_.varies(&call))
        return builder_.CreateLoad(call.getType(), address);
    Type* type = lanes_.widen(call.getType());
    return builder_.CreateMaskedGather(type, address, Align(8), lanes_.mask, Constant::getNullValue(type));
}

Value* BatchOperations::emit_marker(CallInst& call, Marker marker) {
    switch (marker) {
    case Marker::Lane: return lanes_.steps(call.getType(), 1);
    case Marker::SharedLoad: return shared_.load(call, contests_.lookup(&call));
    case Marker::SharedAtomic: return shared_.atomic(call, contests_.lookup(&call));
    case Marker::SharedStore: shared_.store(call, contests_.lookup(&call)); break;
    case Marker::GroupBarrier: barrier(call); break;
    case Marker::LaneEpoch:
        lanes_.tell_runtime(offsetof(abi::VectorContext, epoch), builder_.getInt64(constant_operand(call, 0)));
        break;
    case Marker::LanePeek: return peek(call);
    case Marker::LaneOffer:
        if (!isa<PoisonValue>(call.getArgOperand(0)))
            builder_.CreateAlignedStore(builder_.CreateFreeze(lanes_.vector_of(call.getArgOperand(0))), offers(),
                                        Align(8));
        return lanes_.bits(lanes_.mask);
    default: {
        Value* condition = lanes_.of(call.getArgOperand(0));
        lanes_.require(lanes_.varies(&call) ? lanes_.all_active(condition) : condition);
    }
    }
    return nullptr;
}

} // namespace gridsan::compiler
