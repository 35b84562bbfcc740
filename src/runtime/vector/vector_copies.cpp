// Async copies in the vector tier. The whole group stops for each copy and wait, so that no access can slip between.
#include "runtime/vector/vector_worker.h"

#include <algorithm>
#include <numeric>
#include <span>

namespace gridsan::runtime {
namespace {

constexpr std::byte defined_mark{0xff};

/// Calls `visit` with the offset and the length of each stretch of a copy's local side.
void each_run(const auto& copy, const auto& visit) {
    if (copy.stride == copy.element_bytes)
        return visit(copy.offset, copy.count * copy.element_bytes);
    for (std::uint64_t element = 0; element < copy.count; ++element)
        visit(copy.offset + element * copy.stride, copy.element_bytes);
}

std::span<std::uint32_t> cells_of(const VectorTarget& local, std::uint64_t offset, std::uint64_t bytes) {
    return {local.cells + (offset >> local.granule_shift), bytes >> local.granule_shift};
}

} // namespace

bool VectorWorker::move_elements(const abi::VectorCopy& copy) {
    constexpr std::uint32_t lanes = filter::row_cells;
    // A dense copy goes in wide lanes.
    const bool is_dense = copy.strides == std::array<std::uint64_t, 2>{1, 1};
    const std::uint64_t bytes = copy.count * copy.element_bytes;
    const std::uint64_t lane_bytes =
        is_dense ? std::max(std::gcd<std::uint64_t>(bytes, abi::max_access_bytes), copy.element_bytes)
                 : copy.element_bytes;
    const std::uint64_t count = bytes / lane_bytes;
    const auto transfer = [&](std::size_t side, abi::VectorCall call, std::uint64_t first, std::uint32_t mask) {
        for (std::uint32_t lane = 0; lane < lanes; ++lane)
            offsets[lane] = copy.offsets[side] + (first + lane) * copy.strides[side] * lane_bytes;
        const bool is_local = targets_[copy.objects[side]].watch == Watch::LocalCells;
        const auto& functions = common.objects[copy.objects[side]].accessors->functions;
        return functions[abi::VectorAccessors::index(call, lane_bytes)](
            this, copy.objects[side], 0, lane_bytes, mask, is_local ? abi::Contest::Follows : abi::Contest::Open);
    };
    // The copy's tickets lie past those of the work-items, and differ from those of the copies that may be pending.
    first_item = items_ + copies_started_++ % most_pending_copies * lanes;
    for (std::uint64_t first = 0; first < count; first += lanes) {
        const std::uint32_t mask = (1U << std::min<std::uint64_t>(lanes, count - first)) - 1;
        if (!transfer(1, abi::VectorCall::ReadLanes, first, mask) ||
            !transfer(0, abi::VectorCall::WriteLanes, first, mask))
            return false;
    }
    return true;
}

bool VectorWorker::start_copy(const abi::VectorCopy& copy) {
    const bool fills_local = targets_[copy.objects[0]].watch == Watch::LocalCells;
    const std::size_t side = fills_local ? 0 : 1;
    VectorTarget& local = targets_[copy.objects[side]];
    const VectorTarget& global = targets_[copy.objects[1 - side]];
    const bool has_room = pending_copies_.empty() || global.watch != Watch::GlobalCells ||
                          copies_started_ - pending_copies_.front().number < most_pending_copies;
    const PendingCopy& pending =
        pending_copies_.emplace_back(PendingCopy{.event = copy.event,
                                                 .number = copies_started_,
                                                 .object = static_cast<std::uint32_t>(copy.objects[side]),
                                                 .offset = copy.offsets[side],
                                                 .stride = copy.strides[side] * copy.element_bytes,
                                                 .count = copy.count,
                                                 .element_bytes = copy.element_bytes,
                                                 .contests_global = global.watch != Watch::None});
    if (!has_room || global.is_loose || copy.count > local.readable || !move_elements(copy))
        return false;
    common.objects[pending.object].quiet_size = 0;
    bool is_written = true;
    if (local.is_loose) {
        std::byte* marks = targets_[abi::marks_object(pending.object, bindings_->kernel.code().objects.size())].data;
        each_run(pending, [&](std::uint64_t offset, std::uint64_t bytes) {
            for (std::byte& mark : std::span(marks + offset, bytes))
                is_written &= std::exchange(mark, defined_mark) == defined_mark;
        });
    }
    std::uint32_t unwritten = 0;
    std::uint32_t contested = 0;
    each_run(pending, [&, group = local_group, live = local_clock_.live](std::uint64_t offset, std::uint64_t bytes) {
        const auto cells = cells_of(local, offset, bytes);
        unwritten += std::ranges::count_if(cells, [group](std::uint32_t cell) { return cell < group; });
        contested += std::ranges::count_if(cells, [live](std::uint32_t cell) { return cell >= live; });
        std::ranges::fill(cells, filter::in_transit);
    });
    local.unwritten_cells -= unwritten;
    return contested == 0 && (fills_local || (is_written && unwritten == 0));
}

void VectorWorker::finish_copies(std::uint64_t event) {
    std::erase_if(pending_copies_, [&](const PendingCopy& copy) {
        if (copy.event == event)
            each_run(copy, [&](std::uint64_t offset, std::uint64_t bytes) {
                std::ranges::fill(cells_of(targets_[copy.object], offset, bytes), std::uint32_t{local_group});
            });
        return copy.event == event;
    });
}

} // namespace gridsan::runtime
