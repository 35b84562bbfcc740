#include "abi/execution.h"
#include "compiler/passes/passes.h"
#include "compiler/passes/run_llvm_passes.h"
#include "compiler/passes/scopes.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace gridsan::compiler {
namespace {

using namespace llvm;

/// Everything that touches one variable, if all of it is provably in range and in scope.
struct SafeUses {
    SmallVector<CallInst*> declarations;
    SmallVector<CallInst*> members;
    SmallVector<Instruction*> accesses;
};

class SafetyProof {
public:
    SafetyProof(const DataLayout& layout, const abi::KernelCode& code) : layout_(layout), code_(code) {}

    std::optional<SafeUses> prove(AllocaInst& alloca) {
        const auto size = alloca.getAllocationSize(layout_);
        if (!size || !walk(alloca, 0, {0, static_cast<std::int64_t>(size->getFixedValue())}))
            return std::nullopt;
        for (const CallInst* declaration : uses_.declarations)
            if (any_of(uses_.accesses, [&](const Instruction* use) { return is_out_of_scope(*declaration, *use); }))
                return std::nullopt;
        return std::move(uses_);
    }

private:
    struct Range {
        std::int64_t begin;
        std::int64_t end;
    };

    bool access(Instruction& instruction, std::int64_t offset, std::uint64_t size, MaybeAlign alignment, Range range) {
        uses_.accesses.push_back(&instruction);
        return offset >= range.begin && offset <= range.end && size <= static_cast<std::uint64_t>(range.end - offset) &&
               isAligned(commonAlignment(alignment.valueOrOne(), size), offset);
    }

    bool walk(Value& pointer, std::int64_t offset, Range range) {
        return all_of(pointer.uses(), [&](Use& use) { return is_safe(use, offset, range); });
    }

    bool is_safe(Use& use, std::int64_t offset, Range range) {
        auto& user = *cast<Instruction>(use.getUser());
        if (isa<LoadInst>(user) || (isa<StoreInst>(user) && use.getOperandNo() == StoreInst::getPointerOperandIndex()))
            return access(user, offset, layout_.getTypeStoreSize(getLoadStoreType(&user)), getLoadStoreAlignment(&user),
                          range);
        if (auto* block = dyn_cast<MemIntrinsic>(&user)) {
            const auto* length = dyn_cast<ConstantInt>(block->getLength());
            return length != nullptr && !length->isZero() &&
                   (isa<MemSetInst>(block) || length->getZExtValue() <= abi::max_access_bytes) &&
                   access(user, offset, length->getZExtValue(), {}, range);
        }
        if (auto* address = dyn_cast<GetElementPtrInst>(&user)) {
            APInt step(64, 0);
            return address->accumulateConstantOffset(layout_, step) && step.isSignedIntN(32) &&
                   walk(user, offset + step.getSExtValue(), range);
        }
        if (isa<AddrSpaceCastInst>(user))
            return walk(user, offset, range);
        if (marker_of(user) == Marker::Declare) {
            uses_.declarations.push_back(cast<CallInst>(&user));
            return true;
        }
        if (marker_of(user) != Marker::Member)
            return false;
        uses_.members.push_back(cast<CallInst>(&user));
        const std::int64_t size = code_.members[constant_operand(cast<CallInst>(user), 1)].size;
        return walk(user, offset, {std::max(range.begin, offset), std::min(range.end, offset + size)});
    }

    const DataLayout& layout_;
    const abi::KernelCode& code_;
    SafeUses uses_;
};

void set_volatile(Instruction& access, bool is_volatile) {
    if (auto* load = dyn_cast<LoadInst>(&access))
        load->setVolatile(is_volatile);
    else if (auto* store = dyn_cast<StoreInst>(&access))
        store->setVolatile(is_volatile);
    else if (auto* block = dyn_cast<MemIntrinsic>(&access))
        block->setVolatile(ConstantInt::getBool(access.getContext(), is_volatile));
}

/// A load that lies wholly inside a constant is just its value.
Value* fold_constant_load(LoadInst& load, const DataLayout& layout) {
    APInt offset(64, 0);
    auto* global = dyn_cast<GlobalVariable>(
        load.getPointerOperand()->stripAndAccumulateConstantOffsets(layout, offset, /*AllowNonInbounds=*/true));
    if (global == nullptr || !global->isConstant() || !global->hasDefinitiveInitializer() || !offset.isIntN(32) ||
        offset.getZExtValue() + layout.getTypeStoreSize(load.getType()) >
            layout.getTypeAllocSize(global->getValueType()) ||
        !isAligned(load.getAlign(), offset.getZExtValue()))
        return nullptr;
    return ConstantFoldLoadFromConst(global->getInitializer(), load.getType(), offset, layout);
}

class Promotion {
public:
    Promotion(Function& kernel, Tables& tables)
        : kernel_(kernel), layout_(kernel.getParent()->getDataLayout()), tables_(tables) {}

