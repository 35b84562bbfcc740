#include "compiler/targets/ptx/gpu_objects.h"

#include "abi/execution.h"
#include "abi/gpu_parameters.h"

#include <llvm/IR/Module.h>

namespace gridsan::compiler {
namespace {

using namespace llvm;

/// No PTX access is wider.
constexpr Align gpu_alignment = Align::Constant<16>();

} // namespace

Function& create_gpu_entry(Module& module, const abi::Kernel& info) {
    Builder types(module.getContext());
    SmallVector<Type*> parameters{types.getPtrTy(), types.getPtrTy(gpu_global)};
    for (const abi::Parameter& parameter : info.parameters)
        if (abi::is_gpu_pointer(parameter))
            parameters.push_back(
                types.getPtrTy(parameter.kind == abi::ParameterKind::LocalMemory ? gpu_shared : gpu_global));
    Function& entry = *Function::Create(FunctionType::get(types.getVoidTy(), parameters, false),
                                        GlobalValue::ExternalLinkage, abi::entry_symbol, module);
    entry.setConvergent();
    entry.addParamAttr(
        0, Attribute::getWithByValType(module.getContext(),
                                       ArrayType::get(types.getInt8Ty(), abi::gpu_block_offsets(info).back())));
    for (Argument& parameter : entry.args())
        parameter.addAttr(Attribute::getWithAlignment(module.getContext(), gpu_alignment));
    return entry;
}

GpuObjects::GpuObjects(Builder& builder, Function& entry, const abi::Kernel& info, const abi::KernelCode& code)
    : builder_(builder), code_(code), objects_{{ConstantPointerNull::get(builder.getPtrTy()), builder.getInt64(0)}} {
    unsigned next_pointer = abi::first_gpu_pointer;
    for (const auto [parameter, offset] : zip(info.parameters, abi::gpu_block_offsets(info))) {
        Value* in_block = builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), entry.getArg(0), offset);
        objects_.push_back(
            abi::is_gpu_pointer(parameter)
                ? Placed{entry.getArg(next_pointer++), builder.CreateLoad(builder.getInt64Ty(), in_block)}
                : Placed{in_block, builder.getInt64(abi::gpu_block_bytes(parameter))});
        if (parameter.kind == abi::ParameterKind::Image)
            objects_.back().image_layout =
                builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), in_block, abi::gpu_image_layout_offset);
    }
    for (const abi::Object& object : drop_begin(code.objects, objects_.size()))
        objects_.push_back({place_variable(object, *entry.getParent()), builder.getInt64(object.size)});
}

Value* GpuObjects::place_variable(const abi::Object& object, Module& module) const {
    if (object.storage == abi::Storage::Register)
        return objects_.front().start;
    auto* type = ArrayType::get(builder_.getInt8Ty(), std::max<std::uint64_t>(object.size, 1));
    if (object.storage == abi::Storage::Private)
        return builder_.Insert(new AllocaInst(type, gpu_generic, nullptr, gpu_alignment));

    const bool is_local = object.storage == abi::Storage::Local;
    std::string bytes = object.initial_bytes;
    bytes.resize(type->getNumElements());
    auto* variable = new GlobalVariable(
        module, type, !is_local, GlobalValue::InternalLinkage,
        is_local ? UndefValue::get(type) : ConstantDataArray::getString(module.getContext(), bytes, false), "variable",
        nullptr, GlobalValue::NotThreadLocal, is_local ? gpu_shared : gpu_global);
    variable->setAlignment(gpu_alignment);
    return variable;
}

Value* GpuObjects::choose(Value* object, function_ref<Value*(std::uint32_t)> value_of) const {
    const auto candidates = possible_objects(*object, code_);
    Value* chosen = value_of(candidates.front());
    for (const std::uint32_t index : drop_begin(candidates))
        chosen =
            builder_.CreateSelect(builder_.CreateICmpEQ(object, builder_.getInt32(index)), value_of(index), chosen);
    return chosen;
}

Value* GpuObjects::start(Value* object) const {
    // The backend narrows a generic pointer again where it can.
    return choose(object, [&](std::uint32_t index) {
        return builder_.CreateAddrSpaceCast(objects_[index].start, builder_.getPtrTy());
    });
}

Value* GpuObjects::size(Value* object) const {
    return choose(object, [&](std::uint32_t index) { return objects_[index].size; });
}

Value* GpuObjects::address(Value* object) const {
    return builder_.CreatePtrToInt(start(object), builder_.getInt64Ty());
}

Value* GpuObjects::space(Value* object) const {
    return choose(object, [&](std::uint32_t index) {
        return builder_.getInt64(static_cast<std::uint64_t>(code_.objects[index].space));
    });
}

Value* GpuObjects::image_field(Value* object, std::uint64_t field) const {
    Type* type = builder_.getInt64Ty();
    return choose(object, [&](std::uint32_t index) -> Value* {
        Value* layout = objects_[index].image_layout;
        if (layout == nullptr)
            return builder_.getInt64(0);
        return builder_.CreateLoad(type, builder_.CreateConstInBoundsGEP1_64(type, layout, field));
    });
}

Value* GpuObjects::decode(Value* address) const {
    Value* nearest = builder_.getInt32(0);
    Value* least_distance = address;
    for (const auto [index, object] : enumerate(code_.objects)) {
        if (!object.escapes)
            continue;
        Value* candidate = builder_.getInt32(index);
        Value* offset = builder_.CreateSub(address, this->address(candidate));
        Value* past_end = builder_.CreateBinaryIntrinsic(
            Intrinsic::usub_sat, builder_.CreateAdd(offset, builder_.getInt64(1)), size(candidate));
        Value* distance = builder_.CreateSelect(builder_.CreateIsNeg(offset), builder_.CreateNeg(offset), past_end);
        Value* is_nearer = builder_.CreateICmpULT(distance, least_distance);
        nearest = builder_.CreateSelect(is_nearer, candidate, nearest);
        least_distance = builder_.CreateSelect(is_nearer, distance, least_distance);
    }
    return nearest;
}

} // namespace gridsan::compiler
