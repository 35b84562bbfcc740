#include "guard/check/checked_runner.h"

#include "abi/device_limits.h"
#include "abi/gpu_parameters.h"
#include "findings/reporter.h"
#include "guard/capture/snapshot.h"
#include "guard/check/checked_program.h"
#include "guard/check/gpu_findings.h"
#include "guard/images.h"
#include "guard/runtime_arguments.h"
#include "support/error.h"
#include "support/settings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

namespace gridsan::guard {
namespace {

constexpr cl_uint least_compute_capability = 7;
constexpr std::uint64_t max_steps_between_polls = 1 << 14;

GridsanGpuLaunch gpu_launch_of(const Grid& grid) {
    const std::uint64_t steps = std::min(settings().max_steps, max_steps_between_polls);
    GridsanGpuLaunch described{.dimensions = grid.dimensions,
                               .steps_between_polls = static_cast<std::uint32_t>(steps),
                               .max_polls = (settings().max_steps - 1) / steps + 1};
    std::ranges::copy(grid.global, described.global_size);
    std::ranges::copy(grid.offset, described.global_offset);
    std::ranges::copy(runtime::group_counts(grid), described.group_count);
    return described;
}

/// Commands that each wait for the one before, until the driver refuses one.
class CommandChain {
public:
    explicit CommandChain(WaitList waits) : first_waits_(waits) {}

    void add(const std::function<cl_int(WaitList, cl_event*)>& enqueue) {
        const Event previous = last_;
        cl_event handle = previous.get();
        if (status_ == CL_SUCCESS)
            status_ = enqueue(previous ? WaitList{1, &handle} : first_waits_, last_.receive());
    }

    cl_int finish(cl_event* event) {
        *event = last_.leak();
        return status_;
    }

private:
    WaitList first_waits_;
    Event last_;
    cl_int status_ = CL_SUCCESS;
};

class CheckedRunner final : public Runner {
public:
    CheckedRunner(std::shared_ptr<const Launch> launch, std::shared_ptr<QueueRecord> queue)
        : launch_(std::move(launch)), queue_(std::move(queue)),
          program_(checked_program_for(*launch_, queue_->context)),
          entry_(program_->kernel(launch_->kernel, launch_->grid.local)), described_(gpu_launch_of(launch_->grid)) {
        const abi::Kernel& info = program_->program()->info().kernels[entry_.index];
        require_known_arguments(*launch_, info);
        if (info.required_group_size[0] != 0 && !std::ranges::equal(info.required_group_size, launch_->grid.local))
            throw Error("its local size is not the one that it requires");
        const auto offsets = abi::gpu_block_offsets(info);
        block_.resize(offsets.back());
        for (std::size_t index = 0; index < info.parameters.size(); ++index)
            bind(info.parameters[index], launch_->arguments.values[index], &block_[offsets[index]]);
        log_ = program_->take_log();
        set_buffer(1, log_.get());
    }

    /// The first slice waits for copies of the images, and the last one is followed by those back.
    cl_int enqueue(cl_command_queue queue, const Slice& slice, WaitList waits, cl_event* event) override {
        const Extent counts = runtime::group_counts(launch_->grid);
        const bool is_first = slice.first == Extent{};
        const bool is_last = std::ranges::all_of(
            std::array{0, 1, 2}, [&](int axis) { return slice.first[axis] + slice.counts[axis] == counts[axis]; });
        CommandChain chain(waits);
        for (const auto& [record, image] : images_)
            if (is_first)
                chain.add(std::bind_front(enqueue_packing, queue, std::ref(*record), image.pixels.get()));
        chain.add(std::bind_front(&CheckedRunner::enqueue_kernel, this, queue, slice));
        for (const auto& [record, image] : images_)
            if (is_last && image.is_written)
                chain.add(std::bind_front(enqueue_unpacking, queue, image.pixels.get(), std::ref(*record)));
        return chain.finish(event);
    }

    void conclude() override {
        std::uint32_t fault_count = 0;
        read_log(&fault_count, sizeof fault_count);
        if (fault_count == 0)
            return program_->give_back(std::move(log_));
        const auto log = std::make_unique<GridsanGpuLog>();
        read_log(log.get(), sizeof *log);
        for (findings::Finding& finding : describe_log(*log, *launch_, program_->program(), entry_.index))
            report_on(*launch_, std::move(finding));
        if (fault_count == std::size(log->slots))
            findings::remark(fmt::format("kernel `{}` may have more faults than the {} that one launch can log",
                                         launch_->kernel, fault_count));
    }

private:
    /// Checked code takes an image as a buffer of pixels.
    struct StagedImage {
        Own<Buffer> pixels;
        bool is_written = false;
    };

