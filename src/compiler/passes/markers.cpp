#include "compiler/passes/markers.h"

#include "abi/primitive_codes.h"
#include "compiler/library/pack_format.h"
#include "support/error.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace gridsan::compiler {
namespace {

using namespace llvm;

constexpr StringRef marker_prefix = "gridsan.";

// In the order of Marker.
constexpr std::array marker_names{
    "member",      "declare",      "keep",          "load",          "store",      "atomic",      "reset",
    "undefined",   "use",          "divide",        "argument",      "view_field", "decode",      "query",
    "barrier",     "exchange",     "peek",          "fence",         "return",     "tick",        "yield",
    "async_copy",  "async_wait",   "image_fault",   "print_word",    "print",      "count_block", "count_bound",
    "count_lap",   "host_address", "show",          "pause",         "suspend",    "require",     "lane",
    "shared_load", "shared_store", "shared_atomic", "group_barrier", "lane_epoch", "lane_offer",  "lane_peek"};
static_assert(marker_names.size() == static_cast<std::size_t>(Marker::LanePeek) + 1);

void describe_effects(Function& declaration, Marker marker) {
    declaration.setDoesNotThrow();
    switch (marker) {
    case Marker::Member:
    case Marker::Undefined:
    case Marker::Argument:
    case Marker::ViewField:
    case Marker::Query:
    case Marker::Lane:
        declaration.setDoesNotAccessMemory();
        declaration.setWillReturn();
        declaration.setSpeculatable();
        break;
    case Marker::Declare:
    case Marker::Keep: break;
    case Marker::GroupBarrier:
    case Marker::LaneEpoch:
    case Marker::LaneOffer:
    case Marker::LanePeek: declaration.setConvergent(); [[fallthrough]];
    default:
        declaration.setOnlyAccessesInaccessibleMemory();
        // Merged calls would turn constant operands, such as the object, into phis.
        declaration.addFnAttr(Attribute::NoMerge);
    }
}

Function* declare_marker(Module& module, Marker marker, FunctionType* type) {
    const std::string name = (marker_prefix + marker_names[static_cast<std::size_t>(marker)]).str();
    for (unsigned overload = 0;; ++overload) {
        const std::string candidate = overload == 0 ? name : name + "." + std::to_string(overload);
        Function* declaration = module.getFunction(candidate);
        if (declaration == nullptr) {
            declaration = Function::Create(type, GlobalValue::ExternalLinkage, candidate, module);
            describe_effects(*declaration, marker);
        }
        if (declaration->getFunctionType() == type)
            return declaration;
    }
}

StringRef callee_name(const Value& value) {
    const auto* call = dyn_cast<CallInst>(&value);
    const Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
    return callee != nullptr && callee->isDeclaration() ? callee->getName() : "";
}

} // namespace

CallInst* call_marker(Builder& builder, Marker marker, Type* result, ArrayRef<Value*> operands) {
    const auto types = map_to_vector(operands, [](Value* operand) { return operand->getType(); });
    Module& module = *builder.GetInsertBlock()->getModule();
    return builder.CreateCall(declare_marker(module, marker, FunctionType::get(result, types, false)), operands);
}

CallInst* call_marker(Builder& builder, Marker marker, ArrayRef<Value*> operands) {
    return call_marker(builder, marker, builder.getVoidTy(), operands);
}

void append_operands(CallInst& call, ArrayRef<Value*> operands) {
    SmallVector<Value*> all(call.args());
    append_range(all, operands);
    Builder builder(&call);
    replace_and_erase(call, call_marker(builder, *marker_of(call), call.getType(), all));
}

std::optional<Marker> marker_of(const Value& value) {
    static const auto by_name = [] {
        StringMap<Marker> map;
        for (const auto [index, name] : enumerate(marker_names))
            map[name] = static_cast<Marker>(index);
        return map;
    }();
    StringRef name = callee_name(value);
    if (!name.consume_front(marker_prefix))
        return std::nullopt;
    const auto found = by_name.find(name.split('.').first);
    return found != by_name.end() ? std::optional(found->second) : std::nullopt;
}

SmallVector<CallInst*> find_markers(Function& function, std::initializer_list<Marker> markers) {
    SmallVector<CallInst*> found;
    for (Instruction& instruction : instructions(function))
        if (const auto marker = marker_of(instruction); marker && is_contained(markers, *marker))
            found.push_back(cast<CallInst>(&instruction));
    return found;
}

bool is_access(const Value& value) {
    const auto marker = marker_of(value);
    return marker == Marker::Load || marker == Marker::Store || marker == Marker::Atomic;
}

StringRef primitive_of(const Value& value) {
    StringRef name = pack::split_symbol(callee_name(value)).first;
    return name.consume_front("__gridsan_") ? name : "";
}

std::uint64_t constant_operand(const CallInst& call, unsigned index) {
    const auto* constant = dyn_cast<ConstantInt>(call.getArgOperand(index));
    if (constant == nullptr)
        throw Error("argument " + std::to_string(index) + " of " + callee_name(call).str() + " is not a constant");
    return constant->getZExtValue();
}

unsigned element_count(const Type* type) {
    return type->isVectorTy() ? cast<FixedVectorType>(type)->getNumElements() : 1;
}

bool is_zero(const Value* value) {
    return isa<Constant>(value) && cast<Constant>(value)->isNullValue();
}

bool fences_local_memory(const Instruction& barrier) {
    const auto* fences = dyn_cast<ConstantInt>(barrier.getOperand(1));
    return fences != nullptr && (fences->getZExtValue() & GRIDSAN_FENCE_LOCAL) != 0;
}

Type* poison_type(Type* type) {
    if (type->isStructTy())
        return Type::getInt1Ty(type->getContext());
    return type->getWithNewType(Type::getIntNTy(type->getContext(), type->getScalarSizeInBits()));
}

StructType* checked_type(Type* type) {
    return StructType::get(type, poison_type(type), Type::getInt32Ty(type->getContext()));
}

Value* misalignment(Builder& builder, const abi::Site& site, Value* offset) {
    if (site.lane_offset != 0)
        offset = builder.CreateSub(offset, builder.getInt64(site.lane_offset));
    return builder.CreateAnd(offset, site.strictest_alignment() - 1);
}

Value* any_bit(Builder& builder, Value* bits) {
    if (const auto* constant = dyn_cast<Constant>(bits))
        return builder.getInt1(!constant->isNullValue());
    if (const auto* vector = dyn_cast<FixedVectorType>(bits->getType())) {
        Value* merged = builder.CreateExtractElement(bits, std::uint64_t{0});
        for (unsigned lane = 1; lane < vector->getNumElements(); ++lane)
            merged = builder.CreateOr(merged, builder.CreateExtractElement(bits, lane));
        bits = merged;
    }
    return bits->getType()->isIntegerTy(1) ? bits : builder.CreateIsNotNull(bits);
}

void replace_and_erase(Instruction& instruction, Value* replacement) {
    if (!instruction.use_empty() || (instruction.isUsedByMetadata() && replacement != nullptr))
        instruction.replaceAllUsesWith(replacement);
    instruction.eraseFromParent();
}

} // namespace gridsan::compiler
