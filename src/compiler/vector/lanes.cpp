#include "compiler/vector/lanes.h"

#include <llvm/IR/MDBuilder.h>

namespace gridsan::compiler {

using namespace llvm;

Lanes::Lanes(Function& function, const Divergence& divergence, const Batch& batch)
    : batch(batch), builder(function.getContext()), context(builder, function.getArg(batch_context)),
      function_(function), divergence_(divergence) {}

Type* Lanes::widen(Type* type) const {
    if (!VectorType::isValidElementType(type))
        throw NotVectorisable("a vector or struct that differs between lanes");
    return FixedVectorType::get(type, count());
}

Value* Lanes::vector_of(Value* value) {
    Type* type = widen(value->getType());
    return of(value)->getType() == type ? of(value) : splat(of(value));
}

Constant* Lanes::steps(Type* type, std::int64_t step) const {
    SmallVector<Constant*, abi::max_lanes> values;
    for (unsigned lane = 0; lane < count(); ++lane)
        values.push_back(ConstantInt::get(type, lane * step));
    return ConstantVector::get(values);
}

Value* Lanes::bits(Value* lanes) {
    return builder.CreateZExt(builder.CreateBitCast(lanes, builder.getIntNTy(count())), builder.getInt32Ty());
}

BasicBlock* Lanes::add_block(const Twine& name) {
    return BasicBlock::Create(function_.getContext(), name, &function_);
}

void Lanes::branch_expecting(Value* condition, BasicBlock* usual, BasicBlock* rare) {
    builder.CreateCondBr(condition, usual, rare, MDBuilder(function_.getContext()).createLikelyBranchWeights());
}

void Lanes::require(Value* condition) {
    if (give_up_ == nullptr) {
        give_up_ = add_block("give_up");
        ReturnInst::Create(function_.getContext(), builder.getInt64(batch_suspect), give_up_);
    }
    BasicBlock* passed = add_block("passed");
    branch_expecting(condition, passed, give_up_);
    builder.SetInsertPoint(passed);
}

void Lanes::call_runtime(abi::VectorCall call, std::uint32_t object, Value* offset, std::uint32_t size,
                         abi::Contest contest) {
    Value* accessors =
        context.view_field(builder.getPtrTy(), builder.getInt32(object), offsetof(abi::ObjectView, accessors));
    Value* entry = builder.CreateConstGEP1_64(builder.getPtrTy(), accessors, abi::VectorAccessors::index(call, size));
    require_call(ContextAccess::mark_invariant(builder.CreateLoad(builder.getPtrTy(), entry)),
                 {context.at(0), builder.getInt32(object), offset != nullptr ? offset : builder.getInt64(0),
                  builder.getInt32(size), bits(mask), builder.getInt32(static_cast<std::uint32_t>(contest))});
}

void Lanes::tell_runtime(std::size_t event, Value* operand) {
    require_call(ContextAccess::mark_invariant(context.load(builder.getPtrTy(), event)), {context.at(0), operand});
}

void Lanes::require_call(Value* function, ArrayRef<Value*> arguments) {
    const auto types = map_to_vector(arguments, [](Value* argument) { return argument->getType(); });
    CallInst* passed = builder.CreateCall(FunctionType::get(builder.getInt1Ty(), types, false), function, arguments);
    passed->addRetAttr(Attribute::ZExt);
    passed->setDoesNotThrow();
    require(passed);
}

} // namespace gridsan::compiler
