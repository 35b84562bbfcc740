#pragma once

#include "runtime/grid.h"

namespace gridsan::runtime {

/// A kernel that cannot tell its groups apart runs several neighbours as one, so that narrow groups fill whole batches.
/// Such a run lies along the first dimension, and its rows are padded with idle lanes.
struct GroupRuns {
    std::uint64_t groups = 1;
    std::uint32_t row_lanes = 0; ///< 0 if each group runs as it is.
};

GroupRuns choose_group_runs(const Grid& grid);

} // namespace gridsan::runtime
