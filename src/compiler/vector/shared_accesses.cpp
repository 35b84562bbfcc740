#include "compiler/vector/shared_accesses.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/Support/SaveAndRestore.h>

namespace gridsan::compiler {

using namespace llvm;
using abi::Contest;
using abi::VectorCall;
using abi::VectorContext;

/// A comb is loaded and stored with its gaps, which beats a gather only while they are small.
std::optional<SharedAccesses::Comb> SharedAccesses::guess_comb(Value* offset, std::uint32_t size,
                                                               std::uint32_t element_bytes) {
    constexpr std::uint32_t longest_step = 64;
    const std::optional<Stride> guess = strides_.of(offset);
    if (!guess)
        return std::nullopt;
    const std::uint64_t step = lanes_.count() == 1 ? size : std::abs(guess->stride);
    if (step != size && (step < size || step > std::min(4 * size, longest_step) || step % element_bytes != 0))
        return std::nullopt;
    const bool is_reversed = guess->stride < 0;
    Value* start = builder_.CreateSub(guess->base, builder_.getInt64(is_reversed ? step * (lanes_.count() - 1) : 0));
    return Comb{start, static_cast<std::uint32_t>(step), is_reversed, guess->holds};
}

Value* SharedAccesses::in_order_of(const Comb& comb, Value* lanes) {
    return comb.is_reversed ? builder_.CreateVectorReverse(lanes) : lanes;
}

void SharedAccesses::check_comb(bool stores, std::uint32_t object, const Comb& comb, std::uint32_t size,
                                Contest contest) {
    VectorCall call = stores ? VectorCall::WriteRow : VectorCall::ReadRow;
    if (comb.step != size || comb.is_reversed) {
        call = stores ? VectorCall::WriteComb : VectorCall::ReadComb;
        lanes_.context.store(builder_.getInt32(comb.step), offsetof(VectorContext, comb_step));
        lanes_.context.store(builder_.getInt32(comb.is_reversed ? lanes_.count() - 1 : 0),
                             offsetof(VectorContext, comb_flip));
    }
    const SaveAndRestore mask(lanes_.mask, in_order_of(comb, lanes_.mask));
    lanes_.call_runtime(call, object, comb.start, size, contest);
}

Value* SharedAccesses::fits(const Read& read, const Reach& reach, std::size_t size_field) {
    Value* size = lanes_.context.view_field(builder_.getInt64Ty(), builder_.getInt32(read.object), size_field);
    Value* limit = builder_.CreateBinaryIntrinsic(Intrinsic::usub_sat, size, builder_.getInt64(reach.bytes - 1));
    Value* is_inside = reach.offset->getType()->isVectorTy()
                           ? lanes_.all_active(builder_.CreateICmpULT(reach.offset, lanes_.splat(limit)))
                           : builder_.CreateICmpULT(reach.offset, limit);
    return reach.comb != nullptr ? builder_.CreateAnd(reach.comb->holds, is_inside) : is_inside;
}

/// For local memory with one race cell for each lane's part.
Value* SharedAccesses::is_written(const Read& read, const Reach& reach) {
    Type* word = builder_.getInt32Ty();
    Value* cells = builder_.CreateGEP(word,
                                      lanes_.context.view_field(builder_.getPtrTy(), builder_.getInt32(read.object),
                                                                offsetof(abi::ObjectView, cells)),
                                      builder_.CreateLShr(reach.offset, Log2_32(read.size)));
    Value* times = nullptr;
    if (cells->getType()->isVectorTy())
        times = builder_.CreateMaskedGather(lanes_.widen(word), cells, Align(4), lanes_.mask,
                                            Constant::getNullValue(lanes_.widen(word)));
    else if (reach.comb != nullptr)
        times = in_order_of(*reach.comb,
                            load_row(word, cells, reach.comb->step / read.size * sizeof(std::uint32_t)).front());
    else
        times = builder_.CreateAlignedLoad(word, cells, Align(4));
    Value* next = builder_.CreateAdd(times, ConstantInt::get(times->getType(), 1));
    Value* group_start = lanes_.context.load(word, offsetof(VectorContext, local_group));
    return times->getType() == word ? builder_.CreateICmpUGT(next, group_start)
                                    : lanes_.all_active(builder_.CreateICmpUGT(next, lanes_.splat(group_start)));
}

void SharedAccesses::choose_path(const Read& read, const Reach& reach, BasicBlock* simple, BasicBlock* general) {
    constexpr std::size_t whole_size = offsetof(abi::ObjectView, size);
    if (read.contest != Contest::Absent)
        return lanes_.branch_expecting(fits(read, reach, whole_size), simple, general);
    // A padded tile is never wholly written, so it is never quiet.
    const bool has_cells = code_.objects[read.object].is_local() && code_.objects[read.object].granule == read.size &&
                           (reach.comb == nullptr || reach.comb->step % read.size == 0);
    BasicBlock* partly_written = has_cells ? lanes_.add_block("partly_written") : general;
    lanes_.branch_expecting(fits(read, reach, offsetof(abi::ObjectView, quiet_size)), simple, partly_written);
    if (!has_cells)
        return;
    BasicBlock* inside = lanes_.add_block("inside");
    builder_.SetInsertPoint(partly_written);
    lanes_.branch_expecting(fits(read, reach, whole_size), inside, general);
    builder_.SetInsertPoint(inside);
    lanes_.branch_expecting(is_written(read, reach), simple, general);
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
        choose_path(read, {offset, read.size}, checked, doubtful);
        builder_.SetInsertPoint(doubtful);
    }
    lanes_.call_runtime(VectorCall::ReadSame, read.object, offset, read.size, read.contest);
    builder_.CreateBr(checked);
    builder_.SetInsertPoint(checked);
    return builder_.CreateAlignedLoad(read.type, address(read.object, offset), Align());
}

