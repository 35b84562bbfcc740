#pragma once

#include "runtime/exact/rendezvous.h"
#include "runtime/progress/pulse.h"

namespace gridsan::runtime {

/// Runs work-groups one work-item at a time, with every check, and logs their faults. One thread uses it at a time.
class ExactWorker : abi::ExactContext {
public:
    struct Limits {
        std::uint64_t steps = 0;                 ///< Loop iterations of one work-item.
        std::uint64_t work = ~0ULL;              ///< For the whole try.
        const std::atomic<bool>* stop = nullptr; ///< Another worker has spoilt the try.
        Pulse* pulse = nullptr;
        Breakpoint* breakpoint = nullptr;
    };

    enum class Outcome {
        Finished,
        Stopped,     ///< It hung or ran out of steps, which is among the faults.
        Interrupted, ///< By the limit on work, or by `stop`.
    };

    ExactWorker();

    /// `speculation` is null for a run that is final. `is_parallel` says that other workers take part.
    void begin_launch(Bindings& bindings, Speculation* speculation, bool is_parallel, const Limits& limits);
    Outcome run_group(std::uint64_t group);

    [[nodiscard]] FaultLog& faults() { return group_.faults; }
    [[nodiscard]] RaceChecker& races() { return races_; }
    /// Accesses and loop iterations since the launch began.
    [[nodiscard]] std::uint64_t work() const { return memory_.work - work_at_start_; }
    /// Whether it met something that only a final run, in order, handles rightly.
    [[nodiscard]] bool needs_final_run() const { return needs_final_run_; }

private:
    template <void (ExactWorker::*call)()>
    void serve(abi::ExactCall which) {
        calls[static_cast<std::size_t>(which)] = [](abi::ExactContext* self) {
            (static_cast<ExactWorker*>(self)->*call)();
        };
    }

    // Scheduling.
    Outcome schedule();
    Outcome advance(std::uint32_t index);
    void enter(std::uint32_t index);
    void finish(WorkItem& item);
    std::optional<Outcome> yield(WorkItem& item, const abi::Suspension& place);
    [[nodiscard]] bool is_interrupted() const;
    std::optional<std::uint32_t> find_hung_item() const;
    Outcome stop(std::uint32_t index, FaultKind kind, std::uint32_t loop);
    void rewind_clock();

    // What compiled code calls; see abi::ExactCall.
    void serve_calls();
    void on_load();
    void on_store();
    void on_atomic();
    void on_reset();
    void on_use();
    void on_zero_divisor();
    void on_decode();
    void on_fence();
    void on_peek();
    void on_async_copy();
    void on_async_wait();
    void on_image_fault();
    void on_print_word();
    void on_print();
    void on_host_address();
    void on_pause();
    std::uint32_t object_at(std::uint64_t address);
    std::optional<std::string> string_at(std::uint64_t address);

    RunningGroup group_;
    AsyncCopies copies_{group_};
    RaceChecker races_{group_, copies_};
    CheckedMemory memory_{*this, group_, races_};
    std::vector<WorkItem> items_;
    Rendezvous rendezvous_{group_, items_};

    Bindings* bindings_ = nullptr;
    const abi::KernelCode* code_ = nullptr;
    abi::ExactEntry entry_ = nullptr;
    Limits limits_;
    bool is_speculative_ = false;
    bool has_sub_groups_ = false;
    bool needs_final_run_ = false;
    std::uint32_t garbage_branch_limit_ = 0;
    std::uint64_t work_at_start_ = 0;

    Pages frames_;
    std::uint64_t register_bytes_ = 0;
    std::uint64_t frame_bytes_ = 0;
    std::uint32_t frames_used_ = 0;
    std::vector<std::byte*> free_frames_;

    std::unordered_map<const Memory*, std::uint32_t> adopted_;
    std::vector<std::uint64_t> print_words_;
};

} // namespace gridsan::runtime
