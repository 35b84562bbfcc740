#pragma once

#include "runtime/vector/vector_worker.h"

#include <bit>
#include <cstring>

namespace gridsan::runtime {

/// Which bytes the lanes of an access cover, from wherever they start.
struct LaneShape {
    std::uint32_t size; ///< Of each lane's part.
    std::uint32_t step; ///< From one lane to the next, in a row and among the values.
    std::uint32_t mask;
    std::uint32_t flip; ///< See abi::VectorContext::comb_flip.
    unsigned granule_shift;
};

/// One access of a batch, and its passage through the race filter. Everything is inlined into functions that are
/// compiled for each processor, with the common sizes as constants. A result of false means that the group is suspect.
class VectorAccess {
public:
    [[gnu::always_inline]] VectorAccess(VectorWorker& worker, VectorTarget& target, const LaneShape& shape,
                                        filter::Kind kind, bool stores)
        : worker(worker), target(target), size(shape.size), step(shape.step), mask(shape.mask), flip_(shape.flip),
          granule_shift_(shape.granule_shift), kind_(kind), stores_(stores), first_item_(worker.first_item),
          local_group_(worker.local_group), cells_(target.cells),
          clock_(target.watch == Watch::LocalCells ? worker.local_clock_ : worker.global_clock_) {}

    static VectorTarget& target_of(VectorWorker& worker, std::uint32_t object) { return worker.targets_[object]; }
    [[nodiscard]] bool is_parallel() const { return worker.is_parallel_; }

    /// Of local memory: wholly written, and no async copy is working on it.
    [[nodiscard]] bool is_quiet() const {
        return worker.common.objects[&target - worker.targets_.data()].quiet_size != 0;
    }

    /// Calls `visit` with each active lane, until it fails.
    template <class Visit>
    [[nodiscard, gnu::always_inline]] bool each_lane(Visit visit) const {
        for (std::uint32_t rest = mask; rest != 0; rest &= rest - 1)
            if (!visit(static_cast<unsigned>(std::countr_zero(rest))))
                return false;
        return true;
    }

    [[nodiscard, gnu::always_inline]] bool has_gaps() const { return step != size || (mask & (mask + 1)) != 0; }
    [[nodiscard, gnu::always_inline]] std::uint32_t row_bytes() const {
        return (std::bit_width(mask) - 1) * step + size;
    }

    template <Watch watch>
    [[gnu::always_inline]] bool mark_lane(unsigned lane, std::uint64_t offset) {
        if constexpr (watch == Watch::Pages)
            return save_pages(offset, size);
        if constexpr (watch == Watch::Claims)
            return claim_all(offset, size);
        if constexpr (watch == Watch::GlobalCells || watch == Watch::LocalCells)
            for (std::uint32_t done = 0; done < size; done += 1U << granule_shift_)
                if (!mark_cell < watch == Watch::LocalCells > (lane, offset + done, lane * step + done))
                    return false;
        return true;
    }

    /// Whether mark_row() can take the lanes together.
    [[nodiscard, gnu::always_inline]] bool steps_by_granules() const {
        return step == size || step % (1U << granule_shift_) == 0;
    }

    /// The row must be in bounds up to its last active lane.
    template <Watch watch>
    [[gnu::always_inline]] bool mark_row(std::uint64_t offset) {
        if constexpr (watch == Watch::Pages)
            return save_pages(offset, row_bytes());
        if constexpr (watch == Watch::Claims)
            return has_gaps() ? claim_around_gaps(offset) : claim_all(offset, row_bytes());
        if constexpr (watch == Watch::GlobalCells || watch == Watch::LocalCells) {
            constexpr bool is_local = watch == Watch::LocalCells;
            const std::uint32_t granules = row_bytes() >> granule_shift_;
            const std::uint32_t in_first_page = (page_bytes - (target.begin + offset) % page_bytes) >> granule_shift_;
            if (is_local || granules <= in_first_page) [[likely]]
                return mark_stretch<is_local>(offset, 0, granules, false);
            return mark_stretch<is_local>(offset, 0, in_first_page, true) &&
                   mark_stretch<is_local>(offset, in_first_page, granules, false);
        }
        return true;
    }