SharedAccesses::Elements SharedAccesses::load_row(Type* type, Value* address, std::uint32_t step) {
    const unsigned count = element_count(type);
    const unsigned slots_in_step = step / (type->getScalarSizeInBits() / 8);
    auto* row_type = FixedVectorType::get(type->getScalarType(), slots_in_step * lanes_.count());
    // The last lane's gap may lie outside the object.
    SmallVector<Constant*> is_wanted;
    for (unsigned slot = 0; slot < row_type->getNumElements(); ++slot)
        is_wanted.push_back(builder_.getInt1(slot % slots_in_step < count));
    Value* row = slots_in_step == count
                     ? static_cast<Value*>(builder_.CreateAlignedLoad(row_type, address, Align()))
                     : builder_.CreateMaskedLoad(row_type, address, Align(), ConstantVector::get(is_wanted));
    if (slots_in_step == 1)
        return {row};
    Elements elements;
    for (unsigned element = 0; element < count; ++element)
        elements.push_back(builder_.CreateShuffleVector(row, createStrideMask(element, slots_in_step, lanes_.count())));
    return elements;
}

SharedAccesses::Elements SharedAccesses::load_through_runtime(const Read& read) {
    pass_offsets(read.offset);
    lanes_.call_runtime(VectorCall::ReadLanes, read.object, nullptr, read.size, read.contest);
    return load_row(read.type, lanes_.context.at(offsetof(VectorContext, values)), read.size);
}

