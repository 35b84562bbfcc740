#pragma once

#include "runtime/attempt.h"

namespace gridsan::runtime {

/// Runs a launch the cheapest way that gives the faults and results of the exact tier run in order.
///
/// Small launches are run just so. Others are tried in the vector tier on all cores; a try that meets anything doubtful
/// is taken back and made again with more of the launch in the exact tier, down to all of it on one core.
Attempt schedule(Bindings& bindings);

/// Launches take turns, since each uses all cores and the workers' memory.
std::mutex& device_turn();

} // namespace gridsan::runtime
