#pragma once

#include "abi/build.h"
#include "support/shared_object.h"

#include <memory>
#include <span>
#include <string>
#include <string_view>

/// The compiler process, behind the disk cache. Every function is thread-safe.
namespace gridsan::runtime {

/// A crash of the compiler is a failed build.
abi::BuildResult build(const abi::BuildRequest& request);
abi::BuildResult link(const abi::LinkRequest& request);
/// Builds objects and links them. The result is that of the first step that fails.
abi::BuildResult build_and_link(std::span<const abi::BuildRequest> objects, std::string link_options = "");

/// The text of each file that a build reads from the disk, by the path as it spells it.
std::map<std::string, std::string> included_files(const abi::BuildRequest& request);

/// Differs between any two installations or machines that could answer the same request differently.
const std::string& compiler_identity();

/// A kernel's shared object, loaded until this is destroyed.
struct LoadedCode {
    std::string tables;
    std::optional<SharedObject> object; ///< Unless the tier has no code.
};

/// Runs compiler::compile_kernel. Throws Error with the compiler's message.
std::unique_ptr<LoadedCode> load_kernel(std::string_view unit, std::string_view request);

/// The same for code that another device runs.
std::string kernel_image(std::string_view unit, std::string_view request);

} // namespace gridsan::runtime
