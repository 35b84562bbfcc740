#include "abi/device_limits.h"
#include "compiler/passes/passes.h"
#include "compiler/vector/lane_memory.h"

#include <llvm/IR/InstIterator.h>

namespace gridsan::compiler {
namespace {

using namespace llvm;

class CheckLowering {
public:
    CheckLowering(Function& lane, const abi::KernelCode& code, const Batch& batch)
        : lane_(lane), code_(code), batch_(batch), builder_(lane.getEntryBlock().getTerminator()),
          context_(builder_, lane.getArg(batch_context)), memory_(builder_, lane, code, batch) {
        present_ = add_variable(builder_.getInt32Ty());
        offers_start_ = add_variable(builder_.getInt32Ty());
        copies_ = add_variable(builder_.getInt64Ty());
        emit_ids();
        has_epochs_ = any_of(find_markers(lane, {Marker::Barrier}), [&](const CallInst* barrier) {
            return code.suspensions[constant_operand(*barrier, 0)].is_sub_group && fences_local_memory(*barrier);
        });
        begin_turn();
    }

    void run() {
        SmallVector<CallInst*> accesses;
        SmallVector<CallInst*> others;
        for (Instruction& instruction : instructions(lane_))
            if (const auto marker = marker_of(instruction); marker && marker < Marker::Require)
                (is_access(instruction) ? accesses : others).push_back(cast<CallInst>(&instruction));
        // Accesses first: a lowered Decode would no longer tell them which objects they may meet.
        for (CallInst* access : reverse(accesses))
            memory_.lower_access(*access);
        for (CallInst* call : others)
            lower(*call, *marker_of(*call));
        if (batch_.has_idle_lanes)
            end_idle_lanes();
    }

private:
    AllocaInst* add_variable(Type* type) {
        AllocaInst* variable = builder_.CreateAlloca(type);
        builder_.CreateStore(Constant::getNullValue(type), variable);
        return variable;
    }

    /// Written so that LLVM sees which ids are the same for a whole batch.
    void emit_ids() {
        CallInst* lane = call_marker(builder_, Marker::Lane, builder_.getInt32Ty(), {});
        lane->addRangeRetAttr(ConstantRange(APInt(32, 0), APInt(32, batch_.lanes)));
        Value* first = builder_.CreateNUWMul(lane_.getArg(batch_index), builder_.getInt32(batch_.lanes));
        linear_id_ = builder_.CreateNUWAdd(first, lane);
        const bool stays_in_row = batch_.local_size[0] % batch_.lanes == 0;
        Value* rest = stays_in_row ? first : linear_id_;
        std::uint32_t remaining = batch_.items();
        for (const auto [id, size] : zip(local_ids_, batch_.local_size)) {
            remaining /= size;
            id = size == 1        ? builder_.getInt32(0)
                 : remaining == 1 ? rest
                                  : builder_.CreateURem(rest, builder_.getInt32(size));
            rest = builder_.CreateUDiv(rest, builder_.getInt32(size));
        }
        if (stays_in_row)
            local_ids_[0] = builder_.CreateNUWAdd(local_ids_[0], lane);
    }

    void end_idle_lanes() {
        BasicBlock& entry = lane_.getEntryBlock();
        BasicBlock* body = entry.splitBasicBlock(entry.getTerminator());
        BasicBlock* idle = BasicBlock::Create(lane_.getContext(), "idle", &lane_);
        ReturnInst::Create(lane_.getContext(), builder_.getInt64(batch_finished), idle);
        entry.getTerminator()->eraseFromParent();
        builder_.SetInsertPoint(&entry);
        builder_.CreateCondBr(builder_.CreateICmpULT(local_ids_[0], launch_query(GRIDSAN_LOCAL_SIZE, 0)), body, idle);
    }

    /// The runtime uses this tier only for grids whose ids are far below 2^31.
    Value* launch_query(GridsanQuery what, unsigned dimension) {
        LoadInst* answer = ContextAccess::mark_invariant(context_.query(what, builder_.getInt32(dimension)));
        return builder_.CreateAnd(builder_.CreateTrunc(answer, builder_.getInt32Ty()), (1U << 30) - 1);
    }

