#pragma once

#include "launch/allocation.h"
#include "runtime/launch.h"

namespace gridsan::launch {

using AllocationsByName = std::map<std::string, const Allocation*>;

/// One argument for each of the kernel's parameters. Refuses any that is missing, unknown or of the wrong kind.
std::vector<runtime::Argument> bind_arguments(const Node& table, const abi::Kernel& kernel, abi::Language language,
                                              const AllocationsByName& allocations);

/// For a parameter that takes a value or a sampler.
runtime::ValueArgument bind_value(const Node& entry, const abi::Parameter& parameter);

/// Gives the launch's program-scope variables the buffers that `entries` name.
void bind_variables(std::span<const Node> entries, const AllocationsByName& allocations, runtime::Launch& launch);

/// The key in `args` for a parameter: its name, if it has one.
std::string argument_key(const abi::Kernel& kernel, std::size_t index);

/// The key that stands for a Metal parameter's index, such as "buffer(2)". Empty for OpenCL.
std::string binding_key(const abi::Parameter& parameter);

} // namespace gridsan::launch
