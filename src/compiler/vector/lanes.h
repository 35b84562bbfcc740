#pragma once

#include "compiler/targets/context_access.h"
#include "compiler/vector/batch.h"
#include "compiler/vector/divergence.h"

namespace gridsan::compiler {

/// The batch function while it is being emitted: what each of the lane's values has become, and which lanes are active.
/// Code runs only while at least one is, so whatever the lanes share can be computed and loaded without a mask.
class Lanes {
public:
    Lanes(llvm::Function& function, const Divergence& divergence, const Batch& batch);

    [[nodiscard]] unsigned count() const { return batch.lanes; }
    [[nodiscard]] bool varies(const llvm::Value* value) const { return divergence_.varies(value); }
    [[nodiscard]] llvm::Type* widen(llvm::Type* type) const;

    void define(const llvm::Value& value, llvm::Value* emitted) { emitted_[&value] = emitted; }
    /// A scalar if the lanes share the value, else a vector.
    [[nodiscard]] llvm::Value* of(llvm::Value* value) const {
        return emitted_.lookup(value) ? emitted_.lookup(value) : value;
    }
    llvm::Value* vector_of(llvm::Value* value);
    llvm::Value* splat(llvm::Value* scalar) { return builder.CreateVectorSplat(count(), scalar); }
    /// 0, step, 2 * step...
    llvm::Constant* steps(llvm::Type* type, std::int64_t step) const;

    /// The active lanes in which a condition holds. The others may hold poison.
    llvm::Value* active_where(llvm::Value* conditions) { return builder.CreateLogicalAnd(mask, conditions); }
    /// A bit for each lane, in 32.
    llvm::Value* bits(llvm::Value* lanes);
    llvm::Value* any(llvm::Value* lanes) {
        return builder.CreateIsNotNull(builder.CreateBitCast(lanes, builder.getIntNTy(count())));
    }
    /// Whether a condition holds in every active lane.
    llvm::Value* all_active(llvm::Value* conditions) {
        return builder.CreateNot(any(active_where(builder.CreateNot(conditions))));
    }

    llvm::BasicBlock* add_block(const llvm::Twine& name);
    void branch_expecting(llvm::Value* condition, llvm::BasicBlock* usual, llvm::BasicBlock* rare);
    /// Gives the group up unless a scalar condition holds.
    void require(llvm::Value* condition);
    /// Calls the runtime for the active lanes, and gives the group up if that says so.
    void call_runtime(abi::VectorCall call, std::uint32_t object, llvm::Value* offset, std::uint32_t size,
                      abi::Contest contest);
    /// `event` is the offset of an abi::VectorContext::Event.
    void tell_runtime(std::size_t event, llvm::Value* operand);

    const Batch& batch;
    Builder builder;
    ContextAccess context;
    llvm::Value* mask = nullptr;

private:
    void require_call(llvm::Value* function, llvm::ArrayRef<llvm::Value*> arguments);

    llvm::Function& function_;
    const Divergence& divergence_;
    llvm::DenseMap<const llvm::Value*, llvm::Value*> emitted_;
    llvm::BasicBlock* give_up_ = nullptr;
};

/// Emits an instruction that has no effect but its value, or that touches only private memory and constants.
llvm::Value* widen_instruction(Lanes& lanes, llvm::Instruction& instruction);

} // namespace gridsan::compiler