    Value* query(GridsanQuery what, unsigned dimension) {
        const bool exists = dimension < batch_.local_size.size();
        Value* size = builder_.getInt32(exists ? batch_.local_size[dimension] : 1);
        Value* id = exists ? local_ids_[dimension] : builder_.getInt32(0);
        switch (what) {
        case GRIDSAN_LOCAL_ID: return id;
        case GRIDSAN_LOCAL_LINEAR_ID: return linear_id_;
        case GRIDSAN_LOCAL_SIZE:
        case GRIDSAN_ENQUEUED_LOCAL_SIZE: return size;
        case GRIDSAN_GLOBAL_ID: {
            Value* first = builder_.CreateAdd(builder_.CreateMul(launch_query(GRIDSAN_GROUP_ID, dimension), size),
                                              launch_query(GRIDSAN_GLOBAL_OFFSET, dimension));
            return builder_.CreateAdd(builder_.CreateAnd(first, (1U << 30) - 1), id, "", true, true);
        }
        default: return launch_query(what, dimension);
        }
    }

    Value* lower_query(CallInst& call) {
        const auto what = static_cast<GridsanQuery>(constant_operand(call, 0));
        Value* dimension = call.getArgOperand(1);
        const auto* fixed = dyn_cast<ConstantInt>(dimension);
        Value* answer = query(what, fixed != nullptr ? fixed->getLimitedValue(3) : 3);
        for (unsigned axis = 0; fixed == nullptr && axis < 3; ++axis)
            answer = builder_.CreateSelect(builder_.CreateICmpEQ(dimension, builder_.getInt32(axis)), query(what, axis),
                                           answer);
        return builder_.CreateZExt(answer, call.getType());
    }

    Value* view_field(Value* object, std::size_t field) {
        if (field == offsetof(abi::ObjectView, pointer_offset) && !batch_.has_pointer_offsets)
            return builder_.getInt64(0);
        return context_.view_field(builder_.getInt64Ty(), object, field);
    }

    /// Anything but a pointer into an object, or just past it, counts as wild here.
    Value* decode(Value* address) {
        Value* found = builder_.getInt32(0);
        for (const bool is_past_end : {true, false}) {
            for (std::uint32_t index = code_.objects.size() - 1; index > 0; --index) {
                if (!code_.objects[index].escapes)
                    continue;
                Value* object = builder_.getInt32(index);
                Value* offset = builder_.CreateSub(address, view_field(object, offsetof(abi::ObjectView, address)));
                found = builder_.CreateSelect(builder_.CreateICmp(is_past_end ? CmpInst::ICMP_EQ : CmpInst::ICMP_ULT,
                                                                  offset,
                                                                  view_field(object, offsetof(abi::ObjectView, size))),
                                              object, found);
            }
        }
        return found;
    }

    /// A batch is a whole sub-group, whose lanes never drift apart.
    Value* offer(const abi::Suspension& place, Value* bits) {
        Value* present = call_marker(builder_, Marker::LaneOffer, builder_.getInt32Ty(), {bits});
        if (!place.allows_absence) {
            Value* first = builder_.CreateMul(lane_.getArg(batch_index), builder_.getInt32(batch_.lanes));
            Value* alive = builder_.CreateBinaryIntrinsic(Intrinsic::umin, builder_.getInt32(batch_.lanes),
                                                          builder_.CreateSub(builder_.getInt32(batch_.items()), first));
            require(builder_, builder_.CreateICmpEQ(builder_.CreateUnaryIntrinsic(Intrinsic::ctpop, present), alive));
        }
        return present;
    }

    void lower_barrier(CallInst& call) {
        const std::uint64_t index = constant_operand(call, 0);
        if (code_.suspensions[index].is_sub_group) {
            offer(code_.suspensions[index], PoisonValue::get(builder_.getInt64Ty()));
            if (fences_local_memory(call))
                call_marker(builder_, Marker::LaneEpoch, {builder_.getFalse()});
            return;
        }
        constexpr std::uint32_t all_fences = GRIDSAN_FENCE_LOCAL | GRIDSAN_FENCE_GLOBAL | GRIDSAN_FENCE_IMAGE;
        wait_for_group(call, SmallVector<Value*>(drop_begin(call.args(), 2)),
                       builder_.CreateAnd(call.getArgOperand(1), all_fences));
    }

