#pragma once

#include "compiler/passes/tables.h"
#include "compiler/unit.h"

namespace gridsan::compiler {

/// Leaves one kernel of a unit as a single function in which every checked operation is a marker, and deletes the other
/// functions.
llvm::Function& add_checks(Unit& unit, const abi::Kernel& kernel, Tables& tables, abi::Tier tier);

/// The same without the tracking of undefined values.
llvm::Function& add_place_checks(Unit& unit, const abi::Kernel& kernel, Tables& tables, abi::Tier tier);

} // namespace gridsan::compiler
