#include "abi/device_limits.h"
#include "abi/execution.h"
#include "compiler/targets/native_code.h"
#include "compiler/vector/batch.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Target/TargetMachine.h>

namespace gridsan::compiler {
namespace {

using namespace llvm;

constexpr unsigned usual_lanes = 16;

/// The values that are computed from these by arithmetic, and their users.
SetVector<const Value*> derived_from(SetVector<const Value*> values) {
    for (std::size_t next = 0, seeds = values.size(); next < values.size(); ++next)
        if (next < seeds || isa<BinaryOperator, CastInst, PHINode, FreezeInst>(values[next]))
            values.insert(values[next]->user_begin(), values[next]->user_end());
    return values;
}

/// Whether each lane seems to walk a long row of its own. Such rows tend to lie a power of two apart, and then many
/// lanes keep driving each other out of the cache.
bool walks_far_rows(Function& kernel) {
    constexpr std::uint64_t far = 256;
    SetVector<const Value*> ids;
    for (const CallInst* query : find_markers(kernel, {Marker::Query}))
        if (constant_operand(*query, 0) == GRIDSAN_GLOBAL_ID &&
            query->getArgOperand(1) == ConstantInt::get(query->getArgOperand(1)->getType(), 0))
            ids.insert(query);
    const auto is_far_product = [](const Value* value) {
        const auto* product = dyn_cast<BinaryOperator>(value);
        return product != nullptr && product->getOpcode() == Instruction::Mul &&
               none_of(product->operand_values(), [](const Value* factor) {
                   return isa<ConstantInt>(factor) && cast<ConstantInt>(factor)->getLimitedValue() < far;
               });
    };
    const SetVector<const Value*> from_ids = derived_from(ids);
    const auto products = make_filter_range(from_ids, is_far_product);
    const SetVector<const Value*> far_values = derived_from({products.begin(), products.end()});
    const DominatorTree dominators(kernel);
    const LoopInfo loops(dominators);
    return any_of(find_markers(kernel, {Marker::Load, Marker::Store}), [&](const CallInst* access) {
        return loops.getLoopFor(access->getParent()) != nullptr &&
               far_values.contains(access->getArgOperand(place_offset));
    });
}

/// Two of the processor's vectors hide the latency of each operation, and halve the calls of the runtime. They also
/// take longer to compile.
bool pays_to_be_wide(Function& kernel, const abi::KernelCode& code) {
    constexpr std::uint64_t most_instructions = 3000;
    const std::uint64_t vector_bits = host_machine(Effort::Optimised)
                                          .getTargetTransformInfo(kernel)
                                          .getRegisterBitWidth(TargetTransformInfo::RGK_FixedWidthVector);
    return vector_bits >= 32 * usual_lanes && code.instructions <= most_instructions && !walks_far_rows(kernel);
}

} // namespace

Batch choose_batch(Function& kernel, const abi::KernelCode& code, const abi::KernelRequest& request) {
    Batch batch{usual_lanes, request.local_size, request.has_pointer_offsets, request.has_idle_lanes,
                request.loose_objects};
    const std::uint32_t row = batch.local_size[0];
    const bool fills_wide_batches = row % abi::max_lanes == 0 || (row == batch.items() && row >= 2 * abi::max_lanes);
    if (any_of(code.suspensions, [](const abi::Suspension& place) { return place.is_sub_group; }))
        batch.lanes = abi::sub_group_size;
    else if (fills_wide_batches && pays_to_be_wide(kernel, code))
        batch.lanes = abi::max_lanes;
    else if (row != batch.items() && row % usual_lanes == usual_lanes / 2)
        batch.lanes /= 2; // A batch that stays in one row of the group can load rows of memory.
    batch.lanes = std::min<unsigned>(batch.lanes, PowerOf2Ceil(batch.items()));
    return batch;
}

} // namespace gridsan::compiler
