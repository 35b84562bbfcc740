#include "compiler/passes/scopes.h"

#include "compiler/passes/passes.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>

namespace gridsan::compiler {
namespace {

using namespace llvm;

bool encloses(const DILocalScope& outer, const DILocalScope& inner) {
    const DIScope* wanted = outer.getNonLexicalBlockFileScope();
    if (isa<DISubprogram>(wanted))
        return true;
    const DIScope* scope = &inner;
    while (scope != wanted && isa<DILexicalBlockBase>(scope))
        scope = scope->getScope();
    return scope == wanted;
}

bool is_named_only_in(const DILocalScope& block, const AllocaInst& variable) {
    SmallSetVector<const Instruction*, 8> addresses;
    addresses.insert(&variable);
    for (std::size_t next = 0; next < addresses.size(); ++next) {
        for (const User* user : addresses[next]->users()) {
            const auto& use = *cast<Instruction>(user);
            if (const DILocation* at = use.getDebugLoc().get(); at != nullptr && !encloses(block, *at->getScope()))
                return false;
            if (isa<GetElementPtrInst, AddrSpaceCastInst, PHINode, SelectInst>(use) || marker_of(use) == Marker::Member)
                addresses.insert(&use);
        }
    }
    return true;
}

bool calls_destructor(const Instruction& instruction) {
    const auto* call = dyn_cast<CallBase>(&instruction);
    const Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
    const DISubprogram* description = callee != nullptr ? callee->getSubprogram() : nullptr;
    return description != nullptr && description->getName().starts_with("~");
}

/// The declarations of the private objects, by object.
using Declarations = DenseMap<std::uint32_t, const CallInst*>;

/// Tests for runs of dead objects, since a pointer that was loaded from memory may name any of hundreds.
Value* points_at_dead_object(Builder& builder, CallInst& access, const Declarations& declarations,
                             const abi::KernelCode& code) {
    const auto is_dead = [&](std::uint32_t object) {
        const CallInst* declaration = declarations.lookup(object);
        return declaration != nullptr && is_out_of_scope(*declaration, access);
    };
    Value* object = access.getArgOperand(place_object);
    SmallVector<std::uint32_t> candidates = possible_objects(*object, code);
    llvm::sort(candidates);
    Value* hits = builder.getFalse();
    for (auto* first = find_if(candidates, is_dead); first != candidates.end();) {
        auto* end = std::find_if_not(first, candidates.end(), is_dead);
        Value* is_in_run = builder.CreateICmpULE(builder.CreateSub(object, builder.getInt32(*first)),
                                                 builder.getInt32(*std::prev(end) - *first));
        hits = is_zero(hits) ? is_in_run : builder.CreateOr(hits, is_in_run);
        first = std::find_if(end, candidates.end(), is_dead);
    }
    return hits;
}

} // namespace

bool has_exact_blocks(ArrayRef<AllocaInst*> variables, const Function& function) {
    return none_of(instructions(function), calls_destructor) && all_of(variables, [](AllocaInst* variable) {
               return all_of(findDVRDeclares(variable), [&](const DbgVariableRecord* declaration) {
                   return is_named_only_in(*declaration->getVariable()->getScope(), *variable);
               });
           });
}

bool is_out_of_scope(const CallInst& declaration, const Instruction& access) {
    const DILocation* declared = declaration.getDebugLoc().get();
    const DILocation* at = access.getDebugLoc().get();
    if (declared == nullptr || at == nullptr)
        return false;
    const DILocation* in_frame = at;
    while (in_frame != nullptr && in_frame->getInlinedAt() != declared->getInlinedAt())
        in_frame = in_frame->getInlinedAt();
    if (in_frame != nullptr && encloses(*declared->getScope(), *in_frame->getScope()))
        return false;
    // A call with no location cuts the chain of callers short, and then nothing is known.
    return at->getInlinedAtScope()->getSubprogram() == declared->getInlinedAtScope()->getSubprogram();
}

void check_scopes(Function& kernel, Tables& tables) {
    Declarations declarations;
    for (const CallInst* reset : find_markers(kernel, {Marker::Reset}))
        declarations.try_emplace(constant_operand(*reset, 0), reset);
    if (declarations.empty())
        return;
    const std::uint32_t ended_scope = tables.code.members.size();
    tables.code.members.push_back({.is_ended_scope = true});
    for (CallInst* access : find_markers(kernel, {Marker::Load, Marker::Store, Marker::Atomic})) {
        Builder builder(access);
        if (Value* is_dead = points_at_dead_object(builder, *access, declarations, tables.code); !is_zero(is_dead))
            access->setArgOperand(place_member, builder.CreateSelect(is_dead, builder.getInt32(ended_scope),
                                                                     access->getArgOperand(place_member)));
    }
}

} // namespace gridsan::compiler
