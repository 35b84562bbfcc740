#include "guard/slicing/offset_runner.h"

#include "support/byte_order_mark.h"
#include "support/error.h"
#include "support/plain_text.h"

#include <fmt/format.h>

#include <algorithm>

namespace gridsan::guard {
namespace {

constexpr std::size_t max_twins = 64;

constexpr std::string_view repairs = R"(
size_t gridsan_pick(ulong4 values, uint axis) {
    return axis == 0 ? values.x : axis == 1 ? values.y : axis == 2 ? values.z : values.w;
}
uint gridsan_group_size(uint axis) {
#if __OPENCL_C_VERSION__ >= 200
    return get_enqueued_local_size(axis);
#else
    return get_local_size(axis);
#endif
}
size_t gridsan_group_id(ulong4 offset, uint axis) {
    return get_group_id(axis) + (GRIDSAN_COUNT)(get_global_offset(axis) - gridsan_pick(offset, axis)) / gridsan_group_size(axis);
}
size_t gridsan_num_groups(ulong4 size, uint axis) {
    return (GRIDSAN_COUNT)(gridsan_pick(size, axis) - 1) / gridsan_group_size(axis) + 1;
}
size_t gridsan_linear_id(ulong4 size, ulong4 offset) {
    return ((get_global_id(2) - offset.z) * size.y + get_global_id(1) - offset.y) * size.x + get_global_id(0) - offset.x;
}
#define GRIDSAN_GLOBAL_SIZE(axis) gridsan_pick(GRIDSAN_SIZE, axis)
#define GRIDSAN_GLOBAL_OFFSET(axis) gridsan_pick(GRIDSAN_OFFSET, axis)
#define GRIDSAN_GROUP_ID(axis) gridsan_group_id(GRIDSAN_OFFSET, axis)
#define GRIDSAN_NUM_GROUPS(axis) gridsan_num_groups(GRIDSAN_SIZE, axis)
#define GRIDSAN_LINEAR_ID() gridsan_linear_id(GRIDSAN_SIZE, GRIDSAN_OFFSET)
#define get_global_size GRIDSAN_GLOBAL_SIZE
#define get_global_offset GRIDSAN_GLOBAL_OFFSET
#define get_group_id GRIDSAN_GROUP_ID
#define get_num_groups GRIDSAN_NUM_GROUPS
#define get_global_linear_id GRIDSAN_LINEAR_ID
#line 1
)";

bool has_grid_parameter(const SourceSurvey& survey) {
    return survey.global_size == Usage::InKernels || survey.global_offset == Usage::InKernels;
}

/// Kernels get the whole grid as a parameter. Other functions cannot see that, so for them it is a constant, and each
/// new value takes a build.
std::string grid_definitions(const SourceSurvey& survey, const Grid& grid) {
    const auto value = [](Usage usage, std::string_view half, const Extent& extent, int beyond) {
        return usage == Usage::InKernels  ? fmt::format("gridsan_grid.{}", half)
               : usage == Usage::Anywhere ? fmt::format("(ulong4)({}UL, {}UL)", fmt::join(extent, "UL, "), beyond)
                                          : "gridsan_unforeseen_use";
    };
    // GPUs branch to divide longs, which can slow all the code that follows.
    const bool is_small = std::ranges::max(grid.global) <= UINT32_MAX;
    return fmt::format("#define GRIDSAN_COUNT {}\n#define GRIDSAN_SIZE {}\n#define GRIDSAN_OFFSET {}\n",
                       is_small ? "uint" : "ulong", value(survey.global_size, "lo", grid.global, 1),
                       value(survey.global_offset, "hi", grid.offset, 0));
}

/// A macro of each kernel's name, which adds the parameter to its declaration.
std::string parameter_macros(cl_program program) {
    std::string macros;
    const std::string names = text_info<&Api::clGetProgramInfo>(program, CL_PROGRAM_KERNEL_NAMES);
    for (const std::string_view name : split(names, ';')) {
        const auto count =
            info<cl_uint, &Api::clGetKernelInfo>(create_kernel(program, std::string(name)).get(), CL_KERNEL_NUM_ARGS);
        std::string parameters = "p0";
        for (cl_uint index = 1; index < count; ++index)
            parameters += fmt::format(", p{}", index);
        macros += fmt::format("#define {0}({1}) {0}({2}ulong8 gridsan_grid)\n", name, parameters,
                              count == 0 ? "" : parameters + ", ");
    }
    return macros;
}

Kernel twin_kernel(const Launch& launch, ProgramRecord& program, cl_context context) {
    const auto& source = program.source(launch.device);
    if (source.survey.has_variables)
        throw Error(
            "it asks about the whole grid, and a rewritten program would not share its program-scope variables");

    const std::lock_guard lock(program.mutex);
    if (!program.twin_failure.empty())
        throw Error(program.twin_failure);
    const std::pair key(launch.device, grid_definitions(source.survey, launch.grid));
    if (!program.twins.contains(key)) {
        if (program.twins.size() == max_twins)
            program.twins.clear();
        std::string_view text = source.text;
        text.remove_prefix(byte_order_mark_size(text));
        const std::string macros = has_grid_parameter(source.survey) ? parameter_macros(program.handle) : "";
        try {
            program.twins[key] =
                build_source(context, launch.device, fmt::format("{}{}{}{}", key.second, macros, repairs, text),
                             source.options + " -w");
        } catch (const Error& error) {
            program.twin_failure = error.what();
            throw;
        }
    }
    return create_kernel(program.twins[key].get(), launch.kernel);
}

bool allows_ragged_groups(const Launch& launch) {
    const auto& source = launch.program->source(launch.device);
    return source.survey.is_past_version_1 && source.options.find("-cl-uniform-work-group-size") == std::string::npos &&
           (text_info<&Api::clGetDeviceInfo>(launch.device, CL_DEVICE_VERSION).starts_with("OpenCL 2") ||
            info<cl_bool, &Api::clGetDeviceInfo>(launch.device, CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT) != CL_FALSE);
}

class OffsetRunner final : public Runner {
public:
    OffsetRunner(Kernel kernel, const Grid& grid) : kernel_(std::move(kernel)), grid_(grid) {}