    void run() {
        // Each round may reveal more: a pointer leaves the struct that held it, or an index becomes a constant.
        for (bool changed = true; changed;) {
            fold_constants();
            changed = promote(/*splits=*/false) || promote(/*splits=*/true);
        }
        name_undefined_values();
    }

private:
    void fold_constants() {
        for (bool changed = true; changed;) {
            changed = false;
            for (BasicBlock& block : kernel_) {
                for (Instruction& instruction : make_early_inc_range(block))
                    changed |= fold(instruction);
                changed |= ConstantFoldTerminator(&block);
            }
            changed |= removeUnreachableBlocks(kernel_);
        }
    }

    bool fold(Instruction& instruction) {
        Value* simpler = nullptr;
        if (auto* load = dyn_cast<LoadInst>(&instruction))
            simpler = fold_constant_load(*load, layout_);
        else if (marker_of(instruction) == Marker::Undefined && instruction.use_empty())
            simpler = PoisonValue::get(instruction.getType());
        // LLVM would take a comparison of pointers to two objects as undefined.
        else if (!(isa<ICmpInst>(instruction) && instruction.getOperand(0)->getType()->isPointerTy()) &&
                 !instruction.mayHaveSideEffects())
            if (simpler = simplifyInstruction(&instruction, layout_); isa_and_nonnull<UndefValue>(simpler))
                return false;
        if (simpler == nullptr || simpler == &instruction)
            return false;
        if (auto* test = dyn_cast<ICmpInst>(&instruction); test != nullptr && isa<Constant>(simpler))
            note_constant_test(*test);
        replace_and_erase(instruction, simpler);
        return true;
    }

    /// Whole variables first, which is cheap and uncovers most pointers; then structs and arrays.
    bool promote(bool splits) {
        SmallVector<std::pair<AllocaInst*, SafeUses>> safe;
        SmallVector<AllocaInst*> unsafe;
        for (Instruction& instruction : kernel_.getEntryBlock()) {
            auto* alloca = dyn_cast<AllocaInst>(&instruction);
            if (alloca == nullptr)
                continue;
            auto uses = SafetyProof(layout_, tables_.code).prove(*alloca);
            if (uses && (splits ? !alloca->hasMetadata(tried_metadata) : is_accessed_whole(*alloca, *uses)))
                safe.emplace_back(alloca, std::move(*uses));
            else
                unsafe.push_back(alloca);
        }
        if (safe.empty())
            return false;

        for (Instruction& instruction : instructions(kernel_))
            if (isa<LoadInst>(instruction) && !is_undefined_source(instruction.getOperand(0)))
                pin(instruction);
        for (auto& [alloca, uses] : safe)
            expose(*alloca, uses, splits);
        if (splits) {
            split(safe, unsafe);
        } else {
            DominatorTree dominators(kernel_);
            PromoteMemToReg(to_vector(make_first_range(safe)), dominators);
        }
        for (WeakVH& load : pinned_)
            if (load != nullptr)
                set_volatile(*cast<Instruction>(load), false);
        pinned_.clear();
        return true;
    }

    /// LLVM deletes a load whose value goes unused, unless it is volatile.
    void pin(Instruction& load) {
        if (!load.isVolatile()) {
            set_volatile(load, true);
            pinned_.emplace_back(&load);
        }
    }

    static bool is_accessed_whole(AllocaInst& alloca, const SafeUses& uses) {
        return alloca.getAllocatedType()->isSingleValueType() && uses.members.empty() &&
               all_of(uses.accesses, [&](Instruction* access) {
                   const Value* pointer = getLoadStorePointerOperand(access);
                   return pointer != nullptr && getLoadStoreType(access) == alloca.getAllocatedType();
               });
    }

    /// Removes the markers from a safe variable, and makes its declaration assign "undefined".
    void expose(AllocaInst& alloca, SafeUses& uses, bool splits) {
        for (CallInst* member : uses.members)
            replace_and_erase(*member, member->getArgOperand(0));
        for (Instruction* access : uses.accesses) {
            set_volatile(*access, false);
            if (!splits)
                access->setOperand(isa<LoadInst>(access) ? 0 : 1, &alloca);
        }
        if (!splits)
            erase_unused_addresses(alloca);
        for (CallInst* declaration : uses.declarations) {
            Builder builder(declaration);
            if (splits)
                builder.CreateMemCpy(&alloca, alloca.getAlign(), undefined_source(alloca), alloca.getAlign(),
                                     *alloca.getAllocationSize(layout_));
            else
                builder.CreateStore(undefined(builder, alloca.getAllocatedType(), variable_index(alloca)), &alloca);
            declaration->eraseFromParent();
        }
    }