    void begin_turn() {
        if (has_epochs_)
            call_marker(builder_, Marker::LaneEpoch, {builder_.getTrue()});
    }

    /// Events are numbered as the exact tier numbers them.
    Value* lower_async_copy(CallInst& call) {
        const auto word = [&](unsigned operand) {
            return builder_.CreateZExt(call.getArgOperand(operand), builder_.getInt64Ty());
        };
        const unsigned from = place_operands;
        const unsigned count = 2 * place_operands;
        const std::uint64_t misalignment = code_.sites[constant_operand(call, place_site)].alignment - 1;
        for (const unsigned side : {0U, from}) {
            require_zero(builder_, call.getArgOperand(side + place_blame));
            require_zero(builder_, builder_.CreateAnd(word(side + place_offset), misalignment));
            for (const std::uint32_t object : possible_objects(*call.getArgOperand(side + place_object), code_))
                if (memory_.is_own(object))
                    throw NotVectorisable("an async copy of a constant");
        }
        Value* earlier = builder_.CreateLoad(builder_.getInt64Ty(), copies_);
        Value* number = builder_.CreateAdd(earlier, builder_.getInt64(1));
        builder_.CreateStore(number, copies_);
        Value* given = word(count + 4);
        require(builder_, builder_.CreateICmpULE(given, earlier));
        Value* event = builder_.CreateSelect(builder_.CreateIsNull(given), number, given);
        const SmallVector<Value*> words{
            event,       word(place_object), word(from + place_object), word(place_offset), word(from + place_offset),
            word(count), word(count + 1),    word(count + 2),           word(count + 3)};
        wait_for_group(call, words, builder_.getInt32(abi::starts_copy), words);
        return event;
    }

    /// All work-items must come to this same call with the same `state`. The runtime gets the `message`.
    void wait_for_group(CallInst& call, ArrayRef<Value*> state, Value* fences, ArrayRef<Value*> message = {}) {
        constexpr std::uint64_t mixer = 0x9e3779b97f4a7c15;
        Value* key = builder_.getInt64(constant_operand(call, 0) + 1);
        for (Value* word : state)
            key = builder_.CreateAdd(builder_.CreateMul(key, builder_.getInt64(mixer)), word);
        SmallVector<Value*> operands{builder_.CreateOr(builder_.CreateShl(key, 2), batch_at_barrier), fences};
        append_range(operands, message);
        call_marker(builder_, Marker::GroupBarrier, operands);
        begin_turn();
    }

    Value* offer_offset(Value* item) {
        Value* slot = builder_.CreateAdd(builder_.CreateLoad(builder_.getInt32Ty(), offers_start_), item);
        return builder_.CreateMul(builder_.CreateZExt(slot, builder_.getInt64Ty()),
                                  builder_.getInt64(sizeof(std::uint64_t)));
    }

    /// Exchanges take turns with two arrays, since one batch makes its next offer while others still look at the last.
    Value* lower_group_exchange(CallInst& call) {
        builder_.CreateStore(
            builder_.CreateXor(builder_.CreateLoad(builder_.getInt32Ty(), offers_start_), abi::max_group_size),
            offers_start_);
        store_elements(builder_, abi::offers_object(code_.objects.size()), offer_offset(linear_id_),
                       call.getArgOperand(1));
        wait_for_group(call, SmallVector<Value*>(drop_begin(call.args(), 4)), builder_.getInt32(0));
        return builder_.getInt32(~0U);
    }

