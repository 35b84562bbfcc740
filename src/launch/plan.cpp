#include "launch/plan.h"

#include "findings/reporter.h"
#include "findings/wording.h"
#include "launch/arguments.h"
#include "launch/dispatch.h"
#include "launch/source.h"
#include "support/error.h"
#include "support/path_display.h"

#include <fmt/core.h>

#include <algorithm>

namespace gridsan::launch {
namespace {

/// Launches with equal keys share a build.
auto build_key(const LaunchSpec& spec) {
    return std::tie(spec.program.sources, spec.constants);
}

/// The compiler names files from the launch file's folder, and findings name them from the user's.
runtime::Program::Relocator relocator_for(const std::filesystem::path& folder, const ProgramSpec& program) {
    std::map<std::string, std::string> stand_ins;
    for (const SourceSpec& source : program.sources)
        stand_ins.insert(source.headers.begin(), source.headers.end());
    return [folder, stand_ins](SourceLocation location) {
        std::filesystem::path file = std::filesystem::path(location.file).lexically_normal();
        if (const auto stand_in = stand_ins.find(file); stand_in != stand_ins.end())
            file = stand_in->second;
        if (!location.file.empty() && !location.file.starts_with('<'))
            location.file = file.is_absolute() ? path_for_display(file) : (folder / file).lexically_normal().string();
        return location;
    };
}

/// Builds the kernels that are launched with the sources and function constants of `first_use`.
std::shared_ptr<runtime::Program> build_program(const LaunchFile& file, const LaunchSpec& first_use) try {
    const ProgramSpec& program = first_use.program;
    std::vector<abi::BuildRequest> requests;
    for (const SourceSpec& source : program.sources) {
        requests.push_back(source_request(file.folder, source));
        requests.back().product =
            program.sources.size() > 1 ? abi::BuildProduct::Object : abi::BuildProduct::Executable;
    }
    abi::BuildRequest& request = requests.front();
    request.function_constants = first_use.constants;
    for (const LaunchSpec& spec : file.launches)
        if (program.language == abi::Language::Metal && build_key(spec) == build_key(first_use) &&
            std::ranges::count(request.kernels, spec.kernel.text()) == 0)
            request.kernels.push_back(spec.kernel.text());
    return std::make_shared<runtime::Program>(build_sources(requests), requests, relocator_for(file.folder, program));
} catch (const Error& error) {
    (first_use.constants.empty() ? first_use.program.place : first_use.place).refuse(error.what());
}

std::size_t kernel_index(const Node& name, const abi::ProgramInfo& info) {
    std::vector<std::string> names;
    names.reserve(info.kernels.size());
    for (const abi::Kernel& kernel : info.kernels)
        names.push_back(kernel.name);
    return name.choice(names);
}

} // namespace

Plan prepare_unfilled(const LaunchFile& file) {
    Plan plan;
    AllocationsByName by_name;
    plan.allocations.reserve(file.memories.size());
    for (const MemorySpec& spec : file.memories)
        by_name[spec.name] = &plan.allocations.emplace_back(allocate(spec));

    std::map<decltype(build_key(file.launches.front())), std::shared_ptr<runtime::Program>> programs;
    for (const LaunchSpec& spec : file.launches) {
        auto& program = programs[build_key(spec)];
        if (!program)
            program = build_program(file, spec);
        const std::size_t index = kernel_index(spec.kernel, program->info());
        const abi::Kernel& kernel = program->info().kernels[index];
        check_function_constants(spec.place, kernel);
        const runtime::Grid grid = checked_grid(spec, kernel, spec.program.language);
        auto arguments = bind_arguments(spec.arguments, kernel, spec.program.language, by_name);
        check_local_memory(spec.arguments.place, kernel, spec.program.language, arguments);
        plan.launches.push_back({program, index, std::move(arguments), grid, trace_of(spec.place)});
        bind_variables(spec.variables, by_name, plan.launches.back());
    }
    return plan;
}

Plan prepare(const LaunchFile& file) {
    Plan plan = prepare_unfilled(file);
    fill_all(plan.allocations);
    return plan;
}

void note_skipped_launches(std::size_t count) {
    if (count > 0)
        findings::remark(fmt::format("skipped {} after the one that was stopped", findings::counted(count, "launch")));
}

void run(const Plan& plan) {
    std::size_t remaining = plan.launches.size();
    for (const runtime::Launch& launch : plan.launches) {
        --remaining;
        if (runtime::run(launch) == runtime::LaunchOutcome::Stopped)
            return note_skipped_launches(remaining);
    }
    for (const auto& [spec, memory] : plan.allocations)
        for (const auto [begin, end] : spec.read_back.value_or(std::vector{runtime::ByteRun{0, memory->size()}}))
            memory->host_read(begin, end - begin, trace_of(spec.place));
}

} // namespace gridsan::launch