    cl_int enqueue(cl_command_queue queue, const Slice& slice, WaitList waits, cl_event* event) override {
        return enqueue_grid(queue, kernel_.get(), grid_of(grid_, slice), true, waits, event);
    }

private:
    Kernel kernel_;
    Grid grid_;
};

} // namespace

std::unique_ptr<Runner> make_offset_runner(const Launch& launch, cl_context context) {
    ProgramRecord& program = *launch.program;
    const SourceSurvey& survey = program.source(launch.device).survey;
    // A driver that refuses a ragged grid must do so before any slice has run, and the first may be even.
    if (is_ragged(launch.grid) && !allows_ragged_groups(launch))
        throw Error("its local size does not divide its global size");
    const bool needs_twin = survey.global_size != Usage::Nowhere || survey.global_offset != Usage::Nowhere;
    Kernel kernel = needs_twin ? twin_kernel(launch, program, context) : create_kernel(program.handle, launch.kernel);
    set_arguments(kernel.get(), launch.arguments);
    if (has_grid_parameter(survey)) {
        const Grid& grid = launch.grid;
        const std::array<cl_ulong, 8> value{grid.global[0], grid.global[1], grid.global[2], 1,
                                            grid.offset[0], grid.offset[1], grid.offset[2], 0};
        expect_success(call<&Api::clSetKernelArg>(kernel.get(), launch.arguments.values.size(), sizeof value, &value),
                       "clSetKernelArg");
    }
    return std::make_unique<OffsetRunner>(std::move(kernel), launch.grid);
}

} // namespace gridsan::guard
