#include "runtime/launch.h"

#include "abi/image_formats.h"
#include "findings/reporter.h"
#include "runtime/describe/describe.h"
#include "runtime/memory/shadow.h"
#include "runtime/progress/launch_watch.h"
#include "runtime/replay/recorder.h"
#include "runtime/scheduler.h"

#include <cstdio>
#include <span>

namespace gridsan::runtime {

ImageLayout packed_layout(std::uint32_t channel_order, std::uint32_t channel_type, const Extent& extent) {
    const auto [width, height, depth] = extent;
    const std::uint64_t pixel_bytes = abi::pixel_bytes(channel_order, channel_type);
    ImageLayout layout{};
    layout[GRIDSAN_IMAGE_WIDTH] = width;
    layout[GRIDSAN_IMAGE_HEIGHT] = height;
    layout[GRIDSAN_IMAGE_DEPTH] = depth;
    layout[GRIDSAN_IMAGE_ROW_PITCH] = width * pixel_bytes;
    layout[GRIDSAN_IMAGE_SLICE_PITCH] = height * width * pixel_bytes;
    layout[GRIDSAN_IMAGE_PIXEL_BYTES] = pixel_bytes;
    layout[GRIDSAN_IMAGE_CHANNEL_ORDER] = channel_order;
    layout[GRIDSAN_IMAGE_CHANNEL_TYPE] = channel_type;
    return layout;
}

LaunchOutcome run(const Launch& launch, Watchdog watchdog) {
    Kernel& kernel = kernel_of(*launch.program, launch.kernel);
    const std::lock_guard lock(device_turn());
    const std::uint64_t number = findings::count_launch();
    if (volume(launch.grid.global) == 0)
        return LaunchOutcome::Finished;

    Bindings bindings(launch, kernel);
    Recorder recorder(bindings, number);
    LaunchWatch watch(bindings, number, watchdog, recorder);
    bindings.watch = &watch;
    const Attempt result = schedule(bindings);
    for (const Region& region : bindings.regions)
        if (region.is_written)
            region.memory->shadow().settle(region.memory->size());
    if (kernel.code().prints)
        std::fflush(stdout);
    const auto outcome = result.verdict == Attempt::Verdict::Stopped ? LaunchOutcome::Stopped : LaunchOutcome::Finished;
    std::vector<findings::Finding> found;
    std::vector<Fault> first_faults;
    if (!result.faults.empty())
        found = describe(bindings, number, result.faults.in_order(), &first_faults);
    watch.conclude(found, outcome);
    for (std::size_t index = 0; index < found.size(); ++index)
        recorder.report(std::move(found[index]), index < first_faults.size() ? &first_faults[index] : nullptr);
    for (const Region& region : bindings.regions)
        if (auto& race = region.memory->shadow().race; region.is_written && race && race->launch != number)
            race.reset();
    recorder.finish(outcome);
    return outcome;
}

std::vector<ParameterUse> parameter_uses(const Program& program, std::size_t kernel) {
    const Kernel& compiled = kernel_of(program, kernel);
    std::vector<ParameterUse> uses;
    for (const abi::Object& object : std::span(compiled.code().objects).subspan(1, compiled.info().parameters.size()))
        uses.push_back({object.is_read, object.is_written});
    return uses;
}

} // namespace gridsan::runtime
