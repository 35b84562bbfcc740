#pragma once

#include "abi/device_limits.h"
#include "runtime/memory/shadow.h"
#include "runtime/progress/pulse.h"
#include "runtime/races/touched_pages.h"
#include "runtime/vector/race_filter.h"

namespace gridsan::runtime {

/// How the vector tier watches an object for races.
enum class Watch : std::uint8_t {
    None,   ///< Nothing writes it.
    Pages,  ///< All of its accesses go together, so only its pages are saved.
    Sums,   ///< It is only added to, so each worker sums by itself and adds that when its history is retired.
    Claims, ///< One bit for each granule, which suffices as long as none is touched twice.
    GlobalCells,
    LocalCells,
};

/// An object as the vector tier's accesses see it.
struct VectorTarget {
    std::byte* data = nullptr;
    std::uint64_t readable = 0; ///< Its size, unless such accesses are forbidden.
    std::uint64_t writable = 0;
    Watch watch{};
    unsigned granule_shift = 0;
    bool is_loose = false; ///< The kernel itself keeps track of its undefined bytes.

    // Local memory.
    std::uint32_t* cells = nullptr;
    std::uint64_t unwritten_cells = 0;

    // Global memory.
    std::uint32_t region = 0;
    std::uint64_t begin = 0;
    filter::Kind write_kind = filter::write; ///< Writes that all store one value go together as atomics do.
    Memory::Shadow* shadow = nullptr;        ///< Null if every byte is defined.
};

/// Runs work-groups through the vector tier, which gives up on any that may hold a fault. One thread uses it at a time.
class VectorWorker : public abi::VectorContext {
public:
    struct Limits {
        std::uint64_t steps = 0;    ///< Loop iterations of one batch.
        std::uint64_t patience = 0; ///< Loop iterations of one group.
        const std::atomic<bool>* stop = nullptr;
        Pulse* pulse = nullptr;
    };

    enum class Outcome { Finished, Suspect, UndefinedRead, Reclaimed, Slow, OverBudget, Interrupted };

    VectorWorker();

    void begin_launch(const Bindings& bindings, const Variant& variant, Speculation& speculation, bool is_parallel,
                      const Limits& limits);
    /// After Outcome::Reclaimed: the region that needs cells rather than claims.
    [[nodiscard]] std::uint32_t reclaimed_region() const { return reclaimed_region_; }
    /// Runs a group, or a run of `count` from it on. Only a variant with idle lanes takes several, or a narrow one.
    Outcome run_groups(const Extent& first, std::uint64_t count);

    /// Whether the history must be retired before the next group, and whether that would pay.
    [[nodiscard]] bool is_out_of_tickets() const;
    [[nodiscard]] bool is_full() const { return pages_.is_full(); }
    /// Hands the history of global memory to the speculation. False on a conflict.
    bool retire();

private:
    friend class VectorAccess;

    /// The local side of an async copy that nobody has waited for.
    struct PendingCopy {
        std::uint64_t event;
        std::uint64_t number;
        std::uint32_t object;
        std::uint64_t offset;
        std::uint64_t stride; ///< In bytes.
        std::uint64_t count;
        std::uint64_t element_bytes;
        bool contests_global;
    };
    /// Of those that touch global memory with cells.
    static constexpr std::uint32_t most_pending_copies = 4;

    void bind(const Bindings& bindings, std::uint32_t index);
    void bind_unchecked(std::uint32_t index, std::byte* data, std::uint64_t size, std::uint64_t address = 0);
    void loosen(const Bindings& bindings, std::uint32_t index);
    [[nodiscard]] Watch watch_for(std::uint32_t object) const;
    [[nodiscard]] std::uint64_t filter_bytes(std::uint32_t region, std::uint64_t bytes) const;
    void summarise(const TouchedPages::Page& page, PageSummary& summary) const;
    bool pass_barrier();
    void begin_local_interval();
    void rewind_local_clock();
    bool begin_epoch(bool is_new_sub_group);
    [[nodiscard]] ItemId item_of(std::uint32_t lane) const;
    bool refuel(std::uint32_t active_lanes);

    bool start_copy(const abi::VectorCopy& copy);
    bool move_elements(const abi::VectorCopy& copy);
    void finish_copies(std::uint64_t event);

    abi::VectorEntry entry_ = nullptr;
    Limits limits_;
    bool is_parallel_ = false;
    std::uint32_t lanes_ = 0;
    std::uint32_t items_ = 0;
    std::uint32_t row_lanes_ = 0;
    bool has_idle_lanes_ = false;
    Extent first_group_{};
    std::uint32_t interval_tickets_ = 0;
    Outcome reason_{};
    std::uint32_t reclaimed_region_ = 0;
    const Bindings* bindings_ = nullptr;
    std::uint64_t group_steps_ = 0;
    std::vector<std::uint64_t> batch_steps_;

    std::vector<VectorTarget> targets_;
    std::vector<Watch> region_watches_;
    std::vector<std::uint32_t> local_objects_;
    Pages views_{abi::max_views * sizeof(abi::ObjectView)};
    Pages frames_;
    Pages local_memory_;
    Pages local_marks_;
    std::uint64_t loose_local_bytes_ = 0;
    Pages offers_{2 * abi::max_group_size * sizeof(std::uint64_t)};
    Pages local_cells_;
    std::uint64_t local_cell_count_ = 0;
    filter::Clock local_clock_;
    filter::Clock global_clock_;
    TouchedPages pages_;
    std::vector<PendingCopy> pending_copies_;
    std::uint64_t copies_started_ = 0;
};

/// The functions that check and perform its accesses.
const abi::VectorAccessors& accessors_for(const VectorTarget& target);

} // namespace gridsan::runtime
