#include "compiler/passes/pointer_parts.h"

#include "abi/execution.h"
#include "support/error.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>

namespace gridsan::compiler {
namespace {

using namespace llvm;

Value* sum(Builder& builder, Value* left, Value* right) {
    return is_zero(left) ? right : is_zero(right) ? left : builder.CreateAdd(left, right);
}

} // namespace

Pointer PointerParts::of(Value& value) {
    if (const auto known = pointers_.find(&value); known != pointers_.end())
        return known->second;
    if (const auto* global = dyn_cast<GlobalVariable>(&value))
        return into(builder_.getInt32(statics_.object_of(*global)), builder_.getInt64(0));
    if (is_zero(&value) || isa<UndefValue>(value))
        return into(builder_.getInt32(0), builder_.getInt64(0));
    throw Error("pointers to functions are not supported");
}

Pointer PointerParts::into(Value* object, Value* offset) {
    return {{object, offset, builder_.getInt32(0), builder_.getInt64(0), builder_.getInt64(0)}};
}

Pointer PointerParts::advance(GEPOperator& address) {
    MapVector<Value*, APInt> scaled;
    APInt fixed(64, 0);
    address.collectOffset(builder_.GetInsertBlock()->getModule()->getDataLayout(), 64, scaled, fixed);
    Pointer pointer = of(*address.getPointerOperand());
    Value*& offset = pointer.parts[Pointer::offset];
    for (const auto& [index, scale] : scaled)
        offset =
            sum(builder_, offset,
                builder_.CreateMul(builder_.CreateSExtOrTrunc(index, builder_.getInt64Ty()), builder_.getInt(scale)));
    offset = sum(builder_, offset, builder_.getInt(fixed));
    return pointer;
}

Pointer PointerParts::confine(const Pointer& pointer, std::uint32_t member) {
    Value* size = builder_.getInt64(tables_.code.members[member].size);
    Pointer confined{{pointer[Pointer::object], pointer[Pointer::offset], builder_.getInt32(member),
                      pointer[Pointer::offset], size}};
    if (is_zero(pointer[Pointer::member]))
        return confined;
    // A pointer that has left its outer array stays answerable to that one.
    Value* outer_offset = builder_.CreateSub(pointer[Pointer::offset], pointer[Pointer::member_start]);
    Value* has_left = builder_.CreateAnd(builder_.CreateIsNotNull(pointer[Pointer::member]),
                                         builder_.CreateICmpUGE(outer_offset, pointer[Pointer::member_size]));
    for (const auto part : {Pointer::member, Pointer::member_start, Pointer::member_size})
        confined.parts[part] = builder_.CreateSelect(has_left, pointer[part], confined[part]);
    return confined;
}

Value* PointerParts::view_field(Value* object, std::size_t field_offset) {
    if (is_zero(object))
        return builder_.getInt64(0);
    return call_marker(builder_, Marker::ViewField, builder_.getInt64Ty(), {object, builder_.getInt32(field_offset)});
}

Value* PointerParts::address(const Pointer& pointer) {
    return sum(builder_, view_field(pointer[Pointer::object], offsetof(abi::ObjectView, address)),
               pointer[Pointer::offset]);
}

Value* PointerParts::escape(const Pointer& pointer) {
    escaped_objects_.push_back(pointer[Pointer::object]);
    return address(pointer);
}

Pointer PointerParts::decode(Value* address) {
    tables_.code.decodes_pointers = true;
    Value* object = call_marker(builder_, Marker::Decode, builder_.getInt32Ty(), {address});
    return into(object, builder_.CreateSub(address, view_field(object, offsetof(abi::ObjectView, address))));
}

SmallVector<Value*, 12> PointerParts::place(std::uint32_t site, const Pointer& pointer, std::uint64_t size) {
    Value* left_member = builder_.getInt32(0);
    Value* member_offset = builder_.getInt64(0);
    if (!is_zero(pointer[Pointer::member]) && size != 0) {
        member_offset = builder_.CreateSub(pointer[Pointer::offset], pointer[Pointer::member_start]);
        // An access wider than the array is a cast of the struct's start, not a subscript.
        Value* last_start = builder_.CreateSub(pointer[Pointer::member_size], builder_.getInt64(size));
        Value* leaves =
            builder_.CreateAnd(builder_.CreateIsNotNeg(last_start), builder_.CreateICmpUGT(member_offset, last_start));
        left_member = builder_.CreateSelect(leaves, pointer[Pointer::member], builder_.getInt32(0));
    }
    return {builder_.getInt32(site), pointer[Pointer::object], pointer[Pointer::offset], left_member,
            member_offset,           builder_.getInt32(0)};
}

void PointerParts::record_escapes() {
    for (const Value* escaped : escaped_objects_)
        for (const std::uint32_t object : possible_objects(*escaped, tables_.code))
            tables_.code.objects[object].escapes = object != 0;
}

} // namespace gridsan::compiler
