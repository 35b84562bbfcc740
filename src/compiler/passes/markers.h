#pragma once

#include "abi/kernel_code.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Instructions.h>

#include <optional>

namespace gridsan::compiler {

using Builder = llvm::IRBuilder<>;

/// Calls that stand for checked operations until a tier lowers them. A "place" is the six operands of PlaceOperand,
/// and a "checked" result is {value, poison, origin}. Poison, origin and blame operands are zero until
/// track_definedness fills them in.
enum class Marker {
    Member,      // (pointer, member) -> pointer that is confined to the member array
    Declare,     // (alloca): a variable comes into scope with no value; its debug location tells the scope
    Keep,        // (alloca): hides a variable from promotion
    Load,        // (place) -> checked
    Store,       // (place, value, poison, origin)
    Atomic,      // (place, operation, operand, expected, order, scope, blame) -> checked
    Reset,       // (object): a private object comes into scope with no value
    Undefined,   // (object) -> the value of a variable that was never assigned
    Use,         // (site, blame)
    Divide,      // (site, divisor) until track_definedness, then (site, divisor is zero)
    Argument,    // (object) -> a scalar or vector parameter
    ViewField,   // (object, byte offset into abi::ObjectView) -> i64
    Decode,      // (address) -> object
    Query,       // (what, dimension) -> i64
    Barrier,     // (suspension, fences, iteration of each enclosing loop...)
    Exchange,    // (suspension, bits, poison, origin, iteration of each enclosing loop...) -> lanes that take part
    Peek,        // (scope, index) -> checked
    Fence,       // (fences, order, scope)
    Return,      // (site)
    Tick,        // () -> whether the fuel has run out
    Yield,       // (suspension, endless loops, iteration and signature of each enclosing loop...)
    AsyncCopy,   // (place, place, count, to stride, from stride, element bytes, event) -> event
    AsyncWait,   // (site, event)
    ImageFault,  // (site, object, x, y, z, flags, blame)
    PrintWord,   // (bits)
    Print,       // (site, format address) -> i32
    CountBlock,  // (block)
    CountBound,  // (bound, its distance as the bits of a double)
    CountLap,    // (loop) -> i64 iterations to skip
    HostAddress, // (pointer) until track_pointers, then (object, offset) -> i64 that a debugger can follow
    Show,        // (value): a variable's new value or place; see shown_metadata
    Pause,       // (site, bytes just stored): a debugger may stop here
    Suspend,     // (result): split_at_suspensions returns the result here, and resumes after it
    // The rest belong to the vector tier.
    Require,      // (condition): the vector tier gives the group up unless it holds
    Lane,         // () -> i32 index of the work-item in its batch
    SharedLoad,   // (object, offset) -> the scalar or vector
    SharedStore,  // (object, offset, element...)
    SharedAtomic, // (object, offset, operation, bytes, operand, expected) -> i64
    GroupBarrier, // (key, fences, the words of an abi::VectorCopy...)
    LaneEpoch,    // (whether the sub-group starts its turn); see abi::VectorContext::epoch
    LaneOffer,    // (bits) -> lanes that take part
    LanePeek,     // (index) -> i64
};

enum PlaceOperand : unsigned {
    place_site,
    place_object,
    place_offset,
    place_member,
    place_member_offset,
    place_blame,
    place_operands
};

enum StoreOperand : unsigned { store_value = place_operands, store_poison, store_origin };

enum AtomicOperand : unsigned {
    atomic_operation = place_operands,
    atomic_operand,
    atomic_expected,
    atomic_order,
    atomic_scope,
    atomic_blame
};

enum CheckedField : unsigned { checked_value, checked_poison, checked_origin };

/// On a Load that the source calls volatile.
inline constexpr llvm::StringRef volatile_metadata = "gridsan.volatile";
/// On a load or store of one lane: its offset in the vector, and the vector's alignment.
inline constexpr llvm::StringRef lane_metadata = "gridsan.lane";
/// On a Show: the variable, and the DIExpression that leads from the operand to it.
inline constexpr llvm::StringRef shown_metadata = "gridsan.shown";

llvm::CallInst* call_marker(Builder& builder, Marker marker, llvm::Type* result, llvm::ArrayRef<llvm::Value*> operands);
llvm::CallInst* call_marker(Builder& builder, Marker marker, llvm::ArrayRef<llvm::Value*> operands);
/// Replaces a marker by one with further operands.
void append_operands(llvm::CallInst& call, llvm::ArrayRef<llvm::Value*> operands);

std::optional<Marker> marker_of(const llvm::Value& value);
llvm::SmallVector<llvm::CallInst*> find_markers(llvm::Function& function, std::initializer_list<Marker> markers);
bool is_access(const llvm::Value& value);

/// The unmangled name of a called primitive after `__gridsan_`; empty for anything else.
llvm::StringRef primitive_of(const llvm::Value& value);

/// An operand that must be a constant.
std::uint64_t constant_operand(const llvm::CallInst& call, unsigned index);

/// 1 for anything but a vector.
unsigned element_count(const llvm::Type* type);
bool is_zero(const llvm::Value* value);
/// Of a Barrier or a GroupBarrier, if that is certain.
bool fences_local_memory(const llvm::Instruction& barrier);

/// Integers of the same shape, one poison bit for each bit. A struct has a single bit.
llvm::Type* poison_type(llvm::Type* type);
llvm::StructType* checked_type(llvm::Type* type);

/// abi::Site::misalignment, as code.
llvm::Value* misalignment(Builder& builder, const abi::Site& site, llvm::Value* offset);

/// Whether any bit of an integer or integer vector is set.
llvm::Value* any_bit(Builder& builder, llvm::Value* bits);

void replace_and_erase(llvm::Instruction& instruction, llvm::Value* replacement);

} // namespace gridsan::compiler