    /// Where this worker sums what it adds to a word that is watched by Watch::Sums.
    [[nodiscard, gnu::always_inline]] std::byte* sum_at(std::uint64_t offset) const {
        return page_of(target.begin + offset) + (target.begin + offset) % page_bytes;
    }

    /// For a read of local memory that needs no mark: whether this group has written the bytes.
    [[nodiscard, gnu::always_inline]] bool is_written_locally(std::uint64_t offset) const {
        bool is_written = true;
        for (std::uint32_t done = 0; done < size; done += 1U << granule_shift_) {
            const std::uint32_t cell = cells_[(offset + done) >> granule_shift_];
            if (cell == filter::in_transit)
                return false;
            is_written &= cell >= local_group_;
        }
        return is_written || target.is_loose || meet_undefined();
    }

    [[nodiscard]] bool meet_undefined() const {
        worker.reason_ = VectorWorker::Outcome::UndefinedRead;
        return false;
    }

    VectorWorker& worker;
    VectorTarget& target;
    const std::uint32_t size;
    const std::uint32_t step;
    const std::uint32_t mask;

private:
    /// Sixteen granules of a row: the lane of each, and whether that lane touches it.
    struct Owners {
        filter::Row lane;
        filter::Row is_active;
    };

    [[nodiscard, gnu::always_inline]] Owners owners_from(std::uint32_t first) const {
        using filter::Row;
        const Row index = filter::row_indices + first;
        const std::uint32_t granules_in_step = step >> granule_shift_;
        if (granules_in_step == 1)
            return {index, __builtin_convertvector(
                               __builtin_bit_cast(filter::RowBits, static_cast<std::uint16_t>(mask >> first)), Row)};
        const Row none{};
        const Row lane = index * ((1U << 20) / granules_in_step + 1) >> 20;
        const Row is_active = lane < abi::max_lanes ? (none + mask) >> (lane % abi::max_lanes) & 1 : none;
        if (step == size)
            return {lane, is_active};
        return {lane, index - lane * granules_in_step < size >> granule_shift_ ? is_active : none};
    }

    /// The cells of local memory also tell whether it has been written: the first access to get through is a write.
    template <bool is_local>
    [[nodiscard, gnu::always_inline]] bool needs_writes() const {
        return is_local && !stores_ && !target.is_loose;
    }

    [[nodiscard, gnu::always_inline]] std::byte* page_of(std::uint64_t at) const {
        return worker.pages_.cells(target.region, at / page_bytes, kind_ != filter::read);
    }

    /// No access is longer than a page.
    [[gnu::always_inline]] bool save_pages(std::uint64_t offset, std::uint32_t bytes) {
        return page_of(target.begin + offset) != nullptr &&
               (bytes == 1 || page_of(target.begin + offset + bytes - 1) != nullptr);
    }

    [[gnu::always_inline]] bool claim_in_word(std::uint64_t at, std::uint64_t granules) {
        std::uint64_t& word = reinterpret_cast<std::uint64_t*>(page_of(at))[(at % page_bytes >> granule_shift_) / 64];
        if ((word & granules) != 0) [[unlikely]] {
            worker.reason_ = VectorWorker::Outcome::Reclaimed;
            worker.reclaimed_region_ = target.region;
            return false;
        }
        word |= granules;
        return true;
    }

    /// `granules` has a bit for each of up to 64 from `offset` on.
    [[gnu::always_inline]] bool claim(std::uint64_t offset, std::uint64_t granules) {
        const std::uint64_t at = target.begin + offset;
        const unsigned skipped = (at >> granule_shift_) % 64;
        const std::uint64_t spilled = granules >> 1 >> (63 - skipped);
        return claim_in_word(at, granules << skipped) &&
               (spilled == 0 || claim_in_word(at + ((64 - skipped) << granule_shift_), spilled));
    }

