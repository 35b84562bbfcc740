#include "compiler/targets/ptx/lowering.h"

#include "abi/execution.h"
#include "abi/gpu_layout.h"
#include "compiler/targets/context_access.h"
#include "compiler/targets/ptx/accesses.h"
#include "compiler/targets/ptx/loop_budget.h"
#include "compiler/targets/ptx/uniform_barriers.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace gridsan::compiler {
namespace {

using namespace llvm;

class GpuLowering {
public:
    GpuLowering(Function& entry, const abi::Kernel& info, const abi::KernelCode& code, bool checks_barriers)
        : entry_(entry), code_(code), checks_barriers_(checks_barriers),
          builder_(entry.getEntryBlock().getTerminator()), objects_(builder_, entry, info, code),
          support_(builder_, entry),
          progress_(
              builder_.CreateAlloca(ArrayType::get(builder_.getInt64Ty(), 2 * GRIDSAN_GPU_MAX_BARRIER_DEPTH + 1))) {}

    void run() {
        lower_gpu_loops(entry_, builder_, support_, join_returns(), code_);
        // From the end, so that splitting a block moves little. Decodes come last of all: possible_objects knows what
        // such a marker may give, but not what replaces it.
        auto markers = find_markers(entry_, {Marker::Decode});
        for (Instruction& instruction : instructions(entry_))
            if (const auto marker = marker_of(instruction); marker && marker != Marker::Decode)
                markers.push_back(cast<CallInst>(&instruction));
        for (CallInst* call : reverse(markers)) {
            builder_.SetInsertPoint(call);
            if (is_access(*call))
                lower_gpu_access(*call, builder_, objects_, support_, code_);
            else
                replace_and_erase(*call, emit(*call, *marker_of(*call)));
        }
    }

private:
    BasicBlock& join_returns() {
        BasicBlock* end = BasicBlock::Create(entry_.getContext(), "end");
        for (BasicBlock& block : entry_)
            if (isa<ReturnInst>(block.getTerminator()))
                ReplaceInstWithInst(block.getTerminator(), BranchInst::Create(end));
        end->insertInto(&entry_);
        builder_.SetInsertPoint(end);
        if (checks_barriers_)
            support_("gpu_outlast_group");
        builder_.CreateRetVoid();
        return *end;
    }

    Value* emit(CallInst& call, Marker marker) {
        const SmallVector<Value*> operands(call.args());
        switch (marker) {
        case Marker::Argument: return builder_.CreateLoad(call.getType(), objects_.start(operands[0]));
        case Marker::ViewField: return view_field(operands[0], constant_operand(call, 1));
        case Marker::Decode: return objects_.decode(operands[0]);
        case Marker::Query: return support_("gpu_query", operands);
        case Marker::Undefined: return Constant::getNullValue(call.getType());
        case Marker::Return: return support_("gpu_return", operands);
        case Marker::ImageFault: return support_("gpu_image_fault", ArrayRef(operands).drop_back());
        case Marker::Fence: emit_gpu_fence(builder_, operands[0], operands[2]); return nullptr;
        case Marker::Barrier: emit_barrier(call, ArrayRef(operands).drop_front(2)); return nullptr;
        case Marker::Reset:
        case Marker::Use:
        case Marker::Divide: return nullptr;
        default: llvm_unreachable("a marker that require_gpu_coverage refuses");
        }
    }

    Value* view_field(Value* object, std::uint64_t field) {
        if (field >= offsetof(abi::ObjectView, image))
            return objects_.image_field(object, (field - offsetof(abi::ObjectView, image)) / sizeof(std::int64_t));
        switch (field) {
        case offsetof(abi::ObjectView, address): return objects_.address(object);
        case offsetof(abi::ObjectView, space): return objects_.space(object);
        default: return builder_.getInt64(0); // A parameter points to its object's start.
        }
    }

    void emit_barrier(CallInst& call, ArrayRef<Value*> iterations) {
        if (!checks_barriers_) {
            builder_.CreateIntrinsic(Intrinsic::nvvm_barrier0, {}, {});
            return;
        }
        const std::uint64_t index = constant_operand(call, 0);
        const abi::Suspension& barrier = code_.suspensions[index];
        SmallVector<Value*> progress;
        Value* place = builder_.getInt64(index);
        for (const auto [loop, iteration] : zip(barrier.loops, iterations)) {
            progress.append({builder_.getInt64(code_.loops[loop].order), iteration});
            place = builder_.CreateAdd(builder_.CreateMul(builder_.CreateAdd(place, builder_.getInt64(1)),
                                                          builder_.getInt64(0x9e3779b97f4a7c15)),
                                       iteration);
        }
        progress.push_back(builder_.getInt64(barrier.order));

        builder_.SetInsertPoint(split_rare_path(support_("gpu_barrier", builder_.CreateShl(place, 1)), &call));
        for (const auto [at, word] : enumerate(progress))
            builder_.CreateStore(word, builder_.CreateConstInBoundsGEP1_64(word->getType(), progress_, at));
        support_("gpu_explain", {builder_.getInt32(index + 1), progress_, builder_.getInt32(progress.size())});
    }

    Function& entry_;
    const abi::KernelCode& code_;
    bool checks_barriers_;
    Builder builder_;
    GpuObjects objects_;
    SupportCalls support_;
    Value* progress_;
};

} // namespace

Function& lower_for_gpu(Function& kernel, const abi::Kernel& info, const abi::KernelCode& code) {
    const bool checks_barriers = !has_only_uniform_barriers(kernel, code);
    Function& entry = create_gpu_entry(*kernel.getParent(), info);
    entry.setIsNewDbgInfoFormat(kernel.IsNewDbgInfoFormat);
    BranchInst::Create(&kernel.getEntryBlock(), BasicBlock::Create(kernel.getContext(), "prologue", &entry));
    entry.splice(entry.end(), &kernel);
    kernel.eraseFromParent();
    GpuLowering(entry, info, code, checks_barriers).run();
    return entry;
}

} // namespace gridsan::compiler
