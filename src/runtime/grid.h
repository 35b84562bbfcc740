#pragma once

#include "abi/execution.h"
#include "runtime/launch.h"

namespace gridsan::runtime {

inline std::uint64_t volume(const Extent& size) {
    return size[0] * size[1] * size[2];
}

/// The coordinates of the `index`th point of a box, the first dimension running fastest.
Extent coordinates(std::uint64_t index, const Extent& size);
/// The reverse.
inline std::uint64_t linear_index(const Extent& point, const Extent& size) {
    return (point[2] * size[1] + point[1]) * size[0] + point[0];
}

/// "64 x 48": an extent in the dimensions that the grid has.
std::string extent_text(const Grid& grid, const Extent& extent);

Extent group_counts(const Grid& grid);
/// The size of one group, which is smaller than the local size at a ragged edge.
Extent size_of_group(const Grid& grid, const Extent& group);

/// A work-item by its linear group and local ids.
struct ItemId {
    std::uint64_t group = 0;
    std::uint32_t item = 0;

    auto operator<=>(const ItemId&) const = default;
};

Extent local_id(const Grid& grid, ItemId id);
Extent global_id(const Grid& grid, ItemId id);

/// The answers that hold for a whole launch.
abi::Queries launch_queries(const Grid& grid);
void set_query(abi::Queries& queries, GridsanQuery what, const Extent& answer);

} // namespace gridsan::runtime
