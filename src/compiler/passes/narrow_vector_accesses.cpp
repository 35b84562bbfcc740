#include "compiler/passes/passes.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Local.h>

namespace gridsan::compiler {
namespace {

using namespace llvm;

/// The lanes of one vector in memory.
class VectorLanes {
public:
    VectorLanes(LoadInst& whole, Tables& tables)
        : whole_(whole), type_(cast<FixedVectorType>(whole.getType())), tables_(tables) {}

    [[nodiscard]] int count() const { return type_->getNumElements(); }

    Value* load(Builder& builder, Value* lane) {
        return describe(lane, builder.CreateAlignedLoad(type_->getElementType(), address(builder, lane), alignment(),
                                                        whole_.isVolatile()));
    }

    void store(Builder& builder, Value* lane, Value* value) {
        describe(lane, builder.CreateAlignedStore(value, address(builder, lane), alignment(), whole_.isVolatile()));
    }

private:
    /// A GPU's compiler joins the lanes again, and relies on the whole vector's alignment.
    Instruction* describe(const Value* lane, Instruction* access) const {
        const auto* index = dyn_cast<ConstantInt>(lane);
        if (index == nullptr || index->getValue().uge(count()))
            return access;
        const auto number = [&](std::uint64_t value) {
            return ConstantAsMetadata::get(ConstantInt::get(Type::getInt32Ty(access->getContext()), value));
        };
        const std::uint64_t alignment = std::min(whole_.getAlign().value(), PowerOf2Ceil(lane_bytes() * count()));
        access->setMetadata(
            lane_metadata,
            MDNode::get(access->getContext(), {number(index->getZExtValue() * lane_bytes()), number(alignment)}));
        return access;
    }

    [[nodiscard]] std::uint64_t lane_bytes() const { return type_->getScalarSizeInBits() / 8; }
    [[nodiscard]] Align alignment() const { return commonAlignment(whole_.getAlign(), lane_bytes()); }

    Value* address(Builder& builder, Value* lane) {
        Value* vector = whole_.getPointerOperand();
        if (!isa<Constant>(lane)) {
            tables_.code.members.push_back({"", lane_bytes() * count(), lane_bytes()});
            vector = call_marker(builder, Marker::Member, vector->getType(),
                                 {vector, builder.getInt32(tables_.code.members.size() - 1)});
        }
        return builder.CreateGEP(type_->getElementType(), vector, lane);
    }

    LoadInst& whole_;
    FixedVectorType* type_;
    Tables& tables_;
};

/// Clang writes back at once; a load and a store with another write between them are the user's own.
StoreInst* write_back(LoadInst& whole, Instruction& changed) {
    auto* store = changed.hasOneUse() ? dyn_cast<StoreInst>(changed.user_back()) : nullptr;
    const bool is_write_back = store != nullptr && store->getPointerOperand() == whole.getPointerOperand() &&
                               store->getDebugLoc() == whole.getDebugLoc() && changed.getOperand(0) == &whole;
    return is_write_back ? store : nullptr;
}

void narrow_shuffle(LoadInst& whole, ShuffleVectorInst& shuffle, VectorLanes& lanes) {
    if (StoreInst* store = write_back(whole, shuffle); store != nullptr && !isa<UndefValue>(shuffle.getOperand(1))) {
        Builder builder(store);
        for (const auto [lane, from] : enumerate(shuffle.getShuffleMask()))
            if (from >= lanes.count())
                lanes.store(builder, builder.getInt64(lane),
                            builder.CreateExtractElement(shuffle.getOperand(1), from - lanes.count()));
        store->eraseFromParent();
        shuffle.eraseFromParent();
        return;
    }
    const auto is_used = [&](int lane) { return is_contained(shuffle.getShuffleMask(), lane); };
    if (shuffle.getOperand(0) != &whole || all_of(seq(0, lanes.count()), is_used))
        return;
    Builder builder(&whole);
    Value* used = Constant::getNullValue(whole.getType());
    for (const int lane : make_filter_range(seq(0, lanes.count()), is_used))
        used = builder.CreateInsertElement(used, lanes.load(builder, builder.getInt64(lane)), lane);
    shuffle.setOperand(0, used);
}

void narrow(LoadInst& whole, Tables& tables) {
    VectorLanes lanes(whole, tables);
    User* user = whole.user_back();
    if (auto* extract = dyn_cast<ExtractElementInst>(user)) {
        Builder builder(isa<Constant>(extract->getIndexOperand()) ? static_cast<Instruction*>(&whole) : extract);
        replace_and_erase(*extract, lanes.load(builder, extract->getIndexOperand()));
    } else if (auto* insert = dyn_cast<InsertElementInst>(user)) {
        if (StoreInst* store = write_back(whole, *insert)) {
            Builder builder(store);
            lanes.store(builder, insert->getOperand(2), insert->getOperand(1));
            store->eraseFromParent();
            insert->eraseFromParent();
        }
    } else if (auto* shuffle = dyn_cast<ShuffleVectorInst>(user)) {
        narrow_shuffle(whole, *shuffle, lanes);
    }
    if (whole.use_empty())
        whole.eraseFromParent();
}

bool has_variable_lane(const User& user) {
    return (isa<ExtractElementInst, InsertElementInst>(user)) &&
           !isa<Constant>(user.getOperand(user.getNumOperands() - 1));
}

} // namespace

void narrow_vector_accesses(Function& function, Tables& tables) {
    SmallVector<LoadInst*> candidates;
    for (Instruction& instruction : instructions(function)) {
        auto* load = dyn_cast<LoadInst>(&instruction);
        if (load == nullptr || !load->getType()->isVectorTy() || !load->hasOneUse() ||
            load->getType()->getScalarSizeInBits() % 8 != 0)
            continue;
        // A whole private vector is cheaper in a register, where each lane keeps its own state anyway.
        if (!isa<AllocaInst>(load->getPointerOperand()) || has_variable_lane(*load->user_back()))
            candidates.push_back(load);
    }
    for (LoadInst* load : candidates)
        narrow(*load, tables);
}

} // namespace gridsan::compiler
