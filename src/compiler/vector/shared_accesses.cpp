#include "compiler/vector/shared_accesses.h"

#include <llvm/Analysis/VectorUtils.h>

namespace gridsan::compiler {

using namespace llvm;
using abi::Contest;
using abi::VectorCall;
using abi::VectorContext;

Value* SharedAccesses::limit(const Read& read, std::uint64_t bytes) {
    Value* size = lanes_.context.view_field(builder_.getInt64Ty(), builder_.getInt32(read.object),
                                            read.contest == Contest::Absent ? offsetof(abi::ObjectView, quiet_size)
                                                                            : offsetof(abi::ObjectView, size));
    return builder_.CreateBinaryIntrinsic(Intrinsic::usub_sat, size, builder_.getInt64(bytes - 1));
}

Value* SharedAccesses::address(std::uint32_t object, Value* offset) {
    return builder_.CreatePtrAdd(
        lanes_.context.view_field(builder_.getPtrTy(), builder_.getInt32(object), offsetof(abi::ObjectView, data)),
        offset);
}

void SharedAccesses::pass_offsets(Value* offset) {
    lanes_.context.store(lanes_.vector_of(offset), offsetof(VectorContext, offsets));
}

Value* SharedAccesses::load_shared_value(const Read& read, Value* offset) {
    BasicBlock* checked = lanes_.add_block("checked");
    if (!read.needs_filter()) {
        BasicBlock* doubtful = lanes_.add_block("doubtful");
        lanes_.branch_expecting(builder_.CreateICmpULT(offset, limit(read, read.size)), checked, doubtful);
        builder_.SetInsertPoint(doubtful);
    }
    lanes_.call_runtime(VectorCall::ReadSame, read.object, offset, read.size, read.contest);
    builder_.CreateBr(checked);
    builder_.SetInsertPoint(checked);
    return builder_.CreateAlignedLoad(read.type, address(read.object, offset), Align());
}

SharedAccesses::Elements SharedAccesses::load_row(const Read& read, Value* address) {
    const unsigned count = element_count(read.type);
    Value* row = builder_.CreateAlignedLoad(FixedVectorType::get(read.type->getScalarType(), count * lanes_.count()),
                                            address, Align());
    if (count == 1)
        return {row};
    Elements elements;
    for (unsigned element = 0; element < count; ++element)
        elements.push_back(builder_.CreateShuffleVector(row, createStrideMask(element, count, lanes_.count())));
    return elements;
}

SharedAccesses::Elements SharedAccesses::load_through_runtime(const Read& read) {
    pass_offsets(read.offset);
    lanes_.call_runtime(VectorCall::ReadLanes, read.object, nullptr, read.size, read.contest);
    return load_row(read, lanes_.context.at(offsetof(VectorContext, values)));
}

SharedAccesses::Elements SharedAccesses::load_or_fall_back(const Read& read, Value* is_simple,
                                                           function_ref<Elements()> load_simply) {
    BasicBlock* simple = lanes_.add_block("simple");
    BasicBlock* general = lanes_.add_block("general");
    BasicBlock* loaded = lanes_.add_block("loaded");
    lanes_.branch_expecting(is_simple, simple, general);
    Elements merged;
    for (BasicBlock* path : {simple, general}) {
        builder_.SetInsertPoint(path);
        for (const auto [index, element] : enumerate(path == simple ? load_simply() : load_through_runtime(read))) {
            if (path == simple)
                merged.push_back(Builder(loaded).CreatePHI(element->getType(), 2));
            cast<PHINode>(merged[index])->addIncoming(element, builder_.GetInsertBlock());
        }
        builder_.CreateBr(loaded);
    }
    builder_.SetInsertPoint(loaded);
    return merged;
}

SharedAccesses::Elements SharedAccesses::load_lanes(const Read& read) {
    const std::optional<Stride> guess = strides_.of(read.offset);
    if (guess && guess->stride == 0)
        return load_or_fall_back(read, guess->holds, [&] {
            return map_to_vector(elements_of(builder_, load_shared_value(read, guess->base)),
                                 [&](Value* element) { return lanes_.splat(element); });
        });
    if (guess && guess->stride == read.size) {
        // With the whole row in bounds, the load needs no mask.
        Value* is_inside = builder_.CreateICmpULT(guess->base, limit(read, read.size * lanes_.count()));
        return load_or_fall_back(read, builder_.CreateAnd(guess->holds, is_inside), [&] {
            if (read.needs_filter())
                lanes_.call_runtime(VectorCall::ReadRow, read.object, guess->base, read.size, read.contest);
            return load_row(read, address(read.object, guess->base));
        });
    }
    if (read.needs_filter())
        return load_through_runtime(read);

    return gather(read);
}

/// In words at least, which is all that processors can gather. That may read a little more than was asked for.
SharedAccesses::Elements SharedAccesses::gather(const Read& read) {
    const unsigned element_bytes = read.type->getScalarSizeInBits() / 8;
    const unsigned piece_bytes = std::max(element_bytes, 4U);
    Value* offsets = lanes_.vector_of(read.offset);
    Value* are_inside = builder_.CreateICmpULT(offsets, lanes_.splat(limit(read, alignTo(read.size, piece_bytes))));
    return load_or_fall_back(read, lanes_.all_active(are_inside), [&] {
        Type* piece_type = lanes_.widen(builder_.getIntNTy(8 * piece_bytes));
        Type* type = lanes_.widen(read.type->getScalarType());
        Elements elements;
        Value* piece = nullptr;
        for (unsigned byte = 0; byte < read.size; byte += element_bytes) {
            if (byte % piece_bytes == 0)
                piece = builder_.CreateMaskedGather(
                    piece_type, builder_.CreatePtrAdd(address(read.object, builder_.getInt64(byte)), offsets), Align(),
                    lanes_.mask, Constant::getNullValue(piece_type));
            Value* bits = builder_.CreateTrunc(builder_.CreateLShr(piece, byte % piece_bytes * 8), poison_type(type));
            elements.push_back(builder_.CreateBitCast(bits, type));
        }
        return elements;
    });
}

Value* SharedAccesses::load(CallInst& call, Contest contest) {
    const Read read{static_cast<std::uint32_t>(constant_operand(call, 0)), call.getArgOperand(1), call.getType(),
                    static_cast<std::uint32_t>(call.getType()->getPrimitiveSizeInBits() / 8), contest};
    if (!lanes_.varies(read.offset))
        return load_shared_value(read, lanes_.of(read.offset));
    const Elements elements = load_lanes(read);
    if (!read.type->isVectorTy())
        return elements.front();
    Value* array = PoisonValue::get(ArrayType::get(elements.front()->getType(), elements.size()));
    for (const auto [index, element] : enumerate(elements))
        array = builder_.CreateInsertValue(array, element, index);
    return array;
}

void SharedAccesses::store(CallInst& call, Contest contest) {
    const std::uint32_t object = constant_operand(call, 0);
    Value* offset = call.getArgOperand(1);
    const auto elements =
        map_to_vector(drop_begin(call.args(), 2), [&](Value* element) { return lanes_.vector_of(element); });
    const std::uint32_t size = elements.size() * elements.front()->getType()->getScalarSizeInBits() / 8;
    Value* row = elements.size() == 1
                     ? elements.front()
                     : builder_.CreateShuffleVector(concatenateVectors(builder_, elements),
                                                    createInterleaveMask(lanes_.count(), elements.size()));
    const auto write_through_runtime = [&](VectorCall how, Value* start) {
        lanes_.context.store(builder_.CreateFreeze(row), offsetof(VectorContext, values));
        lanes_.call_runtime(how, object, start, size, contest);
    };

    if (!lanes_.varies(&call))
        return write_through_runtime(VectorCall::WriteSame, lanes_.of(offset));

    BasicBlock* stored = lanes_.add_block("stored");
    if (const auto guess = strides_.of(offset); guess && (guess->stride == size || lanes_.count() == 1)) {
        BasicBlock* simple = lanes_.add_block("simple");
        BasicBlock* general = lanes_.add_block("general");
        lanes_.branch_expecting(guess->holds, simple, general);
        builder_.SetInsertPoint(simple);
        if (contest == Contest::Follows)
            builder_.CreateMaskedStore(
                row, address(object, guess->base), Align(),
                builder_.CreateShuffleVector(lanes_.mask, createReplicatedMask(elements.size(), lanes_.count())));
        else
            write_through_runtime(VectorCall::WriteRow, guess->base);
        builder_.CreateBr(stored);
        builder_.SetInsertPoint(general);
    }
    // Processors scatter nothing smaller than a word.
    if (const std::uint32_t element_bytes = size / elements.size(); contest == Contest::Follows && element_bytes >= 4) {
        for (const auto [index, element] : enumerate(elements))
            builder_.CreateMaskedScatter(
                builder_.CreateFreeze(element),
                builder_.CreatePtrAdd(address(object, builder_.getInt64(index * element_bytes)),
                                      lanes_.vector_of(offset)),
                Align(), lanes_.mask);
    } else {
        pass_offsets(offset);
        write_through_runtime(VectorCall::WriteLanes, nullptr);
    }
    builder_.CreateBr(stored);
    builder_.SetInsertPoint(stored);
}

Value* SharedAccesses::atomic(CallInst& call, Contest contest) {
    pass_offsets(call.getArgOperand(1));
    lanes_.context.store(lanes_.vector_of(call.getArgOperand(4)), offsetof(VectorContext, values));
    lanes_.context.store(lanes_.vector_of(call.getArgOperand(5)), offsetof(VectorContext, expected));
    lanes_.call_runtime(VectorCall::Atomic, constant_operand(call, 0), builder_.getInt64(constant_operand(call, 2)),
                        constant_operand(call, 3), contest);
    return lanes_.context.load(lanes_.widen(call.getType()), offsetof(VectorContext, values));
}

} // namespace gridsan::compiler
