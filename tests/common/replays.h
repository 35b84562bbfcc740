#pragma once

#include "common/scratch_folder.h"
#include "findings/report.h"

#include <set>
#include <vector>

namespace gridsan::test {

/// What must not change between a run and its replay: all but the paths, and the host's places and launch numbers.
std::set<std::string> kernel_findings(const findings::Report& report);

/// The launch files below `folder`/captured, in the order of their names.
std::vector<std::filesystem::path> captures_in(const ScratchFolder& folder);

/// The findings of them all. Throws if one cannot be run.
std::set<std::string> replayed_findings(const ScratchFolder& folder);

} // namespace gridsan::test
