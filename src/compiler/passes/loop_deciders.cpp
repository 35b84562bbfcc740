#include "compiler/passes/loop_deciders.h"

#include "abi/primitive_codes.h"

#include <llvm/IR/PatternMatch.h>

namespace gridsan::compiler {
namespace {

using namespace llvm;
using namespace llvm::PatternMatch;

/// An offset as a value plus a constant; the value is null if there is only the constant.
std::pair<const Value*, std::int64_t> split_offset(const Value* offset) {
    std::int64_t fixed = 0;
    const APInt* step = nullptr;
    for (const Value* rest = nullptr; match(offset, m_Add(m_Value(rest), m_APInt(step))); offset = rest)
        fixed += step->getSExtValue();
    if (match(offset, m_APInt(step)))
        return {nullptr, fixed + step->getSExtValue()};
    return {offset, fixed};
}

bool are_apart(const CallInst& read, const CallInst& write, const abi::KernelCode& code) {
    const auto [read_base, read_start] = split_offset(read.getArgOperand(place_offset));
    const auto [write_base, write_start] = split_offset(write.getArgOperand(place_offset));
    const bool has_fixed_base = read_base == nullptr || marker_of(*read_base) == Marker::ViewField;
    const auto size = [&](const CallInst& access) { return code.sites[constant_operand(access, place_site)].size; };
    return read_base == write_base && has_fixed_base && is_access(write) &&
           (read_start + size(read) <= write_start || write_start + size(write) <= read_start);
}

} // namespace

DeciderAnalysis::DeciderAnalysis(Function& kernel, const abi::KernelCode& code)
    : code_(code), controlling_branches_(find_control_dependence(kernel)),
      exchanges_(find_markers(kernel, {Marker::Exchange})) {
    for (CallInst* write : find_markers(kernel, {Marker::Store, Marker::Atomic, Marker::AsyncCopy}))
        if (marker_of(*write) != Marker::Atomic || constant_operand(*write, atomic_operation) != GRIDSAN_ATOMIC_LOAD)
            for (const std::uint32_t object : possible_objects(*write->getArgOperand(place_object), code))
                writes_by_object_[object].push_back(write);
}

Deciders DeciderAnalysis::of(const Loop& loop) const {
    Deciders deciders;
    SetVector<Instruction*> slice;
    const auto include = [&](Value* value) {
        if (auto* instruction = dyn_cast<Instruction>(value); instruction != nullptr && loop.contains(instruction))
            slice.insert(instruction);
    };
    for (BasicBlock* block : loop.blocks())
        if (loop.isLoopExiting(block))
            include(block->getTerminator());

    for (std::size_t next = 0; next < slice.size();) { // The slice grows on the way.
        Instruction& instruction = *slice[next++];
        for_each(instruction.operand_values(), include);
        for_each(controlling_branches_.lookup(instruction.getParent()), include);
        const auto marker = marker_of(instruction);
        if (auto* phi = dyn_cast<PHINode>(&instruction)) {
            for (BasicBlock* from : phi->blocks())
                include(from->getTerminator());
            if (phi->getParent() == loop.getHeader())
                deciders.variables.push_back(phi);
        } else if (marker == Marker::Peek || marker == Marker::Exchange) {
            deciders.asks_other_lanes = true;
            for_each(exchanges_, include);
        } else if (marker == Marker::Load || marker == Marker::Atomic) {
            auto& read = cast<CallInst>(instruction);
            deciders.reads.push_back(&read);
            for (const std::uint32_t object : possible_objects(*read.getArgOperand(place_object), code_))
                if (const auto writes = writes_by_object_.find(object); writes != writes_by_object_.end())
                    for (CallInst* write : writes->second)
                        if (!are_apart(read, *write, code_) && deciders.writes.insert(write))
                            include(write);
        }
    }
    return deciders;
}

} // namespace gridsan::compiler
