#include "abi/primitive_codes.h"
#include "compiler/passes/passes.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>

namespace gridsan::compiler {
namespace {

using namespace llvm;

void record_access(const Value& object, bool reads, bool writes, const abi::Site& site, std::uint32_t granule,
                   abi::KernelCode& code) {
    for (const std::uint32_t index : possible_objects(object, code)) {
        abi::Object& accessed = code.objects[index];
        accessed.is_read |= reads;
        accessed.is_written |= writes;
        accessed.has_plain_access |= site.kind != abi::SiteKind::Atomic;
        accessed.is_only_added_to &= site.kind == abi::SiteKind::Atomic;
        accessed.granule = std::min(accessed.granule, granule);
        accessed.alignment = std::max(accessed.alignment, site.strictest_alignment());
        code.writes_anywhere |= writes && index == 0;
    }
}

void record_access(CallInst& access, abi::KernelCode& code) {
    const abi::Site& site = code.sites[constant_operand(access, place_site)];
    const Value& object = *access.getArgOperand(place_object);
    const std::uint32_t granule = MinAlign(site.size, site.alignment);
    if (site.kind != abi::SiteKind::Atomic)
        return record_access(object, site.kind == abi::SiteKind::Read, site.kind == abi::SiteKind::Write, site, granule,
                             code);

    const std::uint64_t operation = constant_operand(access, atomic_operation);
    record_access(object, operation != GRIDSAN_ATOMIC_STORE, operation != GRIDSAN_ATOMIC_LOAD, site, granule, code);
    for (const std::uint32_t index : possible_objects(object, code))
        code.objects[index].is_only_added_to &=
            operation == GRIDSAN_ATOMIC_ADD && site.size == sizeof(std::uint32_t) && access.use_empty();
    code.depends_on_order |= !access.use_empty() && any_of(possible_objects(object, code), [&](std::uint32_t index) {
        return !code.objects[index].is_local();
    });
    const auto* order = dyn_cast<ConstantInt>(access.getArgOperand(atomic_order));
    code.synchronises |= order == nullptr || order->getZExtValue() >= GRIDSAN_ACQUIRE;
}

/// The value that a write stores whenever it runs, in whole elements; null if that may change.
const Value* fixed_value(const Instruction& write, const abi::KernelCode& code) {
    if (marker_of(write) != Marker::Store)
        return nullptr;
    const abi::Site& site = code.sites[constant_operand(cast<CallInst>(write), place_site)];
    const Value* value = write.getOperand(store_value);
    return site.size == site.alignment && (isa<Constant>(value) || marker_of(*value) == Marker::Argument) ? value
                                                                                                          : nullptr;
}

void find_single_values(Function& kernel, abi::KernelCode& code) {
    DenseMap<std::uint32_t, const Value*> values;
    for (const CallInst* write : find_markers(kernel, {Marker::Store, Marker::Atomic, Marker::AsyncCopy})) {
        const Value* value = fixed_value(*write, code);
        for (const std::uint32_t object : possible_objects(*write->getArgOperand(place_object), code))
            if (const Value*& known = values.try_emplace(object, value).first->second; known != value)
                known = nullptr;
    }
    for (const auto& [object, value] : values)
        code.objects[object].gets_one_value = value != nullptr && !code.writes_anywhere;
}

bool sees_groups(const Instruction& instruction) {
    const auto marker = marker_of(instruction);
    if (marker != Marker::Query)
        return marker == Marker::Barrier || marker == Marker::Exchange || marker == Marker::Peek ||
               marker == Marker::AsyncCopy || marker == Marker::AsyncWait;
    const std::uint64_t what = constant_operand(cast<CallInst>(instruction), 0);
    return !instruction.use_empty() && what != GRIDSAN_GLOBAL_ID && what != GRIDSAN_GLOBAL_SIZE &&
           what != GRIDSAN_DIMENSIONS;
}

} // namespace

SmallVector<std::uint32_t> possible_objects(const Value& object, const abi::KernelCode& code) {
    SmallSetVector<std::uint32_t, 4> objects;
    SmallSetVector<const Value*, 8> sources;
    sources.insert(&object);
    for (std::size_t next = 0; next < sources.size(); ++next) {
        const Value* source = sources[next];
        if (const auto* constant = dyn_cast<ConstantInt>(source)) {
            objects.insert(constant->getZExtValue());
        } else if (const auto* phi = dyn_cast<PHINode>(source)) {
            sources.insert(phi->value_op_begin(), phi->value_op_end());
        } else if (const auto* select = dyn_cast<SelectInst>(source)) {
            sources.insert(select->getTrueValue());
            sources.insert(select->getFalseValue());
        } else {
            for (const auto [index, candidate] : enumerate(code.objects))
                if (index == 0 || candidate.escapes)
                    objects.insert(index);
        }
    }
    return {objects.begin(), objects.end()};
}

void summarise_accesses(Function& kernel, Tables& tables) {
    abi::KernelCode& code = tables.code;
    bool has_fences = false;
    bool has_atomics = false;
    for (Instruction& instruction : instructions(kernel)) {
        ++code.instructions;
        const auto marker = marker_of(instruction);
        has_fences |= marker == Marker::Fence;
        has_atomics |= marker == Marker::Atomic;
        code.sees_groups |= sees_groups(instruction);
        code.prints |= marker == Marker::Print;
        if (is_access(instruction)) {
            record_access(cast<CallInst>(instruction), code);
        } else if (marker == Marker::AsyncCopy) {
            const abi::Site& site = code.sites[constant_operand(cast<CallInst>(instruction), place_site)];
            record_access(*instruction.getOperand(place_object), false, true, site, site.alignment, code);
            record_access(*instruction.getOperand(place_operands + place_object), true, false, site, site.alignment,
                          code);
        }
    }
    code.sees_groups |= any_of(code.objects, std::mem_fn(&abi::Object::is_local));
    code.synchronises |= has_fences && has_atomics;
    find_single_values(kernel, code);
}

} // namespace gridsan::compiler
