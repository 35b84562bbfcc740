#include "abi/execution.h"
#include "compiler/passes/pointer_parts.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/InstVisitor.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Local.h>

namespace gridsan::compiler {
namespace {

using namespace llvm;

void unfold_constant_expressions(Instruction& instruction) {
    auto* phi = dyn_cast<PHINode>(&instruction);
    for (Use& operand : instruction.operands()) {
        auto* expression = dyn_cast<ConstantExpr>(operand);
        if (expression == nullptr)
            continue;
        Instruction* unfolded = expression->getAsInstruction();
        unfolded->insertBefore(phi != nullptr ? phi->getIncomingBlock(operand)->getTerminator() : &instruction);
        unfolded->dropPoisonGeneratingFlags();
        if (phi != nullptr)
            phi->setIncomingValueForBlock(phi->getIncomingBlock(operand), unfolded);
        else
            operand = unfolded;
        unfold_constant_expressions(*unfolded);
    }
}

/// Most parts of most pointers are constant, which shows only once their phis are complete.
void fold_pointer_parts(Function& kernel) {
    const DataLayout& layout = kernel.getParent()->getDataLayout();
    for (bool changed = true; changed;) {
        changed = false;
        for (BasicBlock* block : ReversePostOrderTraversal(&kernel)) {
            for (Instruction& instruction : make_early_inc_range(*block)) {
                auto* phi = dyn_cast<PHINode>(&instruction);
                Value* simpler = phi != nullptr ? phi->hasConstantValue() : simplifyInstruction(&instruction, layout);
                if (simpler != nullptr && !instruction.mayHaveSideEffects()) {
                    replace_and_erase(instruction, simpler);
                    changed |= phi != nullptr;
                }
            }
        }
    }
    SmallVector<WeakTrackingVH> unused;
    for (Instruction& instruction : instructions(kernel))
        if (isInstructionTriviallyDead(&instruction))
            unused.emplace_back(&instruction);
    RecursivelyDeleteTriviallyDeadInstructions(unused);
}

std::uint32_t add_private_object(const AllocaInst& alloca, Tables& tables) {
    abi::Object object = tables.describe(variable_of(alloca), abi::Storage::Private, abi::Space::Private);
    const auto size = alloca.getAllocationSize(alloca.getModule()->getDataLayout());
    if (!size)
        tables.refuse(alloca, "arrays of variable length are not supported");
    object.size = *size;
    return tables.add_object(std::move(object));
}

class PointerTracking : public InstVisitor<PointerTracking> {
public:
    PointerTracking(Function& kernel, Tables& tables)
        : kernel_(kernel), tables_(tables), builder_(&kernel.getEntryBlock().front()), pointers_(builder_, tables) {}

    void run() {
        SmallVector<Instruction*> original;
        for (BasicBlock* block : ReversePostOrderTraversal(&kernel_))
            append_range(original, make_pointer_range(*block));
        for (Argument& argument : kernel_.args())
            if (is_pointer_like(argument.getType()))
                define_parameter(argument);
        for (Instruction* instruction : original) {
            builder_.SetInsertPoint(instruction);
            visit(*instruction);
        }
        complete_phis();
        pointers_.record_escapes();
        for (Instruction* instruction : replaced_)
            instruction->dropAllReferences();
        for (Instruction* instruction : replaced_)
            instruction->eraseFromParent();
    }

    void visitAllocaInst(AllocaInst& alloca) {
        const std::uint32_t object = add_private_object(alloca, tables_);
        replace(alloca, pointers_.into(builder_.getInt32(object), builder_.getInt64(0)));
    }

    void visitGetElementPtrInst(GetElementPtrInst& address) {
        replace(address, pointers_.advance(cast<GEPOperator>(address)));
    }

    void visitAddrSpaceCastInst(AddrSpaceCastInst& space_cast) { replace(space_cast, operand(space_cast, 0)); }