SharedAccesses::Elements SharedAccesses::load_or_fall_back(const Read& read,
                                                           function_ref<void(BasicBlock*, BasicBlock*)> choose,
                                                           function_ref<Elements()> load_simply) {
    BasicBlock* simple = lanes_.add_block("simple");
    BasicBlock* general = lanes_.add_block("general");
    BasicBlock* loaded = lanes_.add_block("loaded");
    choose(simple, general);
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

SharedAccesses::Elements SharedAccesses::load_comb(const Read& read, const Comb& comb) {
    // With all of it in bounds, the load need not heed which lanes are active.
    const Reach whole{comb.start, comb.step * (lanes_.count() - 1) + read.size, &comb};
    return load_or_fall_back(read, std::bind_front(&SharedAccesses::choose_path, this, read, whole), [&] {
        if (read.needs_filter())
            check_comb(false, read.object, comb, read.size, read.contest);
        return map_to_vector(load_row(read.type, address(read.object, comb.start), comb.step),
                             [&](Value* element) { return in_order_of(comb, element); });
    });
}

SharedAccesses::Elements SharedAccesses::load_lanes(const Read& read) {
    const std::optional<Stride> guess = strides_.of(read.offset);
    if (guess && guess->stride == 0)
        return load_or_fall_back(read, std::bind_front(&Lanes::branch_expecting, &lanes_, guess->holds), [&] {
            return map_to_vector(elements_of(builder_, load_shared_value(read, guess->base)),
                                 [&](Value* element) { return lanes_.splat(element); });
        });
    if (const auto comb = guess_comb(read.offset, read.size, read.type->getScalarSizeInBits() / 8))
        return load_comb(read, *comb);
    if (read.needs_filter())
        return load_through_runtime(read);

    return gather(read);
}

/// In words at least, which is all that processors can gather. That may read a little more than was asked for.
SharedAccesses::Elements SharedAccesses::gather(const Read& read) {
    const unsigned element_bytes = read.type->getScalarSizeInBits() / 8;
    const unsigned piece_bytes = std::max(element_bytes, 4U);
    Value* offsets = lanes_.vector_of(read.offset);
    const Reach scattered{offsets, alignTo(read.size, piece_bytes)};
    return load_or_fall_back(read, std::bind_front(&SharedAccesses::choose_path, this, read, scattered), [&] {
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

/// One vector with each lane's elements together, and then `filler` up to the next lane's.
Value* SharedAccesses::lay_out(ArrayRef<Value*> elements, unsigned slots_in_step, Value* filler) {
    if (slots_in_step == 1)
        return elements.front();
    Value* all = elements.size() == 1 ? elements.front() : concatenateVectors(builder_, elements);
    const unsigned count = element_count(all->getType());
    SmallVector<int> sources;
    for (unsigned slot = 0; slot < slots_in_step * lanes_.count(); ++slot) {
        const unsigned element = slot % slots_in_step;
        sources.push_back(element < elements.size() ? element * lanes_.count() + slot / slots_in_step : count);
    }
    return builder_.CreateShuffleVector(all, builder_.CreateVectorSplat(count, filler), sources);
}

void SharedAccesses::store(CallInst& call, Contest contest) {
    const std::uint32_t object = constant_operand(call, 0);
    Value* offset = call.getArgOperand(1);
    const auto elements = map_to_vector(
        drop_begin(call.args(), 2), [&](Value* element) { return builder_.CreateFreeze(lanes_.vector_of(element)); });
    Value* nothing = PoisonValue::get(elements.front()->getType()->getScalarType());
    const std::uint32_t element_bytes = nothing->getType()->getPrimitiveSizeInBits() / 8;
    const std::uint32_t size = elements.size() * element_bytes;
    const auto write_through_runtime = [&](VectorCall how, Value* start) {
        lanes_.context.store(lay_out(elements, elements.size(), nothing), offsetof(VectorContext, values));
        lanes_.call_runtime(how, object, start, size, contest);
    };

    if (!lanes_.varies(&call))
        return write_through_runtime(VectorCall::WriteSame, lanes_.of(offset));

    BasicBlock* stored = lanes_.add_block("stored");
    if (const auto comb = guess_comb(offset, size, element_bytes)) {
        BasicBlock* simple = lanes_.add_block("simple");
        BasicBlock* general = lanes_.add_block("general");
        lanes_.branch_expecting(comb->holds, simple, general);
        builder_.SetInsertPoint(simple);
        const unsigned slots_in_step = comb->step / element_bytes;
        const auto ordered = map_to_vector(elements, [&](Value* element) { return in_order_of(*comb, element); });
        Value* row = lay_out(ordered, slots_in_step, nothing);
        if (contest != Contest::Follows) {
            lanes_.context.store(row, offsetof(VectorContext, values));
            check_comb(true, object, *comb, size, contest);
        }
        const Elements masks(elements.size(), in_order_of(*comb, lanes_.mask));
        builder_.CreateMaskedStore(row, address(object, comb->start), Align(),
                                   lay_out(masks, slots_in_step, builder_.getFalse()));
        builder_.CreateBr(stored);
        builder_.SetInsertPoint(general);
    }
    // Processors scatter nothing smaller than a word.
    if (contest == Contest::Follows && element_bytes >= 4) {
        for (const auto [index, element] : enumerate(elements))
            builder_.CreateMaskedScatter(
                element,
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