    [[gnu::always_inline]] bool claim_all(std::uint64_t offset, std::uint32_t bytes) {
        std::uint32_t granules = bytes >> granule_shift_;
        for (; granules > 64; granules -= 64, offset += 64U << granule_shift_)
            if (!claim(offset, ~0ULL))
                return false;
        return claim(offset, ~0ULL >> (64 - granules));
    }

    [[gnu::always_inline]] bool claim_around_gaps(std::uint64_t offset) {
        if (step >> granule_shift_ == 1)
            return claim(offset, mask);
        const std::uint32_t count = row_bytes() >> granule_shift_;
        for (std::uint32_t first = 0; first < count; first += 64) {
            std::uint64_t granules = 0;
            for (std::uint32_t done = 0; done < 64 && first + done < count; done += filter::row_cells)
                granules |= std::uint64_t{filter::bits(owners_from(first + done).is_active)} << done;
            if (!claim(offset + (first << granule_shift_), granules))
                return false;
        }
        return true;
    }

    template <bool is_local>
    [[nodiscard, gnu::always_inline]] std::uint32_t* cell_at(std::uint64_t offset) const {
        if constexpr (is_local)
            return cells_ + (offset >> granule_shift_);
        const std::uint64_t at = target.begin + offset;
        return reinterpret_cast<std::uint32_t*>(page_of(at)) + (at % page_bytes >> granule_shift_);
    }

    [[nodiscard, gnu::always_inline]] bool changes(std::uint64_t offset, std::uint32_t value_offset) const {
        return std::memcmp(target.data + offset, worker.values.data() + value_offset, 1U << granule_shift_) != 0;
    }

    template <bool is_local>
    [[gnu::always_inline]] bool mark_cell(unsigned lane, std::uint64_t offset, std::uint32_t value_offset) {
        const std::uint32_t ticket = clock_.current + (first_item_ + (lane ^ flip_)) * filter::one_ticket;
        std::uint32_t& cell = *cell_at<is_local>(offset);
        const auto apply = [&](std::uint32_t old) __attribute__((always_inline)) {
            const filter::Step<std::uint32_t> next(old, ticket, clock_);
            std::uint32_t is_changed = 0;
            if (stores_) {
                next.follows_write(is_changed);
                is_changed = is_changed != 0 && changes(offset, value_offset);
                if (is_local && old < local_group_)
                    --target.unwritten_cells;
            }
            if (needs_writes<is_local>() && old < local_group_) [[unlikely]]
                return meet_undefined();
            std::uint32_t is_suspect = 0;
            next.finish(kind_, ticket, is_changed, old, is_suspect);
            cell = old;
            return is_suspect == 0;
        };
        // The usual cases, for which the step folds to little or nothing.
        const std::uint32_t old = cell;
        const bool is_expired = is_local && old - local_group_ < clock_.live - local_group_;
        if (is_local && kind_ == filter::atomic) {
            // Counting as shared from the first update on spares an unpredictable branch.
            const std::uint32_t shared = first_cell(clock_.current) | filter::several;
            if (is_expired | (old == shared)) [[likely]] {
                cell = shared;
                return true;
            }
        }
        if (is_expired) {
            cell = first_cell(ticket);
            return true;
        }
        const bool stays_shared = old >= clock_.current && (!stores_ || kind_ == filter::atomic) &&
                                  (old & (filter::several | filter::kind_mask)) == (filter::several | kind_);
        const bool stays_taken = kind_ == (filter::read | filter::write) && old == first_cell(ticket);
        return stays_shared || stays_taken || apply(old);
    }

    [[nodiscard, gnu::always_inline]] std::uint32_t first_cell(std::uint32_t ticket) const {
        std::uint32_t cell = 0;
        std::uint32_t is_suspect = 0;
        filter::Step<std::uint32_t>(cell, ticket, {}).finish(kind_, ticket, 0, cell, is_suspect);
        return cell;
    }

