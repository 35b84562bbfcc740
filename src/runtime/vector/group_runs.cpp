#include "runtime/vector/group_runs.h"

namespace gridsan::runtime {

GroupRuns choose_group_runs(const Grid& grid) {
    constexpr std::uint64_t most_lanes = 2048;
    const std::uint64_t width = grid.local[0];
    const auto padded = [&](std::uint64_t groups) {
        return (groups * width + abi::max_lanes - 1) / abi::max_lanes * abi::max_lanes;
    };
    // The length depends on the local size alone, so that launches of many sizes share their code.
    std::uint64_t groups = 1;
    while (groups * width * 8 < padded(groups) * 7 || padded(groups + 1) == padded(groups))
        ++groups;
    const std::uint64_t lanes_across = (group_counts(grid)[0] + groups - 1) / groups * padded(groups);
    const bool is_mostly_idle = grid.global[0] * 3 < lanes_across * 2;
    // Without idle lanes, a ragged group would go to the exact tier.
    const bool pays = grid.global[0] % width != 0 || (width % abi::max_lanes != 0 && !is_mostly_idle);
    if (!pays || padded(groups) * grid.local[1] * grid.local[2] > most_lanes)
        return {};
    return {groups, static_cast<std::uint32_t>(padded(groups))};
}

} // namespace gridsan::runtime
