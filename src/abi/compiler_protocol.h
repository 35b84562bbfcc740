#pragma once

#include "abi/dependency.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// The messages between the runtime and the compiler process: one reply to each request.
namespace gridsan::abi {

inline constexpr std::string_view compiler_program = "gridsan-compiler";
inline constexpr std::string_view serve_argument = "--serve";

enum class Job {
    Build,        ///< From a BuildRequest to a BuildResult.
    Link,         ///< From a LinkRequest to a BuildResult.
    CompileKernel ///< From a KernelJob to a KernelProduct.
};

struct KernelJob {
    std::string_view unit;
    std::string_view request;
};

struct KernelProduct {
    std::string_view tables;
    std::string_view code;
};

struct CompilerLimits {
    std::uint64_t seconds = 0; ///< Of processor time, for one request.
    std::uint64_t mebibytes = 0;
};

struct CompilerRequest {
    Job job{};
    std::string_view input;
    std::string directory; ///< Absolute. What a build's relative paths start from.
    CompilerLimits limits;
};

struct CompilerReply {
    std::optional<std::string> failure; ///< Why there is no output.
    std::string output;
    std::vector<Dependency> dependencies;
};

} // namespace gridsan::abi
