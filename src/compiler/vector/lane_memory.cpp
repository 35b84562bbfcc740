#include "compiler/vector/lane_memory.h"

#include "compiler/passes/passes.h"

#include <llvm/IR/Module.h>

namespace gridsan::compiler {
namespace {

using namespace llvm;

constexpr std::size_t most_possible_objects = 32;
constexpr unsigned word_bytes = 4;

/// The word that holds a piece of memory, and how far up in it the piece lies.
struct WordPlace {
    Value* address;
    Value* shift;

    WordPlace(Builder& builder, Value* base, Value* offset, unsigned piece_bytes) {
        const bool is_whole = piece_bytes == word_bytes;
        address =
            builder.CreatePtrAdd(base, is_whole ? offset : builder.CreateAnd(offset, ~std::uint64_t{word_bytes - 1}));
        shift = is_whole ? builder.getInt32(0)
                         : builder.CreateShl(
                               builder.CreateAnd(builder.CreateTrunc(offset, builder.getInt32Ty()), word_bytes - 1), 3);
    }
};

Type* accessed_type(const CallInst& access) {
    return access.getType()->isVoidTy() ? access.getArgOperand(store_value)->getType()
                                        : access.getType()->getStructElementType(checked_value);
}

} // namespace

void require(Builder& builder, Value* condition) {
    if (condition != builder.getTrue())
        call_marker(builder, Marker::Require, {condition});
}

void store_elements(Builder& builder, std::uint32_t object, Value* offset, Value* value) {
    SmallVector<Value*> operands{builder.getInt32(object), offset};
    operands.append(elements_of(builder, value));
    call_marker(builder, Marker::SharedStore, operands);
}

void require_zero(Builder& builder, Value* bits) {
    require(builder, builder.CreateNot(any_bit(builder, bits)));
}

void replace_checked(CallInst& call, Value* value, Value* poison) {
    for (User* user : make_early_inc_range(call.users())) {
        auto& part = cast<ExtractValueInst>(*user);
        replace_and_erase(part, part.getIndices().front() == checked_value ? value : poison);
    }
    call.eraseFromParent();
}

bool LaneMemory::is_own(std::uint32_t object) const {
    const abi::Object& declared = code_.objects[object];
    return declared.storage == abi::Storage::Private ||
           (declared.storage == abi::Storage::Static && declared.space == abi::Space::Constant &&
            declared.relocations.empty());
}

const LaneMemory::Storage& LaneMemory::storage_of(std::uint32_t object) {
    Storage& storage = storage_[object];
    const abi::Object& declared = code_.objects[object];
    if (storage.data != nullptr)
        return storage;
    if (declared.storage == abi::Storage::Static) {
        std::string bytes = declared.initial_bytes;
        bytes.resize(alignTo(declared.size, word_bytes));
        Constant* contents = ConstantDataArray::getString(lane_.getContext(), bytes, false);
        storage.data = new GlobalVariable(*lane_.getParent(), contents->getType(), true, GlobalValue::PrivateLinkage,
                                          contents, declared.name);
        cast<GlobalVariable>(storage.data)->setAlignment(Align(64));
        return storage;
    }
    Builder entry(&lane_.getEntryBlock().front());
    Type* type = ArrayType::get(entry.getInt32Ty(), divideCeil(declared.size, word_bytes));
    storage.data = entry.CreateAlloca(type, nullptr, declared.name);
    storage.poison = entry.CreateAlloca(type, nullptr, "poison");
    return storage;
}

void LaneMemory::lower_reset(CallInst& reset) {
    const std::uint32_t object = constant_operand(reset, 0);
    const Storage& storage = storage_of(object);
    builder_.SetInsertPoint(&reset);
    builder_.CreateMemSet(storage.poison, builder_.getInt8(0xff), alignTo(code_.objects[object].size, word_bytes),
                          Align(word_bytes));
    reset.eraseFromParent();
}

Value* LaneMemory::load_words(Value* base, Value* offset, Type* type, unsigned piece_bytes) {
    SmallVector<Value*> pieces;
    for (unsigned byte = 0; byte < type->getPrimitiveSizeInBits() / 8; byte += piece_bytes) {
        const WordPlace place(builder_, base, builder_.CreateAdd(offset, builder_.getInt64(byte)), piece_bytes);
        Value* word = builder_.CreateLoad(builder_.getInt32Ty(), place.address);
        pieces.push_back(
            builder_.CreateTrunc(builder_.CreateLShr(word, place.shift), builder_.getIntNTy(8 * piece_bytes)));
    }
    return join_bits(builder_, pieces, type);
}

void LaneMemory::store_words(Value* base, Value* offset, Value* value, unsigned piece_bytes) {
    for (const auto [index, piece] : enumerate(split_bits(builder_, value, 8 * piece_bytes))) {
        const WordPlace place(builder_, base, builder_.CreateAdd(offset, builder_.getInt64(index * piece_bytes)),
                              piece_bytes);
        Value* word = piece;
        if (piece_bytes != word_bytes) {
            Value* covered = builder_.CreateShl(builder_.getInt32((1U << 8 * piece_bytes) - 1), place.shift);
            Value* kept =
                builder_.CreateAnd(builder_.CreateFreeze(builder_.CreateLoad(builder_.getInt32Ty(), place.address)),
                                   builder_.CreateNot(covered));
            word = builder_.CreateOr(
                kept, builder_.CreateShl(builder_.CreateZExt(piece, builder_.getInt32Ty()), place.shift));
        }
        builder_.CreateStore(word, place.address);
    }
}

LaneMemory::Loaded LaneMemory::access_own(CallInst& access, std::uint32_t object) {
    const abi::Site& site = code_.sites[constant_operand(access, place_site)];
    const std::uint64_t size = site.size;
    const unsigned piece_bytes = MinAlign(size | site.alignment, word_bytes);
    const abi::Object& declared = code_.objects[object];
    const Storage& storage = storage_of(object);
    const auto marker = marker_of(access);
    if (size > declared.size || marker == Marker::Atomic || (marker == Marker::Store && storage.poison == nullptr)) {
        require(builder_, builder_.getFalse());
        return {};
    }
    Value* offset = access.getArgOperand(place_offset);
    require(builder_, builder_.CreateICmpULE(offset, builder_.getInt64(declared.size - size)));
    if (marker == Marker::Store) {
        store_words(storage.data, offset, access.getArgOperand(store_value), piece_bytes);
        store_words(storage.poison, offset, access.getArgOperand(store_poison), piece_bytes);
        return {};
    }
    Type* type = accessed_type(access);
    return {load_words(storage.data, offset, type, piece_bytes),
            storage.poison != nullptr ? load_words(storage.poison, offset, poison_type(type), piece_bytes) : nullptr};
}

Value* LaneMemory::flip_marks(Value* bits, std::uint32_t object) {
    if (code_.objects[object].is_local())
        return builder_.CreateNot(bits);
    Value* blank = ContextAccess(builder_, lane_.getArg(batch_context))
                       .view_field(bits->getType()->getScalarType(),
                                   builder_.getInt32(abi::marks_object(object, code_.objects.size())),
                                   offsetof(abi::ObjectView, address));
    return builder_.CreateXor(bits, bits->getType()->isVectorTy()
                                        ? builder_.CreateVectorSplat(element_count(bits->getType()), blank)
                                        : blank);
}

Value* LaneMemory::load_poison(std::uint32_t object, Value* offset, Type* type) {
    if (!is_loose(object))
        return nullptr;
    return flip_marks(call_marker(builder_, Marker::SharedLoad, poison_type(type),
                                  {builder_.getInt32(abi::marks_object(object, code_.objects.size())), offset}),
                      object);
}

/// Undefined values may go only to loose local memory, since the exact tier must record the origin of any that outlast
/// the group. Padding is stored as zeros.
LaneMemory::Loaded LaneMemory::store_shared(CallInst& store, std::uint32_t object) {
    Value* value = store.getArgOperand(store_value);
    Value* poison = store.getArgOperand(store_poison);
    const std::vector<bool> padding =
        abi::padding_bytes(code_.types[code_.sites[constant_operand(store, place_site)].type]);
    if (is_contained(padding, true) && padding.size() * 8 == value->getType()->getPrimitiveSizeInBits()) {
        const auto bytes =
            map_to_vector(padding, [&](bool is_padding) -> Value* { return builder_.getInt8(is_padding ? 0 : 0xff); });
        Value* defined =
            builder_.CreateAnd(builder_.CreateBitCast(value, poison->getType()), builder_.CreateNot(poison));
        value = builder_.CreateBitCast(defined, value->getType());
        poison = builder_.CreateAnd(poison, join_bits(builder_, bytes, poison->getType()));
    }
    if (!is_loose(object) || !code_.objects[object].is_local())
        require_zero(builder_, poison);
    Value* offset = store.getArgOperand(place_offset);
    store_elements(builder_, object, offset, value);
    if (is_loose(object))
        store_elements(
            builder_, abi::marks_object(object, code_.objects.size()), offset,
            flip_marks(code_.objects[object].is_local() ? store.getArgOperand(store_poison) : poison, object));
    return {};
}

/// What is not loaded is left null.
LaneMemory::Loaded LaneMemory::access_object(CallInst& access, std::uint32_t object) {
    if (object == 0) {
        require(builder_, builder_.getFalse());
        return {};
    }
    if (is_own(object))
        return access_own(access, object);
    Value* offset = access.getArgOperand(place_offset);
    switch (*marker_of(access)) {
    case Marker::Store: return store_shared(access, object);
    case Marker::Load:
        return {call_marker(builder_, Marker::SharedLoad, accessed_type(access), {builder_.getInt32(object), offset}),
                load_poison(object, offset, accessed_type(access))};
    default: break;
    }
    const std::uint32_t size = code_.sites[constant_operand(access, place_site)].size;
    require_zero(builder_, access.getArgOperand(atomic_blame));
    Value* old =
        call_marker(builder_, Marker::SharedAtomic, builder_.getInt64Ty(),
                    {builder_.getInt32(object), offset, access.getArgOperand(atomic_operation), builder_.getInt32(size),
                     access.getArgOperand(atomic_operand), access.getArgOperand(atomic_expected)});
    if (Value* poison = load_poison(object, offset, builder_.getIntNTy(8 * size)))
        require_zero(builder_, poison);
    return {old};
}

void LaneMemory::lower_access(CallInst& access) {
    Value* object = access.getArgOperand(place_object);
    const SmallVector<std::uint32_t> candidates = possible_objects(*object, code_);
    if (candidates.size() > most_possible_objects)
        throw NotVectorisable("a pointer into any of many objects");
    if (const unsigned bits = accessed_type(access)->getScalarSizeInBits();
        bits < 8 || bits > 64 || !isPowerOf2_32(bits))
        throw NotVectorisable("an access of an odd size");
    builder_.SetInsertPoint(&access);
    require_zero(builder_, access.getArgOperand(place_blame));
    require_zero(builder_, access.getArgOperand(place_member));
    if (const abi::Site& site = code_.sites[constant_operand(access, place_site)]; site.strictest_alignment() > 1)
        require_zero(builder_, misalignment(builder_, site, access.getArgOperand(place_offset)));

    Type* type = accessed_type(access);
    const auto access_and_fill = [&](std::uint32_t candidate) -> Loaded {
        const Loaded loaded = access_object(access, candidate);
        return {loaded.value != nullptr ? loaded.value : Constant::getNullValue(type),
                loaded.poison != nullptr ? loaded.poison : Constant::getNullValue(poison_type(type))};
    };
    if (candidates.size() == 1) {
        const Loaded loaded = access_and_fill(candidates.front());
        return replace_checked(access, loaded.value, loaded.poison);
    }

    BasicBlock* before = access.getParent();
    BasicBlock* after = before->splitBasicBlock(&access);
    before->getTerminator()->eraseFromParent();
    builder_.SetInsertPoint(&access);
    PHINode* value = builder_.CreatePHI(type, candidates.size());
    PHINode* poison = builder_.CreatePHI(poison_type(type), candidates.size());
    SwitchInst* choice = nullptr;
    for (const std::uint32_t candidate : candidates) {
        BasicBlock* block = BasicBlock::Create(lane_.getContext(), "object", &lane_, after);
        if (choice == nullptr)
            choice = SwitchInst::Create(object, block, candidates.size(), before);
        else
            choice->addCase(builder_.getInt32(candidate), block);
        builder_.SetInsertPoint(block);
        const Loaded loaded = access_and_fill(candidate);
        builder_.CreateBr(after);
        value->addIncoming(loaded.value, block);
        poison->addIncoming(loaded.poison, block);
    }
    replace_checked(access, value, poison);
}

} // namespace gridsan::compiler
