#pragma once

#include "runtime/faults.h"

#include <atomic>
#include <functional>

namespace gridsan::runtime {

/// Signs of life that one worker gives and another thread reads. Giving one costs a plain store or two.
class alignas(64) Pulse {
public:
    static constexpr std::uint32_t unknown_loop = ~0U;

    struct Reading {
        std::uint64_t groups_done = 0;
        std::uint64_t suspects = 0;
        ItemId running;
        std::uint64_t steps = 0; ///< Loop iterations of `running`; 0 until it has taken many.
        std::uint32_t loop = unknown_loop;
        ItemId longest;
        std::uint64_t longest_steps = 0;
    };

    void begin_groups(std::uint64_t first, std::uint64_t done_before) {
        groups_done_ = done_before;
        group_ = first;
        steps_ = 0;
    }

    void count_suspects(std::uint64_t count) { suspects_ = suspects_ + count; }

    /// A work-item has taken this many loop iterations, and goes on.
    void note_steps(ItemId id, std::uint64_t steps, std::uint32_t loop = unknown_loop) {
        group_ = id.group;
        item_ = id.item;
        steps_ = steps;
        loop_ = loop;
        if (steps > longest_steps_) {
            longest_group_ = id.group;
            longest_item_ = id.item;
            longest_steps_ = steps;
        }
    }

    /// The worker calls this now and then, with the faults that it has not yet moved to `earlier_faults`.
    void offer_faults(const FaultLog& latest) {
        if (wants_faults_) [[unlikely]]
            hand_over(latest);
    }

    void ask_for_faults() { wants_faults_ = true; }

    /// Its fields may be from slightly different moments.
    [[nodiscard]] Reading read() const {
        return {groups_done_,  suspects_, {group_, item_}, steps_, loop_, {longest_group_, longest_item_},
                longest_steps_};
    }

    const FaultLog* earlier_faults = nullptr;
    std::function<void(const FaultLog&)> on_faults; ///< Runs on the worker's thread.

private:
    template <class T>
    class Relaxed {
    public:
        operator T() const { return value_.load(std::memory_order_relaxed); }
        Relaxed& operator=(T value) {
            value_.store(value, std::memory_order_relaxed);
            return *this;
        }

    private:
        std::atomic<T> value_{};
    };

    void hand_over(FaultLog latest) {
        wants_faults_ = false;
        FaultLog all = *earlier_faults;
        all.absorb(latest);
        if (!all.empty())
            on_faults(all);
    }

    Relaxed<std::uint64_t> groups_done_, suspects_, group_, steps_, longest_group_, longest_steps_;
    Relaxed<std::uint32_t> item_, loop_, longest_item_;
    Relaxed<bool> wants_faults_;
};

} // namespace gridsan::runtime
