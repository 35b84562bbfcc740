#include "guard/launches/complaints.h"

#include "findings/reporter.h"
#include "findings/wording.h"
#include "guard/capture/snapshot.h"
#include "opencl/refusal.h"
#include "support/settings.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace gridsan::guard {
namespace {

template <class T>
T bytes_as(const Argument& argument) {
    T value{};
    std::memcpy(&value, argument.bytes.data(), sizeof value);
    return value;
}

/// The type is known only as text, if at all.
std::string scalar_text(const Argument& argument, std::string_view declaration) {
    const auto is = [&](std::string_view type) {
        return fmt::format(" {}", declaration).find(fmt::format(" {} ", type)) != std::string::npos;
    };
    const bool is_unsigned = is("uint") || is("ulong") || is("unsigned");
    const bool is_integer = is_unsigned || is("int") || is("long");
    if (argument.size == 4 && is_integer)
        return is_unsigned ? fmt::to_string(bytes_as<cl_uint>(argument)) : fmt::to_string(bytes_as<cl_int>(argument));
    if (argument.size == 8 && is_integer)
        return is_unsigned ? fmt::to_string(bytes_as<cl_ulong>(argument)) : fmt::to_string(bytes_as<cl_long>(argument));
    if (argument.size == 4 && is("float"))
        return fmt::to_string(bytes_as<float>(argument));
    if (argument.size == 8 && is("double"))
        return fmt::to_string(bytes_as<double>(argument));
    if (argument.size == 4)
        return fmt::format("{} as an int, {} as a float", bytes_as<cl_int>(argument), bytes_as<float>(argument));
    constexpr std::size_t shown = 32;
    const std::vector<std::uint8_t> bytes(argument.bytes.begin(),
                                          argument.bytes.begin() + std::min(argument.size, shown));
    return fmt::format("bytes {:02x}{}", fmt::join(bytes, " "), argument.size > shown ? " ..." : "");
}

std::string argument_text(const Argument& argument, std::string_view declaration) {
    if (argument.memory) {
        const auto site = argument.memory->created.call_site();
        return findings::byte_size(argument.memory->size) +
               (site && site->line != 0 ? fmt::format(", created at {}:{}", site->file, site->line) : "");
    }
    switch (argument.kind) {
    case Argument::Kind::Bytes: return scalar_text(argument, declaration);
    case Argument::Kind::NoValue:
        return argument.size == sizeof(cl_mem) && declaration.find("local") == std::string_view::npos
                   ? "null"
                   : findings::byte_size(argument.size) + " of local memory";
    case Argument::Kind::SvmPointer: return "shared virtual memory";
    default: return "set by an extension";
    }
}

findings::Finding finding_about(const Launch& launch, findings::Kind kind) {
    const Grid& grid = launch.grid;
    findings::Finding finding{.kind = kind,
                              .kernel = launch.kernel,
                              .location = launch.enqueued.call_site().value_or(SourceLocation{}),
                              .first = fmt::format("launch {}", launch.number),
                              .identity = launch.kernel};
    finding.notes.push_back(
        {"grid", fmt::format("{} work-items{}", runtime::extent_text(grid, grid.global),
                             launch.has_local_size ? " in groups of " + runtime::extent_text(grid, grid.local) : "")});
    const auto& parameters = launch.program->source(launch.device).survey.parameters;
    const auto declared = parameters.find(launch.kernel);
    const auto& values = launch.arguments.values;
    for (std::size_t index = 0; index < values.size(); ++index) {
        const bool is_named = declared != parameters.end() && declared->second.size() == values.size();
        const std::string declaration = is_named ? declared->second[index] : "";
        finding.notes.push_back({fmt::format("argument {}", index), (is_named ? "`" + declaration + "`: " : "") +
                                                                        argument_text(values[index], declaration)});
    }
    return finding;
}

} // namespace

double slice_seconds() {
    return settings().slice_ms * 1e-3;
}

void report_failed_launch(const Launch& launch, cl_int status, std::span<const Launch* const> suspects) {
    static std::atomic<bool> has_reported;
    if (has_reported.exchange(true))
        return;
    findings::Finding finding = finding_about(launch, findings::Kind::LaunchFailure);
    finding.message =
        fmt::format("kernel `{}` failed on the device with {} ({})", launch.kernel, opencl::error_name(status), status);
    std::vector<std::string> others;
    for (const Launch* suspect : suspects)
        if (const auto name = "`" + suspect->kernel + "`"; suspect != &launch && std::ranges::count(others, name) == 0)
            others.push_back(name);
    if (!others.empty())
        finding.notes.push_back(
            {"or", fmt::format("a launch of {} that had not been seen to end", findings::listed(others, "or"))});
    finding.notes.push_back({"next", "drivers give this for a bad access or a watchdog reset, often at a later call; "
                                     "`gridsan -- PROGRAM` or `gridsan guard --check` finds the line"});
    report_on(launch, std::move(finding));
}

void judge_group_time(const Launch& launch, double seconds) {
    if (seconds <= 2 * slice_seconds() || launch.is_checked) // The checks say more about a loop that they had to stop.
        return;
    findings::Finding finding = finding_about(launch, findings::Kind::WatchdogTimeout);
    finding.severity = findings::Severity::Warning;
    finding.message = fmt::format("a single work-group of kernel `{}` takes longer than a slice of {} ms",
                                  launch.kernel, settings().slice_ms);
    finding.cause = {"work-item-too-long",
                     fmt::format("one work-group for each compute unit, at most, took {:.0f} ms, and a launch can only "
                                 "be cut between groups",
                                 seconds * 1e3),
                     "give each work-item less to do, and keep its state in a buffer between launches"};
    report_on(launch, std::move(finding));
}

void remark_on_kernel(const Launch& launch, std::string_view treatment, std::string_view reason) {
    findings::remark(fmt::format("kernel `{}` runs {}: {}", launch.kernel, treatment, reason));
}

} // namespace gridsan::guard
