#include "compiler/vector/contests.h"

#include "abi/primitive_codes.h"
#include "compiler/passes/markers.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/CFG.h>

#include <map>
#include <set>

namespace gridsan::compiler {
namespace {

using namespace llvm;

bool ends_local_interval(const Instruction& instruction) {
    return marker_of(instruction) == Marker::GroupBarrier && fences_local_memory(instruction);
}

/// Every shared access and async copy that a work-item can make from `start` until its next barrier.
SmallVector<const CallInst*> accesses_in_interval(const Instruction& start) {
    SmallVector<const CallInst*> accesses;
    SetVector<const Instruction*> entries;
    entries.insert(&start);
    for (std::size_t next = 0; next < entries.size(); ++next) {
        for (const Instruction* at = entries[next]; at != nullptr && !ends_local_interval(*at);
             at = at->getNextNode()) {
            const auto marker = marker_of(*at);
            if (marker == Marker::SharedLoad || marker == Marker::SharedStore || marker == Marker::SharedAtomic ||
                (marker == Marker::GroupBarrier &&
                 at->getOperand(1) == ConstantInt::get(at->getOperand(1)->getType(), abi::starts_copy)))
                accesses.push_back(cast<CallInst>(at));
            if (at->isTerminator())
                for (const BasicBlock* successor : successors(at))
                    entries.insert(&successor->front());
        }
    }
    return accesses;
}

/// The reads and local atomics that something in this kernel could race with.
DenseSet<const Instruction*> find_contested(Function& lane, const abi::KernelCode& code) {
    DenseSet<const Instruction*> contested;
    for (const CallInst* read : find_markers(lane, {Marker::SharedLoad}))
        if (const std::uint64_t object = constant_operand(*read, 0);
            object < code.objects.size() && code.objects[object].is_written && !code.objects[object].is_local())
            contested.insert(read);

    SmallVector<const Instruction*> starts{&lane.getEntryBlock().front()};
    for (const CallInst* barrier : find_markers(lane, {Marker::GroupBarrier}))
        if (ends_local_interval(*barrier))
            starts.push_back(barrier->getNextNode());
    for (const Instruction* start : starts) {
        const auto accesses = accesses_in_interval(*start);
        std::map<std::uint64_t, std::set<Marker>> kinds;
        bool copies = false;
        for (const CallInst* access : accesses) {
            copies |= marker_of(*access) == Marker::GroupBarrier;
            if (marker_of(*access) != Marker::GroupBarrier)
                kinds[constant_operand(*access, 0)].insert(*marker_of(*access));
        }
        for (const CallInst* access : accesses) {
            if (marker_of(*access) == Marker::GroupBarrier)
                continue;
            const std::uint64_t object = constant_operand(*access, 0);
            if (object < code.objects.size() && code.objects[object].is_local() && (copies || kinds[object].size() > 1))
                contested.insert(access);
        }
    }
    return contested;
}

std::uint64_t bits_of(const CallInst& access) {
    if (marker_of(access) == Marker::SharedLoad)
        return access.getType()->getPrimitiveSizeInBits();
    return (access.arg_size() - 2) * access.getArgOperand(2)->getType()->getPrimitiveSizeInBits();
}

/// Whether no barrier lies between two instructions, of which the first dominates the second.
bool share_interval(const Instruction& first, const Instruction& second) {
    SetVector<const Instruction*> ends;
    ends.insert(&second);
    for (std::size_t next = 0; next < ends.size(); ++next) {
        for (const Instruction* at = ends[next]; at != nullptr && at != &first; at = at->getPrevNode()) {
            if (marker_of(*at) == Marker::GroupBarrier || marker_of(*at) == Marker::LaneEpoch)
                return false;
            if (at->getPrevNode() == nullptr)
                for (const BasicBlock* predecessor : predecessors(at->getParent()))
                    ends.insert(predecessor->getTerminator());
        }
    }
    return true;
}

/// Lets the first of a work-item's accesses to the same bytes take them for itself, where one of them writes.
class Leadership {
public:
    Leadership(Function& lane, const abi::KernelCode& code) : code_(code), dominators_(lane), post_dominators_(lane) {}

    void assign(DenseMap<const Instruction*, abi::Contest>& contests) {
        std::map<std::tuple<std::uint64_t, const Value*, std::uint64_t>, SmallVector<const CallInst*>> by_place;
        for (const DomTreeNode* node : depth_first(dominators_.getRootNode()))
            for (const Instruction& instruction : *node->getBlock())
                if (const auto known = contests.find(&instruction);
                    known != contests.end() && known->second == abi::Contest::Open) {
                    const auto& access = cast<CallInst>(instruction);
                    by_place[{constant_operand(access, 0), access.getArgOperand(1), bits_of(access)}].push_back(
                        &access);
                }
        for (const auto& [place, accesses] : by_place) {
            for (const auto [index, leader] : enumerate(accesses)) {
                if (contests[leader] != abi::Contest::Open)
                    continue;
                const auto followers = followers_of(*leader, ArrayRef(accesses).drop_front(index + 1));
                for (const CallInst* follower : followers)
                    contests[follower] = abi::Contest::Follows;
                if (!followers.empty())
                    contests[leader] = abi::Contest::Leads;
            }
        }
    }

private:
    /// None unless taking the bytes is very unlikely to keep out a work-item that may rightly share them.
    SmallVector<const CallInst*> followers_of(const CallInst& leader, ArrayRef<const CallInst*> later) const {
        constexpr std::size_t most_followers = 64;
        const abi::Object& object = code_.objects[constant_operand(leader, 0)];
        const auto is_store = [](const CallInst* access) { return marker_of(*access) == Marker::SharedStore; };
        SmallVector<const CallInst*> followers;
        bool is_exclusive = false;
        for (const CallInst* access : later.take_front(most_followers)) {
            if (!dominators_.dominates(&leader, access) || !share_interval(leader, *access))
                continue;
            followers.push_back(access);
            const bool is_certain = post_dominators_.dominates(access->getParent(), leader.getParent());
            is_exclusive |= is_store(&leader)
                                ? !is_store(access) && is_certain
                                : is_store(access) &&
                                      (is_certain || (object.is_local() && !isa<Constant>(leader.getArgOperand(1))));
        }
        return is_exclusive ? followers : SmallVector<const CallInst*>();
    }

    const abi::KernelCode& code_;
    DominatorTree dominators_;
    PostDominatorTree post_dominators_;
};

} // namespace

DenseMap<const Instruction*, abi::Contest> find_contests(Function& lane, const abi::KernelCode& code) {
    const DenseSet<const Instruction*> contested = find_contested(lane, code);
    DenseMap<const Instruction*, abi::Contest> contests;
    for (const CallInst* access : find_markers(lane, {Marker::SharedLoad, Marker::SharedStore})) {
        if (constant_operand(*access, 0) >= code.objects.size())
            contests[access] = abi::Contest::Follows;
        else if (marker_of(*access) == Marker::SharedStore || contested.contains(access))
            contests[access] = abi::Contest::Open;
        else
            contests[access] = abi::Contest::Absent;
    }
    Leadership(lane, code).assign(contests);
    for (const CallInst* atomic : find_markers(lane, {Marker::SharedAtomic}))
        contests[atomic] = code.objects[constant_operand(*atomic, 0)].is_local() && !contested.contains(atomic)
                               ? abi::Contest::Absent
                               : abi::Contest::Open;
    return contests;
}

} // namespace gridsan::compiler
