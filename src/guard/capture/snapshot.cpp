#include "guard/capture/snapshot.h"

#include "findings/reporter.h"
#include "guard/capture/written_bytes.h"
#include "guard/check/checked_program.h"
#include "guard/images.h"
#include "guard/runtime_arguments.h"
#include "launch/capture/capture_writer.h"
#include "opencl/runtime_terms.h"
#include "runtime/replay/capture.h"
#include "support/error.h"

#include <cstring>

namespace gridsan::guard {
namespace {

std::atomic<bool> has_user_events;

/// The driver writes into `memory` until `event` ends, whether or not the snapshot lasts that long. The result says
/// that it has ended well, which a lost device no longer admits.
std::shared_ptr<std::atomic<bool>> watch_read(cl_event event, std::shared_ptr<runtime::Memory> memory) {
    using Kept = std::pair<std::shared_ptr<std::atomic<bool>>, std::shared_ptr<runtime::Memory>>;
    const auto has_succeeded = std::make_shared<std::atomic<bool>>();
    const auto on_end = +[](cl_event, cl_int status, void* kept) {
        *std::unique_ptr<Kept>(static_cast<Kept*>(kept))->first = status == CL_COMPLETE;
    };
    call<&Api::clSetEventCallback>(event, CL_COMPLETE, on_end, new Kept(has_succeeded, std::move(memory)));
    return has_succeeded;
}

} // namespace

Snapshot::Snapshot(const Submission& submission) {
    const Launch& launch = *submission.launch;
    launch::enable_capture();
    const auto program = checked_program_for(launch, submission.queue->context);
    recording_.number = launch.number;
    recording_.launch = {program->program(), program->kernel_index(launch.kernel), {}, launch.grid};
    uses_ = runtime::parameter_uses(*recording_.launch.program, recording_.launch.kernel);
    recording_.launch.arguments =
        runtime_arguments(launch, recording_.kernel(), [&](MemoryRecord& memory, const abi::Parameter& parameter) {
            return parameter.kind == abi::ParameterKind::Image ? read_image(submission, memory)
                                                               : read_buffer(submission, memory);
        });
    if (recording_.launch.program->info().variable_bytes != 0)
        findings::remark("captures of kernel `" + launch.kernel +
                         "` have the first values of program-scope variables, which cannot be read from a GPU");
    for (const auto& [record, read] : reads_)
        if (record->parent && reads_.contains(record->parent.get()))
            findings::remark("a replay of kernel `" + launch.kernel +
                             "` may differ: an image no longer shares a buffer's memory");
    is_named_ = runtime::is_named_for_capture(launch.kernel, launch.number);

    for (const auto& [record, read] : reads_)
        if (read.done)
            pending_.push_back(read.done.get());
    if (has_user_events || pending_.empty())
        return;
    const cl_int answer = driver_of(pending_.front()).clWaitForEvents(pending_.size(), pending_.data());
    pending_.clear();
    complete();
    land_flights(answer); // frees the snapshots of those that have ended
    expect_success(answer, "reading its memory");
}

std::shared_ptr<runtime::Memory> Snapshot::allocate(std::size_t size) try {
    if (bytes_ += size; bytes_ > runtime::most_recorded_bytes())
        throw Error(runtime::too_large_to_record);
    return runtime::Memory::allocate(size, {});
} catch (const std::bad_alloc&) {
    throw Error("there is no room for a copy of its data");
}

runtime::MemoryArgument Snapshot::read_buffer(const Submission& submission, MemoryRecord& buffer) {
    MemoryRecord& whole = buffer.whole();
    Read& read = reads_[&whole];
    if (!read.memory) {
        read = {allocate(whole.size), written_runs(whole)};
        const std::function copy_to = [&](cl_mem staging, cl_event* event) {
            return call<&Api::clEnqueueCopyBuffer>(submission.handle, whole.handle, staging, 0, 0, whole.size,
                                                   submission.waits.count, submission.waits.events, event);
        };
        const bool is_hidden = (whole.flags() & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY)) != 0;
        enqueue_read(submission, whole.handle, read, is_hidden ? copy_to : nullptr);
    }
    return {read.memory, buffer.offset, buffer.size, 0, opencl::kernel_access(buffer.flags())};
}

runtime::MemoryArgument Snapshot::read_image(const Submission& submission, MemoryRecord& image) {
    const runtime::ImageLayout layout = packed_layout(image);
    const std::size_t bytes = packed_bytes(layout);
    Read& read = reads_[&image];
    if (!read.memory) {
        read = {allocate(bytes)};
        if (!written_runs(image).empty())
            read.written = {{0, bytes}};
        enqueue_read(submission, image.handle, read, [&](cl_mem staging, cl_event* event) {
            return enqueue_packing(submission.handle, image, staging, submission.waits, event);
        });
    }
    return {.memory = read.memory, .size = bytes, .access = opencl::kernel_access(image.flags()), .image = layout};
}

void Snapshot::enqueue_read(const Submission& submission, cl_mem source, Read& read,
                            const std::function<cl_int(cl_mem, cl_event*)>& copy_to) {
    if (read.written.empty())
        return;
    const Own<Buffer> staging = copy_to ? create_buffer(submission.queue->context, read.memory->size()) : Own<Buffer>();
    Event copied;
    if (copy_to)
        expect_success(copy_to(staging.get(), copied.receive()), "copying its memory");
    cl_event copy_event = copied.get();
    const WaitList waits = copy_to ? WaitList{1, &copy_event} : submission.waits;
    expect_success(call<&Api::clEnqueueReadBuffer>(submission.handle, copy_to ? staging.get() : source, CL_FALSE, 0,
                                                   read.memory->size(), read.memory->data(), waits.count, waits.events,
                                                   read.done.receive()),
                   "reading its memory");
    read.has_succeeded = watch_read(read.done.get(), read.memory);
}

bool Snapshot::complete() {
    for (auto& [record, read] : reads_) {
        if (!read.done)
            continue;
        if (!*read.has_succeeded && status_of(read.done.get()) != CL_COMPLETE)
            return false;
        // What a GPU holds where the program never wrote may be another program's data.
        std::uint64_t done = 0;
        for (const auto [begin, end] : read.written) {
            std::memset(read.memory->data() + done, 0, begin - done);
            read.memory->host_wrote(begin, end - begin);
            done = end;
        }
        std::memset(read.memory->data() + done, 0, read.memory->size() - done);
        read.done = {};
    }
    return true;
}

void Snapshot::save_if_named() {
    const std::lock_guard lock(mutex_);
    if (is_named_ && complete()) {
        is_named_ = false;
        runtime::capture(recording_);
    }
}

void Snapshot::save(findings::Finding& finding) {
    const std::lock_guard lock(mutex_);
    if (complete())
        runtime::capture(recording_, finding);
    else
        runtime::report_missed_capture(recording_.kernel().name, recording_.number, "its memory could not be read");
}

void note_user_event() {
    has_user_events = true;
}

void report_on(const Launch& launch, findings::Finding finding) {
    if (launch.snapshot && findings::is_news(finding))
        launch.snapshot->save(finding);
    findings::report(std::move(finding));
}

} // namespace gridsan::guard
