#pragma once

#include "abi/build.h"
#include "launch/file/program_spec.h"

#include <filesystem>

namespace gridsan::launch {

/// A request to build the kernel source `name`, which starts from `folder`, as do the paths in `options`.
/// Throws Error if the file cannot be read or is in neither language.
abi::BuildRequest source_request(const std::filesystem::path& folder, const std::string& name, std::string options);

/// The same with its headers.
abi::BuildRequest source_request(const std::filesystem::path& folder, const SourceSpec& source);

/// Links the sources if there are several. Throws as `build_source` does.
abi::BuildResult build_sources(std::span<const abi::BuildRequest> requests);

/// Throws Error with the compiler's diagnostics. Those of a successful build become a remark.
abi::BuildResult build_source(const abi::BuildRequest& request);

} // namespace gridsan::launch
