#pragma once

#include "runtime/exact/breakpoint.h"
#include "runtime/launch.h"

namespace gridsan::runtime {

/// Runs a recorded launch in the debug tier and stops it in a debugger. It prints nothing, reports no finding and
/// leaves all memory as it was. The caller holds the device's turn.
void run_to_breakpoint(const Launch& launch, const Breakpoint& breakpoint);

} // namespace gridsan::runtime
