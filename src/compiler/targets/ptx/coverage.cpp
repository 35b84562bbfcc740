#include "compiler/targets/ptx/coverage.h"

#include "abi/gpu_parameters.h"
#include "support/error.h"

#include <llvm/ADT/SetVector.h>

namespace gridsan::compiler {
namespace {

using namespace llvm;

constexpr std::uint64_t max_gpu_parameter_bytes = 4096;

/// Whether an address may have been made by the host or by another launch, and so lie in none of the kernel's objects.
bool may_be_foreign(Value& address, const abi::KernelCode& code) {
    SmallSetVector<Value*, 8> sources;
    sources.insert(&address);
    for (std::size_t next = 0; next < sources.size(); ++next) {
        auto* source = dyn_cast<Instruction>(sources[next]);
        if (source == nullptr || isa<ZExtInst, SExtInst, ICmpInst>(source))
            continue;
        if (marker_of(*source) == Marker::Argument)
            return true;
        if (!isa<CallInst>(source))
            sources.insert(source->value_op_begin(), source->value_op_end());
        else if (is_access(*source) &&
                 any_of(possible_objects(*source->getOperand(place_object), code), [&](std::uint32_t object) {
                     return is_contained({abi::Storage::Buffer, abi::Storage::Value}, code.objects[object].storage);
                 }))
            return true;
    }
    return false;
}

[[noreturn]] void refuse_for_gpu(const std::string& reason, abi::Span span, const abi::KernelCode& code) {
    const std::uint32_t line = code.locate(span).line;
    throw gridsan::Error(line == 0 ? reason : reason + " (line " + std::to_string(line) + ")");
}

} // namespace

void require_gpu_coverage(Function& kernel, const abi::Kernel& info, const abi::KernelCode& code) {
    if (abi::gpu_block_offsets(info).back() + sizeof(void*) * (info.parameters.size() + 1) > max_gpu_parameter_bytes)
        throw gridsan::Error("its parameters are too large");
    for (const abi::Object& object : code.objects)
        if (object.storage == abi::Storage::Static &&
            (object.space != abi::Space::Constant || !object.relocations.empty()))
            refuse_for_gpu("it uses the program-scope variable `" + object.name + "`", object.declared, code);
    for (const abi::Suspension& suspension : code.suspensions) {
        if (suspension.kind == abi::SuspensionKind::Exchange || suspension.is_sub_group)
            refuse_for_gpu("it calls a sub-group or work-group function", code.sites[suspension.site].span, code);
        if (suspension.kind == abi::SuspensionKind::Barrier && suspension.loops.size() > GRIDSAN_GPU_MAX_BARRIER_DEPTH)
            refuse_for_gpu("it has a barrier inside more than " + std::to_string(GRIDSAN_GPU_MAX_BARRIER_DEPTH) +
                               " loops",
                           code.sites[suspension.site].span, code);
    }
    for (const CallInst* call : find_markers(kernel, {Marker::Print, Marker::AsyncCopy, Marker::AsyncWait}))
        refuse_for_gpu(marker_of(*call) == Marker::Print ? "it calls printf" : "it makes an async copy",
                       code.sites[constant_operand(*call, 0)].span, code);
    for (const CallInst* decode : find_markers(kernel, {Marker::Decode}))
        if (may_be_foreign(*decode->getArgOperand(0), code))
            throw gridsan::Error("it follows a pointer that it finds in a buffer or a value");
}

} // namespace gridsan::compiler
