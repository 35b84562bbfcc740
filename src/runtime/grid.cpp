#include "runtime/grid.h"

#include "findings/wording.h"

#include <algorithm>

namespace gridsan::runtime {

Extent coordinates(std::uint64_t index, const Extent& size) {
    if (index < size[0])
        return {index, 0, 0};
    const std::uint64_t row = index / size[0];
    return {index % size[0], row % size[1], row / size[1]};
}

std::string extent_text(const Grid& grid, const Extent& extent) {
    return findings::dimensions(std::span(extent).first(grid.dimensions));
}

Extent group_counts(const Grid& grid) {
    Extent counts;
    for (std::size_t axis = 0; axis < counts.size(); ++axis)
        counts[axis] = grid.global[axis] / grid.local[axis] + (grid.global[axis] % grid.local[axis] != 0);
    return counts;
}

Extent size_of_group(const Grid& grid, const Extent& group) {
    Extent size;
    for (std::size_t axis = 0; axis < size.size(); ++axis)
        size[axis] = std::min(grid.local[axis], grid.global[axis] - group[axis] * grid.local[axis]);
    return size;
}

Extent local_id(const Grid& grid, ItemId id) {
    return coordinates(id.item, size_of_group(grid, coordinates(id.group, group_counts(grid))));
}

Extent global_id(const Grid& grid, ItemId id) {
    const Extent group = coordinates(id.group, group_counts(grid));
    Extent global = local_id(grid, id);
    for (std::size_t axis = 0; axis < global.size(); ++axis)
        global[axis] += grid.offset[axis] + group[axis] * grid.local[axis];
    return global;
}

void set_query(abi::Queries& queries, GridsanQuery what, const Extent& answer) {
    std::ranges::copy(answer, queries[what].begin());
}

abi::Queries launch_queries(const Grid& grid) {
    abi::Queries queries{};
    for (const auto size : {GRIDSAN_LOCAL_SIZE, GRIDSAN_ENQUEUED_LOCAL_SIZE, GRIDSAN_GLOBAL_SIZE, GRIDSAN_GROUP_COUNT})
        queries[size].back() = 1;
    set_query(queries, GRIDSAN_ENQUEUED_LOCAL_SIZE, grid.local);
    set_query(queries, GRIDSAN_GLOBAL_SIZE, grid.global);
    set_query(queries, GRIDSAN_GLOBAL_OFFSET, grid.offset);
    set_query(queries, GRIDSAN_GROUP_COUNT, group_counts(grid));
    queries[GRIDSAN_DIMENSIONS].fill(grid.dimensions);
    return queries;
}

Extent choose_local_size(const Extent& global) {
    // What GPU drivers aim for. Whole batches of the vector tier come first.
    constexpr std::uint64_t target = 256;
    constexpr std::uint64_t batch = 16;
    Extent local{1, 1, 1};
    for (std::size_t axis = 0; axis < local.size(); ++axis) {
        const std::uint64_t step = axis == 0 && global[axis] % batch == 0 ? batch : 1;
        for (std::uint64_t size = target / volume(local); size > 1 && local[axis] == 1; size -= step)
            if (global[axis] % size == 0)
                local[axis] = size;
    }
    return local;
}

} // namespace gridsan::runtime
