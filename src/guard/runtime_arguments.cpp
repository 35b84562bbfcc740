#include "guard/runtime_arguments.h"

#include "opencl/runtime_terms.h"
#include "support/error.h"

#include <fmt/core.h>

#include <cstring>

namespace gridsan::guard {

runtime::ValueArgument sampler_value(const Argument& argument) {
    cl_sampler sampler = nullptr;
    std::memcpy(static_cast<void*>(&sampler), argument.bytes.data(), sizeof(cl_sampler));
    const auto mode = [&](cl_sampler_info name) { return info<cl_uint, &Api::clGetSamplerInfo>(sampler, name); };
    const std::uint32_t flags = opencl::sampler_flags(mode(CL_SAMPLER_NORMALIZED_COORDS),
                                                      mode(CL_SAMPLER_ADDRESSING_MODE), mode(CL_SAMPLER_FILTER_MODE));
    return runtime::value_argument(&flags, sizeof flags);
}

void require_known_arguments(const Launch& launch, const abi::Kernel& kernel) {
    if (kernel.parameters.size() != launch.arguments.values.size())
        throw Error("the vendor's compiler gives it other parameters than gridsan's does");
    for (std::size_t index = 0; index < kernel.parameters.size(); ++index) {
        const abi::Parameter& parameter = kernel.parameters[index];
        const Argument& argument = launch.arguments.values[index];
        const bool is_sampler = parameter.kind == abi::ParameterKind::Sampler;
        const bool is_value = parameter.kind == abi::ParameterKind::Value || is_sampler;
        const bool is_null = argument.bytes.find_first_not_of('\0') == std::string::npos;
        if (argument.kind == Argument::Kind::Unset || argument.kind == Argument::Kind::SvmPointer ||
            (!is_value && !argument.memory && !is_null))
            throw Error(fmt::format("`{}` is shared virtual memory, or comes from an extension", parameter.name));
        if (is_value && argument.bytes.size() != (is_sampler ? sizeof(cl_sampler) : parameter.type.size))
            throw Error(
                fmt::format("the vendor's compiler gives `{}` another size than gridsan's does", parameter.name));
    }
}

std::vector<runtime::Argument> runtime_arguments(const Launch& launch, const abi::Kernel& kernel,
                                                 const MemoryBinder& bind_memory) {
    require_known_arguments(launch, kernel);
    std::vector<runtime::Argument> arguments;
    for (const abi::Parameter& parameter : kernel.parameters) {
        const Argument& given = launch.arguments.values[arguments.size()];
        if (parameter.kind == abi::ParameterKind::Value)
            arguments.emplace_back(runtime::value_argument(given.bytes.data(), given.bytes.size()));
        else if (parameter.kind == abi::ParameterKind::Sampler)
            arguments.emplace_back(sampler_value(given));
        else if (parameter.kind == abi::ParameterKind::LocalMemory)
            arguments.emplace_back(runtime::LocalArgument{given.size});
        else if (!given.memory || given.was_freed)
            arguments.emplace_back(runtime::MemoryArgument{.was_freed = given.was_freed});
        else
            arguments.emplace_back(bind_memory(*given.memory, parameter));
    }
    return arguments;
}

} // namespace gridsan::guard
