#pragma once

#include "findings/finding.h"
#include "guard/launches/timed_launch.h"
#include "runtime/replay/recording.h"

namespace gridsan::guard {

/// A launch's memory, read from the GPU before the launch can change it or bring the device down.
class Snapshot {
public:
    /// Enqueues the reads, and waits for them unless the program's own user events could hold them up. Throws Error.
    explicit Snapshot(const Submission& submission);

    /// What the launch has to wait for in place of the program's own list; empty if there is no need.
    [[nodiscard]] std::span<const cl_event> pending_reads() const { return pending_; }

    [[nodiscard]] bool may_write(std::size_t parameter) const { return uses_[parameter].writes; }

    /// Saves a launch that `--capture-launches` names, once, as soon as its memory has been read.
    void save_if_named();
    void save(findings::Finding& finding);

private:
    struct Read {
        std::shared_ptr<runtime::Memory> memory;
        std::vector<runtime::ByteRun> written;
        Event done;
        std::shared_ptr<std::atomic<bool>> has_succeeded;
    };

    std::shared_ptr<runtime::Memory> allocate(std::size_t size);
    runtime::MemoryArgument read_buffer(const Submission& submission, MemoryRecord& buffer);
    runtime::MemoryArgument read_image(const Submission& submission, MemoryRecord& image);
    /// `copy_to` enqueues a copy to a buffer that the host may read. If it is empty, the host may read `source` itself.
    void enqueue_read(const Submission& submission, cl_mem source, Read& read,
                      const std::function<cl_int(cl_mem, cl_event*)>& copy_to);
    /// False while a read has not succeeded.
    bool complete();

    std::mutex mutex_;
    runtime::Recording recording_;
    std::vector<runtime::ParameterUse> uses_;
    std::map<const MemoryRecord*, Read> reads_;
    std::vector<cl_event> pending_;
    std::uint64_t bytes_ = 0;
    bool is_named_ = false;
};

/// From now on, waiting for a command could keep the program from ever releasing it.
void note_user_event();

/// Reports a finding, and saves its launch if `--capture` asks for that.
void report_on(const Launch& launch, findings::Finding finding);

} // namespace gridsan::guard
