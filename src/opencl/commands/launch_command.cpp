#include "opencl/commands/launch_command.h"

#include "abi/device_limits.h"
#include "findings/wording.h"
#include "runtime/grid.h"

#include <xxhash.h>

#include <algorithm>
#include <utility>

namespace gridsan::opencl {
namespace {

void require_group_size(const Kernel& kernel, const runtime::Grid& grid) {
    const auto refuse_size = [&](cl_int code, std::string_view why, std::optional<findings::Cause> cause = {}) {
        kernel.refuse_use(code,
                          fmt::format("the local size {} of kernel `{}` {}", runtime::extent_text(grid, grid.local),
                                      kernel.info.name, why),
                          std::move(cause));
    };
    const auto [x, y, z] = grid.local;
    if (std::ranges::min(grid.local) == 0)
        refuse_size(CL_INVALID_WORK_GROUP_SIZE, "is empty; pass null to let the device choose");
    if (const bool is_too_long = std::ranges::max(grid.local) > abi::max_group_size;
        is_too_long || x * y * z > abi::max_group_size)
        refuse_size(is_too_long ? CL_INVALID_WORK_ITEM_SIZE : CL_INVALID_WORK_GROUP_SIZE,
                    fmt::format("is more than the {} work-items that a group may have", abi::max_group_size));
    if (const auto& required = kernel.info.required_group_size;
        required[0] != 0 && !std::ranges::equal(required, grid.local))
        refuse_size(CL_INVALID_WORK_GROUP_SIZE,
                    fmt::format("is not its reqd_work_group_size({}, {}, {})", required[0], required[1], required[2]));

    runtime::Extent rounded{};
    for (std::size_t axis = 0; axis < rounded.size(); ++axis)
        rounded[axis] = (grid.global[axis] + grid.local[axis] - 1) / grid.local[axis] * grid.local[axis];
    if (kernel.info.needs_uniform_groups && rounded != grid.global)
        refuse_size(CL_INVALID_WORK_GROUP_SIZE,
                    fmt::format("does not divide the global size {}", runtime::extent_text(grid, grid.global)),
                    {{"local-size", "this kernel was built for groups that all have the same size",
                      fmt::format("round the global size up to {} and skip the extra work-items in the kernel",
                                  runtime::extent_text(grid, rounded))}});
}

/// Nothing for a grid without work-items.
std::optional<runtime::Grid> checked_grid(const Kernel& kernel, const WorkSizes& sizes) {
    require(sizes.dimensions >= 1 && sizes.dimensions <= 3, CL_INVALID_WORK_DIMENSION,
            "`work_dim` is {}, but must be 1, 2 or 3", sizes.dimensions);
    if (!sizes.global || std::count(sizes.global, sizes.global + sizes.dimensions, 0) > 0)
        return std::nullopt;
    runtime::Grid grid{.dimensions = sizes.dimensions};
    std::int64_t items = 1;
    for (cl_uint axis = 0; axis < sizes.dimensions; ++axis) {
        grid.global[axis] = sizes.global[axis];
        grid.offset[axis] = sizes.offset ? sizes.offset[axis] : 0;
        require(!__builtin_mul_overflow(items, grid.global[axis], &items), CL_INVALID_GLOBAL_WORK_SIZE,
                "the global size, {} in dimension {}, is impossibly large", grid.global[axis], axis);
        require(grid.offset[axis] <= SIZE_MAX - grid.global[axis], CL_INVALID_GLOBAL_OFFSET,
                "the global offset and size of dimension {} add up to more than a size_t holds", axis);
    }
    if (sizes.local)
        std::copy_n(sizes.local, sizes.dimensions, grid.local.begin());
    else if (kernel.info.required_group_size[0] != 0)
        std::copy_n(kernel.info.required_group_size.begin(), sizes.dimensions, grid.local.begin());
    else
        grid.local = runtime::choose_local_size(grid.global);
    require_group_size(kernel, grid);
    return grid;
}

void require_arguments(const Kernel& kernel) {
    for (cl_uint position = 0; position < kernel.arguments.size(); ++position) {
        if (const auto* unset = std::get_if<Kernel::Unset>(&kernel.arguments[position])) {
            if (unset->was_refused)
                refuse_silently(CL_INVALID_KERNEL_ARGS);
            kernel.refuse_use(CL_INVALID_KERNEL_ARGS, kernel.argument_name(position) + " has not been set");
        }
        const auto* object = std::get_if<std::weak_ptr<MemoryObject>>(&kernel.arguments[position]);
        if (object && object->expired() && kernel.parameter(position).kind == abi::ParameterKind::Image)
            kernel.refuse_use(CL_INVALID_KERNEL_ARGS, kernel.argument_name(position) + " has been released");
    }
    if (kernel.local_bytes() > abi::max_local_bytes)
        kernel.refuse_use(CL_OUT_OF_RESOURCES,
                          fmt::format("kernel `{}` needs {} of local memory, but the device has {}", kernel.info.name,
                                      findings::byte_size(kernel.local_bytes()),
                                      findings::byte_size(abi::max_local_bytes)));
}

runtime::ImageLayout layout_of(const Image& image) {
    auto layout =
        runtime::packed_layout(image.format.image_channel_order, image.format.image_channel_data_type, image.extent);
    layout[GRIDSAN_IMAGE_ROW_PITCH] = image.row_pitch;
    layout[GRIDSAN_IMAGE_SLICE_PITCH] = image.slice_pitch;
    return layout;
}

/// Whether the grid has about one work-item for each element, so that the kernel may be taken to touch them all.
bool grid_spans(const runtime::Grid& grid, const runtime::MemoryArgument& memory, const abi::Parameter& parameter) {
    const std::uint64_t element = memory.image ? (*memory.image)[GRIDSAN_IMAGE_PIXEL_BYTES] : parameter.type.size;
    const std::uint64_t items = grid.global[0] * grid.global[1] * grid.global[2];
    return grid.offset == runtime::Extent{} && memory.pointer_offset == 0 && element > 0 &&
           items >= memory.size / element && items / 2 < memory.size / element;
}

/// Whether it is worth finding out which bytes the launch touches.
bool may_conflict(const Context& context, const Command& command) {
    return context.unordered_queues > 1 ||
           std::ranges::any_of(command.uses, [](const Use& use) { return !use.allocation->mappings.empty(); });
}

/// Replaces what a launch may touch by what it has touched.
void narrow_uses(Command& command, std::vector<runtime::Footprint> footprints) {
    constexpr std::size_t max_kept_runs = 4096;
    for (Use& use : std::exchange(command.uses, {})) {
        // A use that touches nothing still keeps its object alive.
        use.touch = {};
        command.uses.push_back(use);
        for (const bool writes : {true, false}) {
            auto& runs = writes ? footprints[use.position].written : footprints[use.position].read;
            if (runs.empty())
                continue;
            use.touch = {Region::linear(runs.front().begin, runs.back().end - runs.front().begin), !writes, writes,
                         runs.size() > max_kept_runs};
            if (runs.size() > 1 && !use.touch.is_bound)
                use.touch.runs = std::make_shared<const std::vector<runtime::ByteRun>>(std::move(runs));
            command.uses.push_back(use);
        }
    }
}

/// Turns the arguments into the runtime's, and notes in the command which memory they stand for.
class ArgumentBinder {
public:
    ArgumentBinder(Command& command, const runtime::Grid& grid, const abi::Kernel& kernel, std::size_t position,
                   runtime::ParameterUse use)
        : command_(command), grid_(grid), parameter_(kernel.parameters[position]), position_(position), use_(use) {}

