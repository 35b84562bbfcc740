#pragma once

#include "abi/program_info.h"

#include <span>
#include <string>

namespace gridsan::launch {

/// A value as a launch file spells it. Empty `bytes` stand for zeros. A union shows its first member, and a long array
/// shows nothing.
std::string value_text(const abi::Type& type, std::span<const std::byte> bytes = {});

} // namespace gridsan::launch
