#pragma once

#include "abi/build.h"

#include <functional>
#include <memory>

namespace gridsan::runtime {

/// A built executable: its kernels, compiled when they are first launched, and its program-scope variables.
class Program {
public:
    /// Corrects a location before a finding shows it, say from a string's line to the file that the string came from.
    using Relocator = std::function<SourceLocation(SourceLocation)>;

    /// `sources` are what it was built from: one, or several that were linked.
    explicit Program(abi::BuildResult built, std::vector<abi::BuildRequest> sources = {}, Relocator relocator = {});
    ~Program();

    [[nodiscard]] const abi::BuildResult& built() const { return built_; }
    [[nodiscard]] const abi::ProgramInfo& info() const { return built_.info; }
    /// Under `--capture` their headers include the files that they read.
    [[nodiscard]] const std::vector<abi::BuildRequest>& sources() const { return sources_; }
    [[nodiscard]] SourceLocation relocate(SourceLocation location) const;

    struct State;
    [[nodiscard]] State& state() const { return *state_; }

private:
    abi::BuildResult built_;
    std::vector<abi::BuildRequest> sources_;
    Relocator relocator_;
    std::unique_ptr<State> state_;
};

} // namespace gridsan::runtime
