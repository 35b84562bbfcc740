#include "compiler/vector/batch.h"

namespace gridsan::compiler {
namespace {

using namespace llvm;

/// Cuts or joins integers of one width into those of another; either width divides the other.
SmallVector<Value*> regroup(Builder& builder, ArrayRef<Value*> parts, unsigned to) {
    const unsigned from = parts.front()->getType()->getIntegerBitWidth();
    if (from % to != 0 && to % from != 0)
        throw NotVectorisable("a value of an odd size");
    SmallVector<Value*> result;
    for (const auto [index, part] : enumerate(parts)) {
        for (unsigned shift = 0; from >= to && shift < from; shift += to)
            result.push_back(
                builder.CreateTrunc(shift != 0 ? builder.CreateLShr(part, shift) : part, builder.getIntNTy(to)));
        if (from >= to)
            continue;
        Value* wide = builder.CreateZExt(part, builder.getIntNTy(to));
        if (const unsigned shift = index * from % to; shift == 0)
            result.push_back(wide);
        else
            result.back() = builder.CreateOr(result.back(), builder.CreateShl(wide, shift));
    }
    return result;
}

} // namespace

SmallVector<Value*> elements_of(Builder& builder, Value* value) {
    if (!value->getType()->isVectorTy())
        return {value};
    SmallVector<Value*> elements;
    for (unsigned index = 0; index < element_count(value->getType()); ++index)
        elements.push_back(builder.CreateExtractElement(value, index));
    return elements;
}

SmallVector<Value*> split_bits(Builder& builder, Value* value, unsigned bits) {
    SmallVector<Value*> elements = elements_of(builder, value);
    for (Value*& element : elements)
        element = builder.CreateBitCast(element, poison_type(element->getType()));
    return regroup(builder, elements, bits);
}

Value* join_bits(Builder& builder, ArrayRef<Value*> pieces, Type* type) {
    Value* result = PoisonValue::get(type);
    for (const auto [index, bits] : enumerate(regroup(builder, pieces, type->getScalarSizeInBits()))) {
        Value* element = builder.CreateBitCast(bits, type->getScalarType());
        result = type->isVectorTy() ? builder.CreateInsertElement(result, element, index) : element;
    }
    return result;
}

} // namespace gridsan::compiler