    /// Those granules of a row lie in one page. `is_cut` if the row goes on after them.
    template <bool is_local>
    [[gnu::always_inline]] bool mark_stretch(std::uint64_t offset, std::uint32_t begin, std::uint32_t end,
                                             bool is_cut) {
        for (std::uint32_t first = begin; first < end; first += filter::row_cells) {
            Owners owners = owners_from(first);
            if (is_cut)
                owners.is_active = filter::row_indices + first < end ? owners.is_active : filter::Row{};
            if (!mark_cells<is_local>(offset, first, owners))
                return false;
        }
        return true;
    }

    /// Sixteen granules, starting at the `first`th of a row.
    template <bool is_local>
    [[gnu::always_inline]] bool mark_cells(std::uint64_t offset, std::uint32_t first, const Owners& owners) {
        using filter::Row;
        const Row none{};
        const auto& [lane, is_active] = owners;
        const Row ticket = clock_.current + (first_item_ + (lane ^ flip_)) * filter::one_ticket;
        const std::uint32_t skipped = first << granule_shift_;
        std::uint32_t* row = cell_at<is_local>(offset + skipped);
        Row cells;
        std::memcpy(&cells, row, sizeof cells);

        const std::uint32_t oldest = needs_writes<is_local>() ? local_group_ : 0;
        // The usual case: in local memory a barrier lies behind every earlier access, and in global memory there is
        // none.
        const Row needs_history =
            is_local ? (cells - oldest >= clock_.live - oldest ? is_active : none) : (is_active != 0 ? cells : none);
        if (filter::bits(needs_history) == 0) {
            if (is_local && stores_ && target.unwritten_cells != 0)
                target.unwritten_cells -= std::popcount(filter::bits(cells < local_group_ ? is_active : none));
            cells = is_active != 0 ? ticket | first_cell(0) : cells;
            std::memcpy(row, &cells, sizeof cells);
            return true;
        }

        const filter::Step<Row> next(cells, ticket, clock_);
        Row is_changed{};
        if (stores_) {
            next.follows_write(is_changed);
            if (const unsigned rewritten = filter::bits(is_active != 0 ? is_changed : none); rewritten != 0)
                find_changes(rewritten, offset + skipped, skipped, is_changed);
            if (is_local && target.unwritten_cells != 0)
                target.unwritten_cells -= std::popcount(filter::bits(cells < local_group_ ? is_active : none));
        }
        if (needs_writes<is_local>() && filter::bits(cells < local_group_ ? is_active : none) != 0) [[unlikely]]
            return meet_undefined();
        Row updated = cells;
        Row is_suspect;
        next.finish(kind_, ticket, is_changed, updated, is_suspect);
        cells = is_active != 0 ? updated : cells;
        std::memcpy(row, &cells, sizeof cells);
        return filter::bits(is_active != 0 ? is_suspect : none) == 0;
    }

    [[gnu::always_inline]] void find_changes(unsigned rewritten, std::uint64_t offset, std::uint32_t value_offset,
                                             filter::Row& is_changed) const {
        if (granule_shift_ == 2 && offset + sizeof is_changed <= target.writable) {
            filter::Row old;
            filter::Row fresh;
            std::memcpy(&old, target.data + offset, sizeof old);
            std::memcpy(&fresh, worker.values.data() + value_offset, sizeof fresh);
            is_changed = old != fresh ? is_changed : filter::Row{};
            return;
        }
        std::uint16_t changed = 0;
        for (; rewritten != 0; rewritten &= rewritten - 1) {
            const unsigned cell = std::countr_zero(rewritten);
            changed |= changes(offset + (cell << granule_shift_), value_offset + (cell << granule_shift_)) << cell;
        }
        is_changed = __builtin_convertvector(__builtin_bit_cast(filter::RowBits, changed), filter::Row);
    }

    const std::uint32_t flip_;
    const unsigned granule_shift_;
    const filter::Kind kind_;
    const bool stores_;
    const std::uint32_t first_item_;
    const std::uint32_t local_group_;
    std::uint32_t* const cells_;
    const filter::Clock clock_;
};

} // namespace gridsan::runtime
