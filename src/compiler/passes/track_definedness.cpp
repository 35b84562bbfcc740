#include "abi/execution.h"
#include "compiler/passes/passes.h"
#include "compiler/passes/poison_rules.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>

namespace gridsan::compiler {
namespace {

using namespace llvm;

/// The values that an undefined bit can reach. All others need no shadow.
SetVector<const Value*> find_suspects(Function& kernel) {
    SetVector<const Value*> suspects;
    for (const CallInst* source : find_markers(kernel, {Marker::Load, Marker::Atomic, Marker::Peek, Marker::Undefined}))
        suspects.insert(source);
    for (std::size_t next = 0; next < suspects.size(); ++next)
        for (const User* user : suspects[next]->users())
            if (!user->getType()->isVoidTy() && !marker_of(*user))
                suspects.insert(user);
    return suspects;
}

class Definedness {
public:
    Definedness(Function& kernel, Tables& tables, DefinednessTracking config)
        : kernel_(kernel), tables_(tables), config_(config), builder_(kernel.getContext()),
          suspects_(find_suspects(kernel)) {}

    void run() {
        SmallVector<Instruction*> original;
        for (BasicBlock* block : ReversePostOrderTraversal(&kernel_))
            append_range(original, make_pointer_range(*block));
        for (Instruction* instruction : original) {
            builder_.SetInsertPoint(instruction);
            if (const auto marker = marker_of(*instruction))
                fill_in(cast<CallInst>(*instruction), *marker);
            else if (suspects_.contains(instruction))
                propagate(*instruction);
            else if (isa<BranchInst, SwitchInst>(instruction) && instruction->getNumSuccessors() > 1)
                require_defined(instruction->getOperand(0), [&] { return site(*instruction, abi::SiteKind::Branch); });
        }
        for (PHINode* phi : phis_)
            complete(*phi);
        for (CallInst* undefined : find_markers(kernel_, {Marker::Undefined}))
            replace_and_erase(*undefined, Constant::getNullValue(undefined->getType()));
    }

private:
    struct Shadow {
        Value* poison;
        Value* origin; ///< Means something only while a bit of `poison` is set.
    };

    Value* site(const Instruction& at, abi::SiteKind kind) { return builder_.getInt32(tables_.site(at, kind)); }
    Value* any_origin() { return builder_.getInt32(abi::reported_origin); }

    Shadow shadow(Value* value) {
        const auto known = shadows_.find(value);
        return known != shadows_.end() ? known->second
                                       : Shadow{Constant::getNullValue(poison_type(value->getType())), any_origin()};
    }

    /// The origin of the last of `values` that has an undefined bit; `otherwise` if there is none, unless that is null.
    Value* last_origin(ArrayRef<Value*> values, Value* otherwise) {
        Value* origin = otherwise;
        for (Value* value : values) {
            if (!shadows_.contains(value))
                continue;
            const Shadow part = shadow(value);
            origin = origin == nullptr || origin == part.origin
                         ? part.origin
                         : builder_.CreateSelect(any_bit(builder_, part.poison), part.origin, origin);
        }
        return origin;
    }

    Value* blame(ArrayRef<Value*> values) { return last_origin(values, builder_.getInt32(0)); }

    void require_defined(Value* value, function_ref<Value*()> make_site) {
        if (shadows_.contains(value))
            call_marker(builder_, Marker::Use, {make_site(), blame(value)});
    }

    void propagate(Instruction& instruction) {
        if (auto* phi = dyn_cast<PHINode>(&instruction)) {
            shadows_[phi] = {builder_.CreatePHI(poison_type(phi->getType()), 2, "poison"),
                             config_.origins ? builder_.CreatePHI(builder_.getInt32Ty(), 2, "origin") : any_origin()};
            phis_.push_back(phi);
        } else if (isa<ExtractValueInst>(instruction) && marker_of(*instruction.getOperand(0))) {
            Value* checked = instruction.getOperand(0);
            shadows_[&instruction] = {builder_.CreateExtractValue(checked, checked_poison),
                                      config_.origins ? builder_.CreateExtractValue(checked, checked_origin)
                                                      : any_origin()};
        } else {
            const Shadow result{emit_poison(builder_, instruction, [&](Value* value) { return shadow(value).poison; }),
                                origin_of(instruction)};
            shadows_[&instruction] = result;
        }
    }