    runtime::Argument operator()(const runtime::ValueArgument& value) const {
        command_.launch_digest = XXH3_64bits_withSeed(value.data(), value.size(), command_.launch_digest);
        return value;
    }
    runtime::Argument operator()(runtime::LocalArgument local) const { return local; }
    runtime::Argument operator()(Kernel::NullPointer) const { return runtime::MemoryArgument{}; }
    runtime::Argument operator()(Kernel::Unset) const { return runtime::MemoryArgument{}; }

    runtime::Argument operator()(const std::weak_ptr<MemoryObject>& argument) const {
        const auto object = argument.lock();
        if (!object)
            return runtime::MemoryArgument{.was_freed = true};
        return bind(object->allocation, object,
                    {.begin = object->offset,
                     .size = object->size,
                     .access = kernel_access(object->flags),
                     .image = object->image ? std::optional(layout_of(*object->image)) : std::nullopt});
    }

    runtime::Argument operator()(const Kernel::SvmPointer& pointer) const {
        const auto allocation = pointer.allocation.lock();
        if (!allocation)
            return runtime::MemoryArgument{.was_freed = true};
        command_.launch_digest += pointer.offset;
        return bind(
            allocation, nullptr,
            {.size = allocation->memory->size(), .pointer_offset = pointer.offset, .access = allocation->svm_access});
    }

private:
    runtime::Argument bind(const std::shared_ptr<Allocation>& allocation, std::shared_ptr<Object> owner,
                           runtime::MemoryArgument memory) const {
        memory.memory = allocation->memory;
        const Touch touch{.region = Region::linear(memory.begin, memory.size),
                          .reads = use_.reads && memory.access != abi::Access::WriteOnly,
                          .writes = use_.writes && memory.access != abi::Access::ReadOnly,
                          .is_bound = !grid_spans(grid_, memory, parameter_)};
        command_.uses.push_back({allocation, std::move(owner), touch, false, parameter_.name, position_});
        return memory;
    }

    Command& command_;
    const runtime::Grid& grid_;
    const abi::Parameter& parameter_;
    std::size_t position_;
    runtime::ParameterUse use_;
};

} // namespace

std::shared_ptr<Command> launch_command(cl_command_type type, Kernel& kernel, const WorkSizes& sizes) {
    const auto grid = checked_grid(kernel, sizes);
    require_arguments(kernel);
    auto command = std::make_shared<Command>(type);
    if (!grid)
        return command;

    const auto arguments = kernel.arguments;
    const auto uses = kernel.program->parameter_uses(kernel.index);
    runtime::Launch launch{kernel.program->executable(), kernel.index, {}, *grid, command->enqueued};
    command->kernel = kernel.info.name;
    const std::array extents{grid->global, grid->offset};
    command->launch_digest =
        XXH3_64bits_withSeed(&extents, sizeof extents, reinterpret_cast<std::uintptr_t>(&kernel.info));
    for (std::size_t position = 0; position < arguments.size(); ++position)
        launch.arguments.push_back(
            std::visit(ArgumentBinder(*command, *grid, kernel.info, position, uses[position]), arguments[position]));
    command->action = [&self = *command, launch = std::move(launch), context = kernel.program->context]() mutable {
        std::vector<runtime::Footprint> footprints;
        launch.footprints = may_conflict(*context, self) ? &footprints : nullptr;
        if (runtime::run(launch) == runtime::LaunchOutcome::Stopped)
            refuse_silently(CL_OUT_OF_RESOURCES);
        if (!footprints.empty())
            narrow_uses(self, std::move(footprints));
    };
    return command;
}

} // namespace gridsan::opencl
