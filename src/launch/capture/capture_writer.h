#pragma once

namespace gridsan::launch {

/// From now on, the launches that `--capture` picks are saved as launch files.
void enable_capture();

} // namespace gridsan::launch
