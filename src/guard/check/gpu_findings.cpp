#include "guard/check/gpu_findings.h"

#include "guard/images.h"
#include "guard/runtime_arguments.h"
#include "runtime/describe/describe.h"
#include "runtime/scheduler.h"

#include <algorithm>

namespace gridsan::guard {
namespace {

using runtime::Fault;
using runtime::FaultKind;

/// The same arguments for the CPU's runtime. Its buffers have their sizes and origins, but no bytes.
std::vector<runtime::Argument> stand_in_arguments(const Launch& launch, const abi::Kernel& kernel) {
    std::map<const MemoryRecord*, std::shared_ptr<runtime::Memory>> allocations;
    return runtime_arguments(launch, kernel, [&](MemoryRecord& given, const abi::Parameter& parameter) {
        if (parameter.kind == abi::ParameterKind::Image) {
            const runtime::ImageLayout layout = packed_layout(given);
            const std::size_t size = packed_bytes(layout);
            return runtime::MemoryArgument{.memory = runtime::Memory::borrow(nullptr, size, {.created = given.created}),
                                           .size = size,
                                           .image = layout};
        }
        const MemoryRecord& whole = given.whole();
        auto& memory = allocations[&whole];
        if (!memory)
            memory = runtime::Memory::borrow(nullptr, whole.size, {.created = whole.created});
        return runtime::MemoryArgument{memory, given.offset, given.size};
    });
}

template <class T>
runtime::Interval<T> measured(const GridsanGpuFault& logged, std::size_t measure, std::uint64_t added = 0) {
    constexpr std::uint64_t sign = 1ULL << 63;
    return {static_cast<T>((~logged.inverted_lowest[measure] ^ sign) + added),
            static_cast<T>((logged.highest[measure] ^ sign) + added)};
}

void read_access(const GridsanGpuFault& logged, const runtime::Bindings& bindings, Fault& fault) {
    const auto& key = logged.key.parts;
    const abi::KernelCode& code = bindings.kernel.code();
    fault.key.kind =
        runtime::misplacement(bindings.objects[key.object].view.address != 0, key.is_inside != 0,
                              key.detail != 0 ? &code.members[key.detail] : nullptr, key.member_is_inside != 0)
            .value_or(FaultKind::Misaligned);
    const bool is_in_member = fault.key.kind == FaultKind::OutsideMember;
    fault.key.detail = is_in_member ? key.detail : 0;
    fault.key.is_write = code.sites[key.site].kind != abi::SiteKind::Read;
    fault.size = code.sites[key.site].size;
    fault.first_offset = logged.evidence.offsets[is_in_member];
    fault.offsets = measured<std::int64_t>(logged, is_in_member ? GRIDSAN_GPU_MEMBER_OFFSET : GRIDSAN_GPU_OFFSET);
}

bool read_pixel(const GridsanGpuEvidence& logged, const runtime::Bindings& bindings, Fault& fault) {
    const bool is_bound = bindings.objects[fault.key.object].view.address != 0;
    const auto key = runtime::image_fault(fault.key.site, fault.key.object, is_bound, fault.key.detail);
    fault.key = key.value_or(fault.key);
    const auto [x_and_y, z] = logged.offsets;
    fault.pixel = {static_cast<std::int32_t>(x_and_y), static_cast<std::int32_t>(x_and_y >> 32),
                   static_cast<std::int32_t>(z)};
    return key.has_value();
}

void read_divergence(const GridsanGpuEvidence& logged, const runtime::Bindings& bindings, Fault& fault) {
    using Absence = runtime::DivergenceEvidence::Absence;
    const auto& suspensions = bindings.kernel.code().suspensions;
    const abi::Suspension& barrier = suspensions.at(fault.key.detail);
    fault.key.kind = FaultKind::Divergence;
    fault.key.site = barrier.site;
    runtime::DivergenceEvidence& evidence = fault.divergence;
    evidence.arrived = logged.arrived;
    evidence.expected = runtime::volume(bindings.launch.grid.local);
    evidence.iterations.assign(logged.iterations, logged.iterations + barrier.loops.size());
    for (std::size_t axis = 0; axis < evidence.absent_ids.size(); ++axis)
        evidence.absent_ids[axis] = {logged.absent_ids[axis][0], logged.absent_ids[axis][1]};
    if (logged.waits_at != 0) {
        evidence.absence = logged.waits_at - 1 == fault.key.detail ? Absence::OtherIteration : Absence::OtherBarrier;
        evidence.other_site = suspensions.at(logged.waits_at - 1).site;
    } else if (logged.returns_at != 0) {
        evidence.absence = Absence::Returned;
        evidence.other_site = logged.returns_at - 1;
    }
}

void read_loop(const GridsanGpuFault& logged, const runtime::Bindings& bindings, Fault& fault) {
    using Proof = runtime::HangEvidence::Proof;
    const bool has_exit = bindings.kernel.code().loops.at(fault.key.detail).has_exit;
    const auto kind = logged.key.parts.kind;
    fault.hang = {.proof = kind == GRIDSAN_GPU_STUCK ? Proof::NothingChanges
                           : has_exit                ? Proof::ExitOutOfReach
                                                     : Proof::NoExit,
                  .groups_remain = fault.first.group + 1 < runtime::volume(runtime::group_counts(bindings.launch.grid)),
                  .object = fault.key.object,
                  .site = fault.key.site,
                  .offset = logged.evidence.offsets[0],
                  .bits = static_cast<std::uint64_t>(logged.evidence.offsets[1])};
    fault.key = {.kind = kind == GRIDSAN_GPU_OVER_BUDGET ? FaultKind::OverBudget : FaultKind::Hang,
                 .detail = fault.key.detail};
}

std::optional<Fault> read_fault(const GridsanGpuFault& logged, const runtime::Bindings& bindings) {
    const auto& key = logged.key.parts;
    const std::uint64_t first = ~logged.inverted_first;
    Fault fault{
        .key = {.site = static_cast<std::uint32_t>(key.site),
                .object = static_cast<std::uint32_t>(key.object),
                .detail = static_cast<std::uint32_t>(key.detail)},
        .count = logged.count,
        .first = {first >> GRIDSAN_GPU_ITEM_BITS, static_cast<std::uint32_t>(first % (1U << GRIDSAN_GPU_ITEM_BITS))},
        .sequence = logged.sequence,
        .offsets = {0, 0}};
    for (std::size_t axis = 0; axis < fault.global_ids.size(); ++axis) {
        fault.global_ids[axis] =
            measured<std::uint64_t>(logged, GRIDSAN_GPU_GLOBAL_ID + axis, bindings.launch.grid.offset[axis]);
        fault.local_ids[axis] = measured<std::uint64_t>(logged, GRIDSAN_GPU_LOCAL_ID + axis);
    }
    if (key.kind == GRIDSAN_GPU_IMAGE)
        return read_pixel(logged.evidence, bindings, fault) ? std::optional(fault) : std::nullopt;
    if (key.kind == GRIDSAN_GPU_ACCESS)
        read_access(logged, bindings, fault);
    else if (key.kind == GRIDSAN_GPU_DIVERGENCE)
        read_divergence(logged.evidence, bindings, fault);
    else
        read_loop(logged, bindings, fault);
    return fault;
}

} // namespace

std::vector<findings::Finding> describe_log(const GridsanGpuLog& log, const Launch& launch,
                                            const std::shared_ptr<runtime::Program>& program, std::size_t kernel) {
    const std::lock_guard lock(runtime::device_turn());
    const runtime::Launch stand_in{program, kernel, stand_in_arguments(launch, program->info().kernels[kernel]),
                                   launch.grid, launch.enqueued};
    runtime::Bindings bindings(stand_in, runtime::kernel_of(*program, kernel));
    for (runtime::BoundObject& object : bindings.objects)
        if (object.storage == abi::Storage::Buffer)
            object.view.data = nullptr;

    // Several of the GPU's keys may be one of the CPU's.
    runtime::FaultLog faults;
    for (const GridsanGpuFault& logged : log.slots) {
        const auto fault = logged.key.bits != 0 ? read_fault(logged, bindings) : std::nullopt;
        if (!fault)
            continue;
        runtime::FaultLog single;
        single.find(fault->key) = *fault;
        faults.absorb(single);
    }
    return runtime::describe(bindings, launch.number, faults.in_order());
}

} // namespace gridsan::guard
