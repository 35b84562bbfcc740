#pragma once

#include "support/channel.h"

#include <memory>
#include <string>

namespace gridsan {

/// Starts a program that the host cannot notice: it is not the host's child, and shares no environment, terminal,
/// working directory or descriptor with it. The helper should exit when its channel hangs up. Throws Error.
std::unique_ptr<Channel> start_helper(const std::string& program, const std::string& argument);

/// The helper's end of that channel.
std::unique_ptr<Channel> channel_to_host();

} // namespace gridsan