    void visitIntToPtrInst(IntToPtrInst& conversion) {
        replace(conversion, pointers_.decode(builder_.CreateZExtOrTrunc(conversion.getOperand(0), word())));
    }

    void visitPtrToIntInst(PtrToIntInst& conversion) {
        replace(conversion, builder_.CreateZExtOrTrunc(pointers_.escape(operand(conversion, 0)), conversion.getType()));
    }

    void visitICmpInst(ICmpInst& test) {
        if (!is_pointer_like(test.getOperand(0)->getType()))
            return;
        const Pointer left = operand(test, 0);
        const Pointer right = operand(test, 1);
        replace(test,
                left[Pointer::object] == right[Pointer::object]
                    ? builder_.CreateICmp(test.getSignedPredicate(), left[Pointer::offset], right[Pointer::offset])
                    : builder_.CreateICmp(test.getPredicate(), pointers_.address(left), pointers_.address(right)));
    }

    void visitSelectInst(SelectInst& select) {
        if (!is_pointer_like(select.getType()))
            return;
        Pointer chosen = operand(select, 1);
        for (auto [part, other] : zip(chosen.parts, operand(select, 2).parts))
            part = builder_.CreateSelect(select.getCondition(), part, other);
        replace(select, chosen);
    }

    void visitPHINode(PHINode& phi) {
        if (!is_pointer_like(phi.getType()))
            return;
        Pointer merged = pointers_.into(builder_.getInt32(0), builder_.getInt64(0));
        for (Value*& part : merged.parts)
            part = builder_.CreatePHI(part->getType(), phi.getNumIncomingValues(), phi.getName());
        phis_.push_back(&phi);
        replace(phi, merged);
    }

    void visitLoadInst(LoadInst& load) {
        CallInst* checked =
            call_marker(builder_, Marker::Load, checked_type(stored_type(load)), place(load, abi::SiteKind::Read));
        if (load.isVolatile() && !load.getType()->isVectorTy())
            checked->setMetadata(volatile_metadata, MDNode::get(load.getContext(), {}));
        Value* value = builder_.CreateExtractValue(checked, checked_value);
        if (is_pointer_like(load.getType()))
            replace(load, pointers_.decode(value));
        else
            replace(load, value);
    }

    void visitStoreInst(StoreInst& store) {
        Value* value = store.getValueOperand();
        if (is_pointer_like(value->getType()))
            value = pointers_.escape(pointers_.of(*value));
        auto operands = place(store, abi::SiteKind::Write);
        operands.append({value, Constant::getNullValue(poison_type(stored_type(store))), builder_.getInt32(0)});
        call_marker(builder_, Marker::Store, operands);
        replaced_.push_back(&store);
    }

    void visitCallInst(CallInst& call) {
        const auto marker = marker_of(call);
        if (call.getCalledFunction() == nullptr) {
            tables_.refuse(call, "calls through pointers and inline assembly are not supported");
        } else if (marker == Marker::Member) {
            replace(call, pointers_.confine(operand(call, 0), constant_operand(call, 1)));
        } else if (marker == Marker::HostAddress) {
            const Pointer pointer = operand(call, 0);
            replace(call, call_marker(builder_, *marker, word(), {pointer[Pointer::object], pointer[Pointer::offset]}));
        } else if (marker == Marker::Declare) {
            call_marker(builder_, Marker::Reset, {operand(call, 0)[Pointer::object]});
            replaced_.push_back(&call);
        } else if (marker == Marker::Undefined && is_pointer_like(call.getType())) {
            replace(call, handle(call_marker(builder_, Marker::Undefined, word(), {call.getArgOperand(0)})));
        } else if (call.getCalledFunction()->getName() == "__translate_sampler_initializer") {
            replace(call, handle(call.getArgOperand(0)));
        } else if (!primitive_of(call).empty()) {
            replace(call, adopt_primitive(call, builder_, pointers_, tables_));
        } else if (involves_pointers(call, call.args())) {
            tables_.refuse(call, "`" + call.getCalledFunction()->getName().str() + "` is not supported");
        }
    }

