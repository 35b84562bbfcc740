#include "compiler/targets/exact_tier.h"

#include "compiler/passes/passes.h"
#include "compiler/targets/context_access.h"

#include <llvm/IR/InstIterator.h>

namespace gridsan::compiler {
namespace {

using namespace llvm;
using abi::ExactCall;
using abi::ExactContext;

class ExactLowering {
public:
    explicit ExactLowering(Function& entry) : builder_(entry.getContext()), context_(builder_, entry.getArg(0)) {}

    void lower(CallInst& call, Marker marker) {
        builder_.SetInsertPoint(&call);
        replace_and_erase(call, emit(call, marker));
    }

private:
    Value* emit(CallInst& call, Marker marker) {
        const SmallVector<Value*, 12> all_operands(call.args());
        const ArrayRef operands(all_operands);
        switch (marker) {
        case Marker::Load:
            pass_place(operands, 0);
            invoke(ExactCall::Load, {});
            return take_checked(call);
        case Marker::Store:
            pass_place(operands, 0);
            pass_checked(operands.drop_front(place_operands));
            return invoke(ExactCall::Store, {});
        case Marker::Atomic:
            pass_place(operands, 0);
            invoke(ExactCall::Atomic, operands.drop_front(place_operands));
            return take_checked(call);
        case Marker::AsyncCopy:
            pass_place(operands, 0);
            pass_place(operands.drop_front(place_operands), 1);
            invoke(ExactCall::AsyncCopy, operands.drop_front(2 * place_operands));
            return take_word(call);
        case Marker::Use:
            builder_.SetInsertPoint(split_rare_path(builder_.CreateIsNotNull(operands[1]), &call));
            return invoke(ExactCall::Use, operands);
        case Marker::Divide:
            builder_.SetInsertPoint(split_rare_path(operands[1], &call));
            return invoke(ExactCall::ZeroDivisor, operands.front());
        case Marker::Peek: invoke(ExactCall::Peek, operands); return take_checked(call);
        case Marker::Decode: invoke(ExactCall::Decode, operands); return take_word(call);
        case Marker::Print: invoke(ExactCall::Print, operands); return take_word(call);
        case Marker::CountLap: invoke(ExactCall::CountLap, operands); return take_word(call);
        case Marker::HostAddress: invoke(ExactCall::HostAddress, operands); return take_word(call);
        case Marker::Pause: return pause(call, operands);
        case Marker::CountBlock: return invoke(ExactCall::CountBlock, operands);
        case Marker::CountBound: return invoke(ExactCall::CountBound, operands);
        case Marker::Reset: return invoke(ExactCall::Reset, operands);
        case Marker::Fence: return invoke(ExactCall::Fence, operands);
        case Marker::AsyncWait: return invoke(ExactCall::AsyncWait, operands);
        case Marker::ImageFault: return invoke(ExactCall::ImageFault, operands);
        case Marker::PrintWord: return invoke(ExactCall::PrintWord, operands);
        case Marker::Argument: return context_.argument(call.getType(), operands[0]);
        case Marker::ViewField: return context_.view_field(call.getType(), operands[0], constant_operand(call, 1));
        case Marker::Query: return context_.query(constant_operand(call, 0), operands[1]);
        case Marker::Tick: return context_.tick();
        case Marker::Return:
            context_.store(builder_.getInt32(constant_operand(call, 0) + 1), offsetof(ExactContext, return_site));
            return nullptr;
        case Marker::Barrier:
            context_.store(operands[1], offsetof(abi::Context, fences));
            return suspend(call, operands.drop_front(2), sizeof(abi::LoopState));
        case Marker::Exchange:
            pass_checked(operands.drop_front());
            suspend(call, operands.drop_front(4), sizeof(abi::LoopState));
            return take_word(call);
        case Marker::Yield:
            context_.store(operands[1], offsetof(ExactContext, endless_loops));
            return suspend(call, operands.drop_front(2), sizeof(std::uint64_t));
        default: llvm_unreachable("a marker of another stage");
        }
    }

    void pass_place(ArrayRef<Value*> operands, unsigned index) {
        constexpr std::array<std::size_t, place_operands> fields{
            offsetof(abi::Place, site),   offsetof(abi::Place, object),        offsetof(abi::Place, offset),
            offsetof(abi::Place, member), offsetof(abi::Place, member_offset), offsetof(abi::Place, blame)};
        for (const auto [field, operand] : zip_first(fields, operands))
            context_.store(operand, offsetof(ExactContext, places) + index * sizeof(abi::Place) + field);
    }

