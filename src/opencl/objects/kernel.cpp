#include "opencl/objects/kernel.h"

#include "findings/wording.h"
#include "opencl/objects/sampler.h"

#include <cstring>

namespace gridsan::opencl {
namespace {

std::uint64_t bytes_of_members(const abi::Type& type) {
    std::uint64_t bytes = 0;
    for (const auto& member : type.members)
        bytes += member.size();
    return bytes;
}

std::optional<findings::Cause> cause_of_size(const abi::Type& type, std::size_t given) {
    if (type.lanes == 3 && given * 4 == type.size * 3)
        return {{"element-size", fmt::format("a {} takes as much room as four lanes", type.name),
                 fmt::format("pass a cl_{}", type.name)}};
    if (!type.is_union && given < type.size && given >= bytes_of_members(type) && !type.members.empty())
        return {{"element-size",
                 fmt::format("the members of {} take {} bytes, and padding for alignment makes that {}", type.name,
                             bytes_of_members(type), type.size),
                 "give the host's struct the same padding; `gridsan inspect` prints the layout"}};
    return std::nullopt;
}

void require_image_fits(const MemoryObject& object, const abi::Parameter& parameter) {
    require(object.image->shape == parameter.shape, CL_INVALID_MEM_OBJECT, "the image is no {}", parameter.type_name);
    const abi::Access access = kernel_access(object.flags);
    require(access != abi::Access::WriteOnly || parameter.access != abi::Access::ReadOnly, CL_INVALID_ARG_VALUE,
            "it is read_only, but the image was created with CL_MEM_WRITE_ONLY");
    require(access != abi::Access::ReadOnly || parameter.access != abi::Access::WriteOnly, CL_INVALID_ARG_VALUE,
            "it is write_only, but the image was created with CL_MEM_READ_ONLY");
}

} // namespace

Kernel::Kernel(Program& owner, std::size_t kernel)
    : program(owner.shared()), index(kernel), info(owner.executable()->info().kernels[kernel]),
      arguments(info.parameters.size()) {
    ++program->kernel_objects;
}

Kernel::~Kernel() {
    --program->kernel_objects;
}

const abi::Parameter& Kernel::parameter(cl_uint position) const {
    if (position >= info.parameters.size())
        refuse_use(CL_INVALID_ARG_INDEX, fmt::format("there is no argument {}; kernel `{}` has {}", position, info.name,
                                                     findings::counted(info.parameters.size(), "parameter")));
    return info.parameters[position];
}

std::string Kernel::argument_name(cl_uint position) const {
    return fmt::format("argument {} (`{}`) of kernel `{}`", position, parameter(position).name, info.name);
}

std::uint64_t Kernel::local_bytes() const {
    std::uint64_t bytes = info.local_bytes;
    for (const auto& argument : arguments)
        if (const auto* local = std::get_if<runtime::LocalArgument>(&argument))
            bytes = std::max(bytes + local->size, std::max(bytes, local->size)); // never wraps round to a small sum
    return bytes;
}

void Kernel::set_argument(cl_uint position, std::size_t size, const void* value) {
    const auto kind = parameter(position).kind;
    const auto make = [&] {
        if (kind == abi::ParameterKind::Value)
            return value_argument(position, size, value);
        return kind == abi::ParameterKind::LocalMemory ? local_argument(position, size, value)
                                                       : handle_argument(position, size, value);
    };
    assign(position, std::cref(make));
}

void Kernel::set_svm_argument(cl_uint position, const void* pointer) {
    const auto kind = parameter(position).kind;
    assign(position, [&]() -> Argument {
        require(kind == abi::ParameterKind::Buffer, CL_INVALID_ARG_VALUE, "it is no global or constant pointer");
        if (!pointer)
            return NullPointer{};
        if (const SvmPlace place = program->context->find_svm(pointer); place.allocation)
            return SvmPointer{place.allocation, place.offset};
        const SvmPlace last = program->context->find_svm(static_cast<const std::byte*>(pointer) - 1);
        require(last.allocation != nullptr, CL_INVALID_ARG_VALUE,
                "the pointer is not into a live clSVMAlloc allocation of this context");
        return SvmPointer{last.allocation, last.offset + 1};
    });
}

void Kernel::assign(cl_uint position, const std::function<Argument()>& make) {
    try {
        arguments[position] = make();
    } catch (Refusal& refusal) {
        if (auto* unset = std::get_if<Unset>(&arguments[position]))
            unset->was_refused = true;
        refusal.reason = fmt::format("{}: {}", argument_name(position), refusal.reason);
        refusal.kernel = info.name;
        throw;
    }
}

void Kernel::refuse_use(cl_int code, std::string reason, std::optional<findings::Cause> cause) const {
    throw Refusal{.code = code, .reason = std::move(reason), .cause = std::move(cause), .kernel = info.name};
}

Kernel::Argument Kernel::value_argument(cl_uint position, std::size_t size, const void* value) const {
    const abi::Type& type = parameter(position).type;
    if (size != type.size)
        refuse_use(CL_INVALID_ARG_SIZE,
                   fmt::format("the size is given as {}, but sizeof({}) is {}", size, type.name, type.size),
                   cause_of_size(type, size));
    require(value, CL_INVALID_ARG_VALUE, "`arg_value` is null");
    return runtime::value_argument(value, size);
}

Kernel::Argument Kernel::local_argument(cl_uint position, std::size_t size, const void* value) const {
    require(!value, CL_INVALID_ARG_VALUE, "a local {} takes a size and a null `arg_value`",
            parameter(position).type_name);
    require(size > 0, CL_INVALID_ARG_SIZE, "local memory cannot have size 0");
    return runtime::LocalArgument{size};
}

Kernel::Argument Kernel::handle_argument(cl_uint position, std::size_t size, const void* value) const {
    const abi::Parameter& wanted = parameter(position);
    const bool is_sampler = wanted.kind == abi::ParameterKind::Sampler;
    require(size == sizeof(cl_mem), CL_INVALID_ARG_SIZE, "the size is given as {}, but must be sizeof({})", size,
            is_sampler ? "cl_sampler" : "cl_mem");
    require(value || wanted.kind == abi::ParameterKind::Buffer, CL_INVALID_ARG_VALUE, "`arg_value` is null");
    void* handle = nullptr;
    if (value)
        std::memcpy(&handle, value, size);
    if (is_sampler) {
        const std::uint32_t flags = Sampler::from(static_cast<cl_sampler>(handle)).kernel_flags();
        return runtime::value_argument(&flags, sizeof flags);
    }
    const bool is_image = wanted.kind == abi::ParameterKind::Image;
    if (!handle && !is_image)
        return NullPointer{};
    auto& object = (is_image ? MemoryObject::image_from : MemoryObject::buffer_from)(static_cast<cl_mem>(handle));
    require(object.context == program->context, CL_INVALID_MEM_OBJECT, "the memory object belongs to another context");
    if (is_image)
        require_image_fits(object, wanted);
    return object.shared();
}

} // namespace gridsan::opencl