    static void erase_unused_addresses(Instruction& pointer) {
        for (User* user : to_vector(pointer.users())) {
            if (isa<GetElementPtrInst, AddrSpaceCastInst>(user)) {
                erase_unused_addresses(*cast<Instruction>(user));
                cast<Instruction>(user)->eraseFromParent();
            }
        }
    }

    void split(ArrayRef<std::pair<AllocaInst*, SafeUses>> safe, ArrayRef<AllocaInst*> unsafe) {
        const DenseSet<const Value*> exposed(make_first_range(safe).begin(), make_first_range(safe).end());
        const auto is_checked = [&](const Value* pointer) {
            return !exposed.contains(getUnderlyingObject(pointer, 0)) && !is_undefined_source(pointer);
        };
        for (Instruction& instruction : make_early_inc_range(instructions(kernel_))) {
            auto* copy = dyn_cast<MemTransferInst>(&instruction);
            if (copy != nullptr && is_checked(copy->getRawSource()) != is_checked(copy->getRawDest()))
                expand_copy(*copy, is_checked(copy->getRawSource()), is_checked(copy->getRawDest()));
        }
        for (AllocaInst* alloca : unsafe) {
            Builder builder(kernel_.getEntryBlock().getTerminator());
            call_marker(builder, Marker::Keep, {alloca});
        }
        run_llvm_passes(kernel_, "sroa<preserve-cfg>");
        for (CallInst* keep : find_markers(kernel_, {Marker::Keep}))
            keep->eraseFromParent();

        const DenseSet<const Value*> kept(unsafe.begin(), unsafe.end());
        for (Instruction& instruction : kernel_.getEntryBlock())
            if (isa<AllocaInst>(instruction) && !kept.contains(&instruction))
                instruction.setMetadata(tried_metadata, MDNode::get(kernel_.getContext(), {}));
    }

    /// Variables are listed only if their undefined value survives, which few do.
    std::uint32_t variable_index(const AllocaInst& alloca) {
        variables_.push_back(variable_of(alloca));
        return variables_.size() - 1;
    }

    static Value* undefined(Builder& builder, Type* type, std::uint32_t variable) {
        return call_marker(builder, Marker::Undefined, type, {builder.getInt32(variable)});
    }

    /// SROA cuts a copy from this global into loads of just the types that the variable's parts have.
    GlobalVariable* undefined_source(const AllocaInst& alloca) {
        auto* source = new GlobalVariable(*kernel_.getParent(), alloca.getAllocatedType(), false,
                                          GlobalValue::ExternalLinkage, nullptr, "undefined");
        undefined_sources_[source] = variable_index(alloca);
        return source;
    }

    bool is_undefined_source(const Value* pointer) const {
        return undefined_sources_.contains(getUnderlyingObject(pointer, 0));
    }

    void name_undefined_values() {
        for (Instruction& instruction : make_early_inc_range(instructions(kernel_))) {
            Builder builder(&instruction);
            if (auto* copy = dyn_cast<MemTransferInst>(&instruction);
                copy && is_undefined_source(copy->getRawSource())) {
                call_marker(builder, Marker::Declare, {getUnderlyingObject(copy->getRawDest(), 0)});
                copy->eraseFromParent();
            } else if (isa<LoadInst>(instruction) && is_undefined_source(instruction.getOperand(0))) {
                const std::uint32_t variable = undefined_sources_[getUnderlyingObject(instruction.getOperand(0), 0)];
                replace_and_erase(instruction, undefined(builder, instruction.getType(), variable));
            }
        }
        DenseMap<const DIVariable*, std::uint32_t> objects;
        for (CallInst* value : find_markers(kernel_, {Marker::Undefined})) {
            if (value->use_empty()) {
                value->eraseFromParent();
                continue;
            }
            const DIVariable* variable = variables_[constant_operand(*value, 0)];
            const auto [entry, is_new] = objects.try_emplace(variable);
            if (is_new)
                entry->second =
                    tables_.add_object(tables_.describe(variable, abi::Storage::Register, abi::Space::Private));
            value->setArgOperand(0, Builder(value).getInt32(entry->second));
        }
    }

    /// On what SROA left of a safe variable, so that it is not tried again.
    static constexpr StringRef tried_metadata = "gridsan.tried";

    Function& kernel_;
    const DataLayout& layout_;
    Tables& tables_;
    SmallVector<WeakVH> pinned_;
    SmallVector<const DIVariable*> variables_;
    DenseMap<const Value*, std::uint32_t> undefined_sources_;
};

} // namespace

void promote_variables(Function& kernel, Tables& tables) {
    Promotion(kernel, tables).run();
}

} // namespace gridsan::compiler