    void visitInstruction(Instruction& instruction) {
        if (involves_pointers(instruction, instruction.operands()))
            tables_.refuse(instruction, std::string("the operation `") + instruction.getOpcodeName() +
                                            "` on a pointer is not supported");
    }

private:
    Type* word() { return builder_.getInt64Ty(); }
    Pointer operand(Instruction& user, unsigned index) { return pointers_.of(*user.getOperand(index)); }
    Pointer handle(Value* bits) { return pointers_.into(builder_.getInt32(0), builder_.CreateZExt(bits, word())); }

    static bool involves_pointers(const Instruction& instruction, User::op_range operands) {
        return is_pointer_like(instruction.getType()) ||
               any_of(operands, [](const Use& use) { return is_pointer_like(use->getType()); });
    }

    void define_parameter(Argument& argument) {
        Value* object = builder_.getInt32(argument.getArgNo() + 1);
        const abi::Storage storage = tables_.code.objects[argument.getArgNo() + 1].storage;
        if (storage == abi::Storage::Value && !argument.hasByValAttr())
            pointers_.define(argument,
                             handle(call_marker(builder_, Marker::Argument, builder_.getInt32Ty(), {object})));
        else if (storage == abi::Storage::Buffer)
            pointers_.define(argument, pointers_.into(object, pointers_.view_field(
                                                                  object, offsetof(abi::ObjectView, pointer_offset))));
        else
            pointers_.define(argument, pointers_.into(object, builder_.getInt64(0)));
    }

    Type* stored_type(Instruction& access) {
        Type* type = getLoadStoreType(&access);
        if (type->isAggregateType() || access.isAtomic())
            tables_.refuse(access, "this kind of memory access is not supported");
        return is_pointer_like(type) ? word() : type;
    }

    SmallVector<Value*, 12> place(Instruction& access, abi::SiteKind kind) {
        const std::uint64_t size = kernel_.getParent()->getDataLayout().getTypeStoreSize(stored_type(access));
        if (size > abi::max_access_bytes)
            tables_.refuse(access, "a vector of " + std::to_string(size) + " bytes is not supported");
        const std::uint64_t alignment = std::min(getLoadStoreAlignment(&access).value(), PowerOf2Ceil(size));
        return pointers_.place(tables_.site(access, kind, size, alignment),
                               pointers_.of(*getLoadStorePointerOperand(&access)), size);
    }

    void replace(Instruction& instruction, const Pointer& pointer) {
        pointers_.define(instruction, pointer);
        replaced_.push_back(&instruction);
    }

    void replace(Instruction& instruction, Value* value) {
        if (value != nullptr && !value->getType()->isVoidTy())
            instruction.replaceAllUsesWith(value);
        replaced_.push_back(&instruction);
    }

    void complete_phis() {
        for (PHINode* phi : phis_) {
            const Pointer merged = pointers_.of(*phi);
            for (const Use& incoming : phi->incoming_values())
                for (const auto [part, value] : zip(merged.parts, pointers_.of(*incoming).parts))
                    cast<PHINode>(part)->addIncoming(value, phi->getIncomingBlock(incoming));
        }
    }

    Function& kernel_;
    Tables& tables_;
    Builder builder_;
    PointerParts pointers_;
    SmallVector<PHINode*> phis_;
    SmallVector<Instruction*> replaced_;
};

} // namespace

void track_pointers(Function& kernel, Tables& tables) {
    removeUnreachableBlocks(kernel);
    for (Instruction& instruction : instructions(kernel))
        unfold_constant_expressions(instruction);
    PointerTracking(kernel, tables).run();
    fold_pointer_parts(kernel);
}

} // namespace gridsan::compiler
