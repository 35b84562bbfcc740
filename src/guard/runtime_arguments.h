#pragma once

#include "guard/records.h"

namespace gridsan::guard {

/// Throws Error unless each argument is what gridsan's compiler expects, and of a kind that the guard has followed.
void require_known_arguments(const Launch& launch, const abi::Kernel& kernel);

runtime::ValueArgument sampler_value(const Argument& argument);

using MemoryBinder = std::function<runtime::MemoryArgument(MemoryRecord&, const abi::Parameter&)>;

/// The arguments as the CPU device would have them. Throws as `require_known_arguments` does.
std::vector<runtime::Argument> runtime_arguments(const Launch& launch, const abi::Kernel& kernel,
                                                 const MemoryBinder& bind_memory);

} // namespace gridsan::guard
