#pragma once

#include "findings/finding.h"
#include "runtime/bindings.h"
#include "runtime/faults.h"

namespace gridsan::runtime {

/// Turns a launch's faults, in the order that they first happened, into one finding for each mistake.
/// `first_faults` receives the fault that each finding shows.
std::vector<findings::Finding> describe(const Bindings& bindings, std::uint64_t launch_number,
                                        std::vector<Fault> faults, std::vector<Fault>* first_faults = nullptr);

} // namespace gridsan::runtime
