#include "runtime/program.h"

#include "runtime/code/kernel.h"
#include "support/settings.h"

namespace gridsan::runtime {

Program::Program(abi::BuildResult built, std::vector<abi::BuildRequest> sources, Relocator relocator)
    : built_(std::move(built)), sources_(std::move(sources)), relocator_(std::move(relocator)),
      state_(std::make_unique<State>()) {
    // By the time of a launch, the program may have removed them or changed its directory.
    if (!settings().capture.empty())
        for (abi::BuildRequest& source : sources_)
            source.headers.merge(included_files(source));
}

Program::~Program() = default;

SourceLocation Program::relocate(SourceLocation location) const {
    return relocator_ && location.line != 0 ? relocator_(std::move(location)) : location;
}

} // namespace gridsan::runtime
