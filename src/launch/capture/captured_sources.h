#pragma once

#include "launch/capture/capture_folder.h"
#include "runtime/program.h"

namespace gridsan::launch {

/// Writes a program's sources and headers to `folder`, and returns the keys that name them in a launch file.
/// A source that has no file of its own is named after `kernel`. Throws Error.
std::string capture_sources(const runtime::Program& program, std::string_view kernel,
                            const std::filesystem::path& folder, UniqueNames& file_names);

} // namespace gridsan::launch