    cl_int enqueue_kernel(cl_command_queue queue, const Slice& slice, WaitList waits, cl_event* event) {
        std::ranges::copy(slice.first, described_.first_group);
        std::memcpy(block_.data(), &described_, sizeof described_);
        const cl_int answer = call<&Api::clSetKernelArg>(entry_.kernel.get(), 0, block_.size(), block_.data());
        Grid part = grid_of(launch_->grid, slice);
        part.offset = {};
        return answer != CL_SUCCESS ? answer : enqueue_grid(queue, entry_.kernel.get(), part, true, waits, event);
    }

    void set_buffer(cl_uint index, cl_mem buffer) const {
        expect_success(call<&Api::clSetKernelArg>(entry_.kernel.get(), index, sizeof(cl_mem), &buffer),
                       "clSetKernelArg");
    }

    void bind(const abi::Parameter& parameter, const Argument& argument, char* in_block) {
        if (parameter.kind == abi::ParameterKind::Value) {
            std::ranges::copy(argument.bytes, in_block);
            return;
        }
        if (parameter.kind == abi::ParameterKind::Sampler) {
            std::ranges::copy(sampler_value(argument), reinterpret_cast<std::byte*>(in_block));
            return;
        }
        const bool is_live = argument.memory && !argument.was_freed;
        std::uint64_t size = argument.size;
        if (parameter.kind == abi::ParameterKind::LocalMemory) {
            expect_success(call<&Api::clSetKernelArg>(entry_.kernel.get(), next_pointer_++, size, nullptr),
                           "clSetKernelArg");
        } else if (parameter.kind == abi::ParameterKind::Image && is_live) {
            const runtime::ImageLayout layout = packed_layout(*argument.memory);
            size = packed_bytes(layout);
            set_buffer(next_pointer_++, stage(parameter, *argument.memory, size));
            std::memcpy(in_block + abi::gpu_image_layout_offset, layout.data(), sizeof layout);
        } else {
            size = is_live ? argument.memory->size : 0;
            set_buffer(next_pointer_++, is_live ? argument.memory->handle : nullptr);
        }
        std::memcpy(in_block, &size, sizeof size);
    }

    cl_mem stage(const abi::Parameter& parameter, MemoryRecord& record, std::size_t bytes) {
        for (const Argument& other : launch_->arguments.values)
            if (other.memory && other.memory.get() != &record && &other.memory->whole() == &record.whole())
                throw Error(fmt::format("the image `{}` shares its memory with another argument", parameter.name));
        StagedImage& image = images_[&record];
        if (!image.pixels.object)
            image.pixels = create_buffer(queue_->context, bytes);
        image.is_written |= parameter.access != abi::Access::ReadOnly;
        return image.pixels.get();
    }

    void read_log(void* into, std::size_t size) const {
        expect_success(call<&Api::clEnqueueReadBuffer>(queue_->side_queue(), log_.get(), CL_TRUE, 0, size, into, 0,
                                                       nullptr, nullptr),
                       "clEnqueueReadBuffer");
    }

    std::shared_ptr<const Launch> launch_;
    std::shared_ptr<QueueRecord> queue_;
    std::shared_ptr<CheckedProgram> program_;
    CheckedProgram::Entry entry_;
    GridsanGpuLaunch described_;
    std::string block_;
    cl_uint next_pointer_ = abi::first_gpu_pointer;
    std::map<MemoryRecord*, StagedImage> images_;
    Own<Buffer> log_;
};

} // namespace

bool announce_checks(cl_device_id device) {
    const bool is_supported =
        info<cl_uint, &Api::clGetDeviceInfo>(device, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) >= least_compute_capability;
    if (is_supported)
        findings::remark(
            "--check covers bounds, pointers, alignment, barriers and endless loops. For races, uninitialised values, "
            "access rights, division, async copies and API misuse, use `gridsan -- PROGRAM`");
    else
        findings::report_failure(
            fmt::format("--check needs an NVIDIA GPU, Volta or later, so launches on the {} are only sliced. "
                        "`gridsan -- PROGRAM` runs every check on the CPU",
                        text_info<&Api::clGetDeviceInfo>(device, CL_DEVICE_NAME)));
    return is_supported;
}

std::unique_ptr<Runner> make_checked_runner(std::shared_ptr<const Launch> launch, std::shared_ptr<QueueRecord> queue) {
    const Grid& grid = launch->grid;
    if (is_ragged(grid) || runtime::volume(grid.local) > abi::max_group_size ||
        std::ranges::max(runtime::group_counts(grid)) > UINT32_MAX)
        throw Error("its grid is ragged or too large");
    return std::make_unique<CheckedRunner>(std::move(launch), std::move(queue));
}

} // namespace gridsan::guard
