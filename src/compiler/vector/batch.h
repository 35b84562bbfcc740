#pragma once

#include "abi/kernel_code.h"
#include "compiler/passes/markers.h"

#include <stdexcept>

/// The vector tier runs a batch of work-items at once, one in each lane of LLVM's vector types. It never describes a
/// fault: wherever a check fails, or it cannot be sure, it gives the work-group up, and the exact tier runs that again.
namespace gridsan::compiler {

/// The vector tier cannot run this kernel, which costs only speed.
class NotVectorisable : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// What the code is specialised on.
struct Batch {
    unsigned lanes = 0;
    std::array<std::uint32_t, 3> local_size{};
    bool has_pointer_offsets = false;
    bool has_idle_lanes = false;
    std::vector<std::uint32_t> loose_objects;

    [[nodiscard]] std::uint32_t items() const { return local_size[0] * local_size[1] * local_size[2]; }
    [[nodiscard]] std::uint32_t count() const { return (items() + lanes - 1) / lanes; }
};

/// The parameters of the function that runs one batch to its next barrier.
enum BatchParameter : unsigned { batch_context, batch_frame, batch_index };

/// Its results. Any other stands for a barrier and the iterations of the loops around it.
enum BatchResult : std::uint64_t { batch_finished, batch_suspect, batch_at_barrier };

// The stages, each in a file of its name.

Batch choose_batch(llvm::Function& kernel, const abi::KernelCode& code, const abi::KernelRequest& request);
/// Turns a checked kernel into the code of one lane, in which every check is a Require or a shared access.
llvm::Function& lower_checks(llvm::Function& kernel, const abi::KernelCode& code, const Batch& batch);
/// Optimises one lane's code, and leaves it in the form that vectorise takes: scalar values, two-way branches, one
/// return, and loops in LCSSA form with a latch of their own.
void prepare_lane(llvm::Function& lane);
/// Replaces one lane's code by that of a whole batch.
llvm::Function& vectorise(llvm::Function& lane, const abi::KernelCode& code, const Batch& batch);

/// A value's bits as integers of `bits` each, lowest address first, and the reverse.
llvm::SmallVector<llvm::Value*> split_bits(Builder& builder, llvm::Value* value, unsigned bits);
llvm::Value* join_bits(Builder& builder, llvm::ArrayRef<llvm::Value*> pieces, llvm::Type* type);

llvm::SmallVector<llvm::Value*> elements_of(Builder& builder, llvm::Value* value);

} // namespace gridsan::compiler
