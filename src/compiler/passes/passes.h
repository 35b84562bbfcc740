#pragma once

#include "compiler/passes/markers.h"
#include "compiler/passes/tables.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>

/// The passes that every tier shares, in the order that they run. Each has a file of its name.
namespace gridsan::compiler {

/// Loads the functions that the kernel calls, and deletes all others. It is in inline_calls.cpp.
void keep_only_callees(llvm::Function& kernel);

// These run on each function as Clang left it, since inlining folds away the shapes that they look for.

/// Turns Clang's load and store of a whole vector into accesses of the lanes that the source names.
void narrow_vector_accesses(llvm::Function& function, Tables& tables);
/// Confines pointers to the member array, or row, that they come from.
void mark_members(llvm::Function& function, Tables& tables);
/// Marks where each variable comes into scope, and keeps its debug description on its alloca.
/// Only show_variables needs the debug records.
void mark_declarations(llvm::Function& function, bool keeps_debug_records);
/// Gives a meaning to overflow, shifts too far and conversions out of range, before any folding can rule them out.
void define_arithmetic(llvm::Function& function);
/// Marks integer divisions, and keeps them from trapping: a zero divisor gives 0, and overflow wraps.
void guard_divisions(llvm::Function& function);
/// Marks the `return` statements of functions that hold a barrier.
void mark_returns(llvm::Module& module, Tables& tables);

// These run on the kernel.

inline constexpr llvm::StringRef kept_call_attribute = "gridsan.kept";
/// Inlines every call that has a body and lacks that attribute, and deletes the functions that are then unused.
void inline_calls(llvm::Function& kernel, Tables& tables);
/// Lists the parameters as objects, and gives a by-value struct a private copy.
void bind_parameters(llvm::Function& kernel, const abi::Kernel& info, Tables& tables);
/// Keeps variables in registers where no access to them can be at fault. Removes no other access.
void promote_variables(llvm::Function& kernel, Tables& tables);
/// For the debug tier: turns the debug records into markers, which last through the other passes.
void show_variables(llvm::Function& kernel);
/// Turns every block copy and fill into loads and stores.
void expand_block_operations(llvm::Function& kernel);
/// Gives a meaning to all else that LLVM leaves undefined, so that the optimiser cannot act on a fault.
void define_behaviour(llvm::Function& kernel, Tables& tables);
/// Replaces each pointer by its object and an offset, and each access and primitive by a marker.
void track_pointers(llvm::Function& kernel, Tables& tables);
/// Makes each access fail where it reaches a private variable whose scope has ended. It is in scopes.cpp.
void check_scopes(llvm::Function& kernel, Tables& tables);
/// Makes the plain read that seeds a compare-exchange an atomic one. OpenCL 1.x has no atomic load, and the exchange
/// checks the value.
void adopt_first_guesses(llvm::Function& kernel, Tables& tables);
/// Records what the kernel may do to each object.
void summarise_accesses(llvm::Function& kernel, Tables& tables);
/// For the counting tier: lists what each block would cost on a GPU, counts blocks, and lets loops skip iterations.
void count_work(llvm::Function& kernel, Tables& tables, abi::Language language);

struct LoopMarking {
    bool yields = true; ///< Whether loops hand control back when their fuel runs out.
};
/// Tells each suspension which iteration of which loops it is in.
void mark_loops(llvm::Function& kernel, Tables& tables, LoopMarking config);

struct DefinednessTracking {
    bool origins = true;
};
/// Computes, beside each value, which of its bits are undefined and why, and marks where that matters.
void track_definedness(llvm::Function& kernel, Tables& tables, DefinednessTracking config);
/// Flags the checked branches that decide whether a barrier is reached.
void mark_barrier_guards(llvm::Function& kernel, Tables& tables);

struct Splitting {
    unsigned recomputation_budget = 0; ///< Instructions that may compute a value again, rather than save it.
};
/// Makes a function resumable at each Suspend marker, keeping its live values and allocas in `frame`. The frame's
/// first four bytes say where to resume, 0 being the start. Returns the frame's size.
std::uint64_t split_at_suspensions(llvm::Function& function, llvm::Argument& frame, Splitting config = {});

// Helpers that several passes share.

/// The debug description that mark_declarations kept; null for a temporary.
const llvm::DIVariable* variable_of(const llvm::AllocaInst& alloca);
/// The source variable that a register stands for; empty if there is none.
std::string variable_name(const llvm::Value& value);
/// Remembers, for mark_loops, a test of a variable that is about to be folded because its type decides it.
void note_constant_test(llvm::ICmpInst& test);
/// The objects that an object operand may name. Object 0 stands for any that a decoded pointer may.
llvm::SmallVector<std::uint32_t> possible_objects(const llvm::Value& object, const abi::KernelCode& code);
/// The uses of a value that its definition does not dominate.
llvm::SmallVector<llvm::Use*, 2> uses_out_of_reach(llvm::Instruction& value, const llvm::DominatorTree& dominators);
/// Copies up to abi::max_access_bytes with one access on a side that is checked, and word by word on one that is not.
void expand_copy(llvm::MemTransferInst& copy, bool checks_source, bool checks_target);

} // namespace gridsan::compiler