    void pass_checked(ArrayRef<Value*> parts) {
        context_.store(parts[checked_value], offsetof(ExactContext, value));
        context_.store(parts[checked_poison], offsetof(ExactContext, poison));
        context_.store(parts[checked_origin], offsetof(ExactContext, origin));
    }

    /// Replaces each use of a checked result by a load. The fast instruction selector cannot handle structs.
    Value* take_checked(CallInst& call) {
        constexpr std::array fields{offsetof(ExactContext, value), offsetof(ExactContext, poison),
                                    offsetof(ExactContext, origin)};
        for (User* user : make_early_inc_range(call.users())) {
            auto& part = cast<ExtractValueInst>(*user);
            replace_and_erase(part, context_.load(part.getType(), fields[part.getIndices().front()]));
        }
        return nullptr;
    }

    Value* take_word(CallInst& call) {
        return builder_.CreateTrunc(context_.load(builder_.getInt64Ty(), offsetof(ExactContext, words)),
                                    call.getType());
    }

    Value* invoke(ExactCall callee, ArrayRef<Value*> words) {
        for (const auto [index, word] : enumerate(words))
            context_.store(builder_.CreateZExt(word, builder_.getInt64Ty()),
                           offsetof(ExactContext, words) + index * sizeof(std::uint64_t));
        Value* function = context_.load(builder_.getPtrTy(),
                                        offsetof(ExactContext, calls) + static_cast<unsigned>(callee) * sizeof(void*));
        return builder_.CreateCall(FunctionType::get(builder_.getVoidTy(), builder_.getPtrTy(), false), function,
                                   context_.at(0));
    }

    Value* pause(CallInst& call, ArrayRef<Value*> words) {
        invoke(ExactCall::Pause, words);
        Value* stops = context_.load(builder_.getInt64Ty(), offsetof(ExactContext, words));
        builder_.SetInsertPoint(split_rare_path(builder_.CreateIsNotNull(stops), &call));
        builder_.CreateIntrinsic(Intrinsic::debugtrap, {}, {});
        // A debugger shows the line of the next instruction, so that must be ours too.
        context_.store(builder_.getInt64(0), offsetof(ExactContext, words));
        return nullptr;
    }

    Value* suspend(CallInst& call, ArrayRef<Value*> loop_words, std::size_t stride) {
        for (const auto [index, word] : enumerate(loop_words))
            context_.store(word, offsetof(ExactContext, loops) + index * stride);
        return call_marker(builder_, Marker::Suspend, {builder_.getInt32(constant_operand(call, 0) + 1)});
    }

    Builder builder_;
    ContextAccess context_;
};

/// Instruction selection takes more than linear time in the length of a block.
void split_long_blocks(Function& function) {
    constexpr unsigned longest = 256;
    SmallVector<Instruction*> cuts;
    for (BasicBlock& block : function)
        for (const auto [index, instruction] : enumerate(make_range(block.getFirstInsertionPt(), block.end())))
            if (index % longest == longest - 1)
                cuts.push_back(&instruction);
    for (Instruction* cut : reverse(cuts))
        cut->getParent()->splitBasicBlock(cut);
}

} // namespace

Function& build_exact_tier(Function& kernel, Tables& tables) {
    Builder types(kernel.getContext());
    Function& entry = *take_body(
        kernel, FunctionType::get(types.getInt32Ty(), {types.getPtrTy(), types.getPtrTy()}, false), abi::entry_symbol);
    SmallVector<std::pair<CallInst*, Marker>> markers;
    for (Instruction& instruction : instructions(entry))
        if (const auto marker = marker_of(instruction); marker && marker != Marker::Show)
            markers.emplace_back(cast<CallInst>(&instruction), *marker);
    // From the end, so that splitting a block moves little.
    ExactLowering lowering(entry);
    for (const auto& [call, marker] : reverse(markers))
        lowering.lower(*call, marker);
    tables.code.frame_bytes = split_at_suspensions(entry, *entry.getArg(1));
    split_long_blocks(entry);
    return entry;
}

} // namespace gridsan::compiler
