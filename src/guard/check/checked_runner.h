#pragma once

#include "guard/launches/runner.h"

namespace gridsan::guard {

/// Tells the user what --check does on a device. Returns whether it does anything.
bool announce_checks(cl_device_id device);

/// Runs a launch, which must have a local size, as gridsan's compiler builds it. Throws Error with the reason.
std::unique_ptr<Runner> make_checked_runner(std::shared_ptr<const Launch> launch, std::shared_ptr<QueueRecord> queue);

} // namespace gridsan::guard
