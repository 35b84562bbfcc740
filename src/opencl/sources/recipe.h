#pragma once

#include "abi/build.h"

namespace gridsan::opencl {

/// All that is needed to build a program again. Binaries of other gridsan builds hold it too, so a change to these
/// members needs a new version in binary.cpp.
struct Recipe {
    struct Part {
        std::string name;
        std::string source;
        std::string options;
        std::map<std::string, std::string> headers;
    };

    std::vector<Part> parts;
    abi::BuildProduct product{};
    std::optional<std::string> link_options; ///< Without them there is one part, built in one step.
};

std::vector<abi::BuildRequest> requests_of(const Recipe& recipe);
abi::BuildResult build_from(const Recipe& recipe);

/// The line of a build log.
std::string_view first_error_in(std::string_view log);

/// What findings call a source that has no file: "<first_kernel-3fa21c>". The same in every run.
std::string name_for_source(std::string_view source);

/// A source up to its last brace. PyOpenCL appends a line that differs in every run.
std::string_view without_trailer(std::string_view source);

} // namespace gridsan::opencl