    Value* origin_of(Instruction& instruction) {
        if (auto* select = dyn_cast<SelectInst>(&instruction);
            select != nullptr && config_.origins && !select->getCondition()->getType()->isVectorTy())
            return last_origin(select->getCondition(),
                               builder_.CreateSelect(select->getCondition(), shadow(select->getTrueValue()).origin,
                                                     shadow(select->getFalseValue()).origin));
        return last_origin(to_vector(instruction.operand_values()), nullptr);
    }

    void complete(PHINode& phi) {
        const Shadow merged = shadow(&phi);
        for (const Use& incoming : phi.incoming_values()) {
            cast<PHINode>(merged.poison)->addIncoming(shadow(incoming).poison, phi.getIncomingBlock(incoming));
            if (config_.origins)
                cast<PHINode>(merged.origin)->addIncoming(shadow(incoming).origin, phi.getIncomingBlock(incoming));
        }
    }

    void blame_place(CallInst& call, unsigned first) {
        call.setArgOperand(first + place_blame,
                           blame({call.getArgOperand(first + place_object), call.getArgOperand(first + place_offset)}));
    }

    /// For markers whose operand is followed by its poison and origin.
    void pass_shadow(CallInst& call, unsigned operand) {
        const Shadow passed = shadow(call.getArgOperand(operand));
        call.setArgOperand(operand + 1, passed.poison);
        call.setArgOperand(operand + 2, passed.origin);
    }

    void check_divisor(CallInst& call) {
        Value* divisor = call.getArgOperand(1);
        Value* division = site(call, abi::SiteKind::Division);
        require_defined(divisor, [&] { return division; });
        Value* is_zero = builder_.CreateIsNull(builder_.CreateOr(divisor, shadow(divisor).poison));
        call_marker(builder_, Marker::Divide, {division, any_bit(builder_, is_zero)});
        call.eraseFromParent();
    }

    void fill_in(CallInst& call, Marker marker) {
        if (is_access(call) || marker == Marker::AsyncCopy)
            blame_place(call, 0);
        switch (marker) {
        case Marker::Store: pass_shadow(call, store_value); break;
        case Marker::Exchange: pass_shadow(call, 1); break;
        case Marker::AsyncCopy: blame_place(call, place_operands); break;
        case Marker::Divide: check_divisor(call); break;
        case Marker::Atomic:
            call.setArgOperand(atomic_blame,
                               blame({call.getArgOperand(atomic_expected), call.getArgOperand(atomic_operand)}));
            break;
        case Marker::ImageFault:
            call.setArgOperand(6, blame({call.getArgOperand(2), call.getArgOperand(3), call.getArgOperand(4)}));
            break;
        case Marker::Undefined:
            shadows_[&call] = {Constant::getAllOnesValue(poison_type(call.getType())),
                               config_.origins
                                   ? builder_.getInt32(abi::first_variable_origin + constant_operand(call, 0))
                                   : any_origin()};
            break;
        default: break;
        }
    }

    Function& kernel_;
    Tables& tables_;
    DefinednessTracking config_;
    Builder builder_;
    SetVector<const Value*> suspects_;
    DenseMap<const Value*, Shadow> shadows_;
    SmallVector<PHINode*> phis_;
};

} // namespace

void track_definedness(Function& kernel, Tables& tables, DefinednessTracking config) {
    Definedness(kernel, tables, config).run();
}

} // namespace gridsan::compiler