    void lower_group_peek(CallInst& call) {
        Value* exists = builder_.CreateICmpULT(call.getArgOperand(1), builder_.getInt32(batch_.items()));
        Value* bits = call_marker(builder_, Marker::SharedLoad, builder_.getInt64Ty(),
                                  {builder_.getInt32(abi::offers_object(code_.objects.size())),
                                   offer_offset(builder_.CreateAnd(call.getArgOperand(1), abi::max_group_size - 1))});
        replace_peek(call, exists, bits);
    }

    void replace_peek(CallInst& call, Value* exists, Value* bits) {
        replace_checked(call, builder_.CreateSelect(exists, bits, builder_.getInt64(0)),
                        builder_.CreateSExt(builder_.CreateNot(exists), bits->getType()));
    }

    Value* lower_exchange(CallInst& call) {
        const abi::Suspension& place = code_.suspensions[constant_operand(call, 0)];
        require_zero(builder_, call.getArgOperand(2));
        if (!place.is_sub_group)
            return lower_group_exchange(call);
        Value* present = offer(place, call.getArgOperand(1));
        builder_.CreateStore(present, present_);
        return present;
    }

    void lower_peek(CallInst& call) {
        Value* index = call.getArgOperand(1);
        Value* lane = builder_.CreateAnd(index, batch_.lanes - 1);
        Value* present = builder_.CreateLShr(builder_.CreateLoad(builder_.getInt32Ty(), present_), lane);
        Value* exists =
            builder_.CreateAnd(builder_.CreateICmpEQ(index, lane), builder_.CreateTrunc(present, builder_.getInt1Ty()));
        replace_peek(call, exists, call_marker(builder_, Marker::LanePeek, builder_.getInt64Ty(), {lane}));
    }

    void lower(CallInst& call, Marker marker) {
        builder_.SetInsertPoint(&call);
        Value* result = nullptr;
        switch (marker) {
        case Marker::Reset: return memory_.lower_reset(call);
        case Marker::Peek:
            return constant_operand(call, 0) == GRIDSAN_SCOPE_SUB_GROUP ? lower_peek(call) : lower_group_peek(call);
        case Marker::Use:
        case Marker::Divide: require_zero(builder_, call.getArgOperand(1)); break;
        case Marker::ImageFault: require(builder_, builder_.getFalse()); break;
        case Marker::Argument: result = context_.argument(call.getType(), call.getArgOperand(0)); break;
        case Marker::ViewField: result = view_field(call.getArgOperand(0), constant_operand(call, 1)); break;
        case Marker::Decode: result = decode(call.getArgOperand(0)); break;
        case Marker::Query: result = lower_query(call); break;
        case Marker::Exchange: result = lower_exchange(call); break;
        case Marker::Barrier: lower_barrier(call); break;
        case Marker::Fence: break;
        case Marker::AsyncCopy: result = lower_async_copy(call); break;
        case Marker::AsyncWait:
            wait_for_group(call, call.getArgOperand(1), builder_.getInt32(abi::awaits_copy), call.getArgOperand(1));
            break;
        default: throw NotVectorisable("printf");
        }
        replace_and_erase(call, result);
    }

    Function& lane_;
    const abi::KernelCode& code_;
    const Batch& batch_;
    Builder builder_;
    ContextAccess context_;
    LaneMemory memory_;
    Value* linear_id_ = nullptr;
    std::array<Value*, 3> local_ids_{};
    AllocaInst* present_ = nullptr; ///< The lanes that took part in the latest exchange.
    AllocaInst* offers_start_ = nullptr;
    AllocaInst* copies_ = nullptr; ///< How many async copies have been started.
    bool has_epochs_ = false;
};

} // namespace

Function& lower_checks(Function& kernel, const abi::KernelCode& code, const Batch& batch) {
    Builder types(kernel.getContext());
    Function& lane = *take_body(
        kernel, FunctionType::get(types.getInt64Ty(), {types.getPtrTy(), types.getPtrTy(), types.getInt32Ty()}, false),
        "lane");
    lane.addParamAttr(batch_index, Attribute::get(lane.getContext(), Attribute::Range,
                                                  ConstantRange(APInt(32, 0), APInt(32, batch.count()))));
    CheckLowering(lane, code, batch).run();
    return lane;
}

} // namespace gridsan::compiler
