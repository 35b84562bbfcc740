#include "runtime/vector/vector_worker.h"

#include "runtime/grid.h"
#include "runtime/memory/atomics.h"
#include "support/cpu_dispatch.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <span>

namespace gridsan::runtime {
namespace {

constexpr std::int64_t steps_between_polls = 1 << 16;
/// Workers seldom meet on one cache line of a larger buffer.
constexpr std::uint64_t most_summed_bytes = 256 << 10;
constexpr std::uint32_t half_of_tickets = 1U << 31;
constexpr std::uint32_t last_interval = filter::in_transit - 4096 * filter::one_ticket;

[[gnu::always_inline]] inline void summarise_cells(const std::byte* cells, std::uint64_t bytes, std::uint32_t granule,
                                                   PageSummary& summary) {
    const auto* rows = reinterpret_cast<const filter::Row*>(cells);
    auto* plain = reinterpret_cast<char*>(summary.plain.data());
    auto* atomic = reinterpret_cast<char*>(summary.atomic.data());
    for (std::uint64_t row = 0; row * filter::row_cells * granule < bytes; ++row) {
        const filter::Row ever = rows[row] >> filter::ever_shift;
        const std::uint16_t is_plain = filter::bits(ever & (filter::read | filter::write));
        const std::uint16_t is_atomic = filter::bits(ever & (filter::atomic | filter::write));
        std::memcpy(plain + row * sizeof is_plain, &is_plain, sizeof is_plain);
        std::memcpy(atomic + row * sizeof is_atomic, &is_atomic, sizeof is_atomic);
    }
}

void add_sums(const std::byte* sums, std::byte* words, std::uint64_t bytes) {
    for (std::uint64_t at = 0; at + sizeof(std::uint32_t) <= bytes; at += sizeof(std::uint32_t))
        if (const std::uint32_t sum = *reinterpret_cast<const std::uint32_t*>(sums + at); sum != 0)
            apply_atomic<std::uint32_t>(words + at, true, GRIDSAN_ATOMIC_ADD, sum, 0);
}

} // namespace

Watch VectorWorker::watch_for(std::uint32_t object) const {
    const std::uint32_t region = bindings_->objects[object].region;
    const abi::Object& declared = bindings_->declaration(object);
    if (!bindings_->regions[region].is_written)
        return Watch::None;
    const bool has_one_kind = !declared.has_plain_access || (declared.gets_one_value && !declared.is_read);
    const bool is_worth_summing =
        declared.is_only_added_to && is_parallel_ && bindings_->regions[region].memory->size() <= most_summed_bytes;
    if (has_one_kind && !bindings_->has_aliases && !bindings_->kernel.code().decodes_pointers)
        return is_worth_summing ? Watch::Sums : Watch::Pages;
    return bindings_->kernel.regions_with_cells.contains(region) ? Watch::GlobalCells : Watch::Claims;
}

std::uint64_t VectorWorker::filter_bytes(std::uint32_t region, std::uint64_t bytes) const {
    const std::uint64_t granules = bytes / bindings_->regions[region].granule;
    switch (region_watches_[region]) {
    case Watch::Sums: return bytes;
    case Watch::Claims: return (granules + 63) / 64 * sizeof(std::uint64_t);
    // Cells have a spare row, so that a row may start at any of them.
    case Watch::GlobalCells: return (granules + 2 * filter::row_cells) * sizeof(std::uint32_t);
    default: return 0;
    }
}

void VectorWorker::summarise(const TouchedPages::Page& page, PageSummary& summary) const {
    static const auto from_cells = for_this_cpu<summarise_cells>();
    const Region& region = bindings_->regions[page.region];
    switch (region_watches_[page.region]) {
    case Watch::GlobalCells: return from_cells(page.cells, page.bytes, region.granule, summary);
    case Watch::Sums: return add_sums(page.cells, region.memory->data() + page.offset, page.bytes);
    default:
        std::memcpy(summary.plain.data(), page.cells, filter_bytes(page.region, page.bytes));
        std::memcpy(summary.atomic.data(), page.cells, filter_bytes(page.region, page.bytes));
    }
}

VectorWorker::VectorWorker()
    : pages_(std::bind_front(&VectorWorker::filter_bytes, this), std::bind_front(&VectorWorker::summarise, this)) {
    common.objects = views_.data<abi::ObjectView>();
    poll = [](abi::VectorContext* self, std::uint64_t lanes) {
        return static_cast<VectorWorker*>(self)->refuel(lanes);
    };
    epoch = [](abi::VectorContext* self, std::uint64_t is_new) {
        return static_cast<VectorWorker*>(self)->begin_epoch(is_new != 0);
    };
}

void VectorWorker::begin_launch(const Bindings& bindings, const Variant& variant, Speculation& speculation,
                                bool is_parallel, const Limits& limits) {
    const auto& shape = variant.request.local_size;
    items_ = shape[0] * shape[1] * shape[2];
    row_lanes_ = shape[0];
    has_idle_lanes_ = variant.request.has_idle_lanes;
    entry_ = reinterpret_cast<abi::VectorEntry>(variant.entry);
    bindings_ = &bindings;
    limits_ = limits;
    is_parallel_ = is_parallel;
    lanes_ = variant.code.lanes;
    interval_tickets_ = (items_ + most_pending_copies * filter::row_cells) * filter::one_ticket;
    batch_steps_.assign((items_ + lanes_ - 1) / lanes_, 0);
    group_steps_ = 0;
    frames_.reserve(variant.code.frame_bytes * batch_steps_.size());
    common.queries = launch_queries(bindings.launch.grid);
    pages_.begin(bindings, &speculation);
    global_clock_ = local_clock_ = {};

    local_memory_.reserve(bindings.local_bytes);
    local_cells_.reserve((bindings.local_bytes + filter::row_cells) * sizeof(std::uint32_t));
    local_cell_count_ = 0;
    local_objects_.clear();
    region_watches_.assign(bindings.regions.size(), Watch::None);
    const std::size_t objects = bindings.kernel.code().objects.size();
    targets_.assign(variant.request.loose_objects.empty() ? objects + 1 : 2 * objects + 1, {});
    for (std::uint32_t index = 0; index < objects; ++index)
        bind(bindings, index);
    bind_unchecked(abi::offers_object(objects), offers_.data(), offers_.size());
    loose_local_bytes_ = 0;
    for (const std::uint32_t index : variant.request.loose_objects)
        loosen(bindings, index);
    std::fill_n(local_cells_.data<std::uint32_t>(), local_cell_count_, 0);
}

void VectorWorker::bind(const Bindings& bindings, std::uint32_t index) {
    const BoundObject& object = bindings.objects[index];
    abi::ObjectView& view = common.objects[index] = object.view;
    VectorTarget& target = targets_[index];
    target.readable = object.access != abi::Access::WriteOnly ? view.size : 0;
    target.writable = object.access != abi::Access::ReadOnly ? view.size : 0;
    view.quiet_size = target.readable;
    if (object.is_local()) {
        view.data = local_memory_.data() + object.begin;
        target.granule_shift = std::countr_zero(bindings.declaration(index).granule);
        target.watch = Watch::LocalCells;
        view.cells = target.cells = local_cells_.data<std::uint32_t>() + local_cell_count_;
        local_cell_count_ += view.size >> target.granule_shift;
        local_objects_.push_back(index);
    } else if (object.region != BoundObject::no_region) {
        const Region& region = bindings.regions[object.region];
        target.granule_shift = std::countr_zero(region.granule);
        target.region = object.region;
        target.begin = object.begin;
        target.watch = region_watches_[object.region] = watch_for(index);
        if (bindings.declaration(index).gets_one_value && !bindings.has_aliases)
            target.write_kind = filter::atomic;
        if (!region.was_defined)
            target.shadow = &region.memory->shadow();
        if (region.is_written || target.shadow != nullptr)
            view.quiet_size = 0;
    }
    target.data = view.data;
    view.accessors = &accessors_for(target);
}

void VectorWorker::bind_unchecked(std::uint32_t index, std::byte* data, std::uint64_t size, std::uint64_t address) {
    targets_[index] = {.data = data, .readable = size, .writable = size};
    common.objects[index] = {
        .data = data, .size = size, .address = address, .accessors = &accessors_for(targets_[index])};
}

void VectorWorker::loosen(const Bindings& bindings, std::uint32_t index) {
    const BoundObject& object = bindings.objects[index];
    const std::uint32_t marks = abi::marks_object(index, bindings.kernel.code().objects.size());
    VectorTarget& target = targets_[index];
    target.is_loose = true;
    target.shadow = nullptr;
    if (object.is_local()) {
        loose_local_bytes_ = bindings.local_bytes;
        local_marks_.reserve(loose_local_bytes_);
        return bind_unchecked(marks, local_marks_.data() + object.begin, object.view.size);
    }
    if (object.region == BoundObject::no_region)
        return bind_unchecked(marks, nullptr, 0);
    Memory::Shadow& shadow = bindings.regions[object.region].memory->shadow();
    if (target.watch == Watch::None)
        common.objects[index].quiet_size = target.readable;
    else if (shadow.blank != 0)
        raise(shadow.has_marks);
    bind_unchecked(marks, shadow.marks.data() + object.begin, object.view.size, shadow.blank != 0 ? ~0ULL : 0);
}

VectorWorker::Outcome VectorWorker::run_groups(const Extent& first, std::uint64_t count) {
    first_group_ = first;
    set_query(common.queries, GRIDSAN_GROUP_ID, first);
    if (has_idle_lanes_) {
        const Grid& grid = bindings_->launch.grid;
        const std::uint64_t start = first[0] * grid.local[0];
        common.queries[GRIDSAN_GROUP_ID][0] = 0;
        common.queries[GRIDSAN_GLOBAL_OFFSET][0] = grid.offset[0] + start;
        common.queries[GRIDSAN_LOCAL_SIZE][0] = std::min(count * grid.local[0], grid.global[0] - start);
    }
    common.fuel = steps_between_polls;
    if (std::exchange(group_steps_, 0) != 0)
        std::ranges::fill(batch_steps_, 0);
    reason_ = Outcome::Suspect;
    global_clock_.own = global_clock_.current += interval_tickets_;
    if (!pending_copies_.empty())
        std::fill_n(local_cells_.data<std::uint32_t>(), local_cell_count_, 0);
    pending_copies_.clear();
    begin_local_interval();
    local_group = local_clock_.current;
    local_clock_.live = local_clock_.own = local_clock_.current += filter::one_ticket;
    for (const std::uint32_t object : local_objects_) {
        targets_[object].unwritten_cells = common.objects[object].size >> targets_[object].granule_shift;
        common.objects[object].quiet_size = 0;
    }
    std::fill_n(local_marks_.data(), loose_local_bytes_, std::byte{});

    abi::VectorResult result = entry_(this, frames_.data(), 1);
    while (result == abi::VectorResult::AtBarrier && pass_barrier())
        result = entry_(this, frames_.data(), 0);
    return result == abi::VectorResult::Finished && pending_copies_.empty() ? Outcome::Finished : reason_;
}

bool VectorWorker::pass_barrier() {
    if (common.fences == abi::starts_copy)
        return start_copy(copy);
    if (common.fences == abi::awaits_copy)
        finish_copies(copy.event);
    if ((common.fences & GRIDSAN_FENCE_LOCAL) != 0)
        begin_local_interval();
    if ((common.fences & (GRIDSAN_FENCE_GLOBAL | GRIDSAN_FENCE_IMAGE)) != 0) {
        if (std::ranges::any_of(pending_copies_, &PendingCopy::contests_global))
            return false;
        global_clock_.current += interval_tickets_;
    }
    for (const std::uint32_t object : local_objects_)
        if ((targets_[object].is_loose || targets_[object].unwritten_cells == 0) &&
            std::ranges::count(pending_copies_, object, &PendingCopy::object) == 0)
            common.objects[object].quiet_size = common.objects[object].size;
    return global_clock_.current < last_interval;
}

void VectorWorker::begin_local_interval() {
    if (local_clock_.current > half_of_tickets)
        rewind_local_clock();
    local_clock_.live = local_clock_.own = local_clock_.current += interval_tickets_;
}

/// Between two intervals, all that a cell of local memory still says is whether this group has written it.
void VectorWorker::rewind_local_clock() {
    for (std::uint32_t& cell : std::span(local_cells_.data<std::uint32_t>(), local_cell_count_))
        if (cell != filter::in_transit)
            cell = cell >= local_group ? filter::one_ticket : 0;
    local_group = local_clock_.current = filter::one_ticket;
}

bool VectorWorker::begin_epoch(bool is_new_sub_group) {
    local_clock_.current += interval_tickets_;
    if (is_new_sub_group)
        local_clock_.own = local_clock_.current;
    return local_clock_.current < last_interval;
}

ItemId VectorWorker::item_of(std::uint32_t lane) const {
    const Grid& grid = bindings_->launch.grid;
    const std::uint32_t column = lane % row_lanes_;
    Extent group = first_group_;
    group[0] += column / grid.local[0];
    return {linear_index(group, group_counts(grid)),
            static_cast<std::uint32_t>(lane / row_lanes_ * size_of_group(grid, group)[0] + column % grid.local[0])};
}

bool VectorWorker::refuel(std::uint32_t active_lanes) {
    common.fuel = steps_between_polls;
    group_steps_ += steps_between_polls;
    batch_steps_[first_item / lanes_] += steps_between_polls;
    if (limits_.stop->load(std::memory_order_relaxed))
        reason_ = Outcome::Interrupted;
    else if (batch_steps_[first_item / lanes_] > limits_.steps)
        reason_ = Outcome::OverBudget;
    else if (group_steps_ > limits_.patience)
        reason_ = Outcome::Slow;
    limits_.pulse->note_steps(item_of(first_item + std::countr_zero(active_lanes)), batch_steps_[first_item / lanes_]);
    return reason_ == Outcome::Suspect;
}

bool VectorWorker::is_out_of_tickets() const {
    return global_clock_.current > half_of_tickets;
}

bool VectorWorker::retire() {
    global_clock_ = {};
    return pages_.retire();
}

} // namespace gridsan::runtime
