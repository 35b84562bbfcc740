#include "compiler/passes/poison_rules.h"

#include <llvm/IR/InstVisitor.h>

namespace gridsan::compiler {
namespace {

using namespace llvm;

class PoisonRules : public InstVisitor<PoisonRules, Value*> {
public:
    PoisonRules(Builder& builder, function_ref<Value*(Value*)> poison_of) : builder_(builder), poison_of_(poison_of) {}

    Value* visitAnd(BinaryOperator& mask) { return masked(mask, /*forcing_bit=*/false); }
    Value* visitOr(BinaryOperator& mask) { return masked(mask, /*forcing_bit=*/true); }
    Value* visitXor(BinaryOperator& operation) { return either(operation); }
    Value* visitAdd(BinaryOperator& sum) { return carried(either(sum)); }
    Value* visitSub(BinaryOperator& difference) { return carried(either(difference)); }
    Value* visitShl(BinaryOperator& shift) { return shifted(shift); }
    Value* visitLShr(BinaryOperator& shift) { return shifted(shift); }
    Value* visitAShr(BinaryOperator& shift) { return shifted(shift); }

    Value* visitMul(BinaryOperator& product) {
        Value* result = carried(either(product));
        for (Value* factor : product.operands())
            result = builder_.CreateSelect(builder_.CreateIsNull(merge(factor, poison_of_(factor))),
                                           Constant::getNullValue(product.getType()), result);
        return result;
    }

    Value* visitICmpInst(ICmpInst& test) {
        Value* unknown = either(test);
        Value* is_unknown = builder_.CreateIsNotNull(unknown);
        if (!test.isEquality())
            return is_unknown;
        Value* known_difference =
            builder_.CreateAnd(builder_.CreateXor(test.getOperand(0), test.getOperand(1)), builder_.CreateNot(unknown));
        return builder_.CreateAnd(is_unknown, builder_.CreateIsNull(known_difference));
    }

    Value* visitCastInst(CastInst& conversion) {
        if (!isa<TruncInst, ZExtInst, SExtInst, BitCastInst>(conversion))
            return visitInstruction(conversion);
        return builder_.CreateCast(conversion.getOpcode(), poison(conversion, 0), poison_type(conversion.getType()));
    }

    Value* visitFreezeInst(FreezeInst& freeze) { return poison(freeze, 0); }

    Value* visitSelectInst(SelectInst& select) {
        Value* chosen = builder_.CreateSelect(select.getCondition(), poison(select, 1), poison(select, 2));
        return merge(chosen, spread(poison(select, 0), chosen->getType()));
    }

    Value* visitExtractElementInst(ExtractElementInst& extract) {
        Value* lane = builder_.CreateExtractElement(poison(extract, 0), extract.getIndexOperand());
        return merge(lane, spread(poison(extract, 1), lane->getType()));
    }

    Value* visitInsertElementInst(InsertElementInst& insert) {
        Value* lanes = builder_.CreateInsertElement(poison(insert, 0), poison(insert, 1), insert.getOperand(2));
        return merge(lanes, spread(poison(insert, 2), lanes->getType()));
    }

    Value* visitShuffleVectorInst(ShuffleVectorInst& shuffle) {
        return builder_.CreateShuffleVector(poison(shuffle, 0), poison(shuffle, 1), shuffle.getShuffleMask());
    }

    Value* visitInstruction(Instruction& instruction) {
        Type* type = poison_type(instruction.getType());
        Value* result = Constant::getNullValue(type);
        for (Value* operand : isa<CallInst>(instruction) ? cast<CallInst>(instruction).args() : instruction.operands())
            result = merge(result, spread(poison_of_(operand), type));
        return result;
    }

private:
    Value* poison(Instruction& user, unsigned operand) { return poison_of_(user.getOperand(operand)); }
    Value* either(Instruction& user) { return merge(poison(user, 0), poison(user, 1)); }

    Value* merge(Value* left, Value* right) {
        return is_zero(left) ? right : is_zero(right) ? left : builder_.CreateOr(left, right);
    }

    /// A carry may take an undefined bit to any place above it.
    Value* carried(Value* bits) { return builder_.CreateOr(bits, builder_.CreateNeg(bits)); }

    /// Fills each lane of `type` whose lane of `bits` has a bit set; if the shapes differ, all or none.
    Value* spread(Value* bits, Type* type) {
        if (is_zero(bits))
            return Constant::getNullValue(type);
        if (CmpInst::makeCmpResultType(bits->getType()) == CmpInst::makeCmpResultType(type))
            return builder_.CreateSExt(builder_.CreateIsNotNull(bits), type);
        return builder_.CreateSelect(any_bit(builder_, bits), Constant::getAllOnesValue(type),
                                     Constant::getNullValue(type));
    }

    /// A defined `forcing_bit` on one side decides the result, whatever the other holds.
    Value* masked(BinaryOperator& mask, bool forcing_bit) {
        Value* result = either(mask);
        for (Value* side : mask.operands())
            result = builder_.CreateAnd(result, merge(forcing_bit ? builder_.CreateNot(side) : side, poison_of_(side)));
        return result;
    }

    Value* shifted(BinaryOperator& shift) {
        Value* moved = builder_.CreateBinOp(shift.getOpcode(), poison(shift, 0), shift.getOperand(1));
        return merge(moved, spread(poison(shift, 1), shift.getType()));
    }

    Builder& builder_;
    function_ref<Value*(Value*)> poison_of_;
};

} // namespace

Value* emit_poison(Builder& builder, Instruction& instruction, function_ref<Value*(Value*)> poison_of) {
    return PoisonRules(builder, poison_of).visit(instruction);
}

} // namespace gridsan::compiler
