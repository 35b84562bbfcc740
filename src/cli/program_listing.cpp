#include "cli/program_listing.h"

#include "findings/text.h"
#include "findings/wording.h"
#include "launch/arguments.h"
#include "launch/file/launch_file.h"

#include <fmt/core.h>

#include <algorithm>

namespace gridsan::cli {
namespace {

using ListingRow = std::vector<std::string>;

std::string aligned_rows(const std::vector<ListingRow>& rows) {
    std::vector<std::size_t> widths;
    for (const ListingRow& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t column = 0; column < row.size(); ++column)
            widths[column] = std::max(widths[column], row[column].size());
    }
    std::string text;
    for (const ListingRow& row : rows) {
        for (std::size_t column = 0; column < row.size(); ++column)
            text += fmt::format("  {:{}}", row[column], widths[column]);
        text.resize(text.find_last_not_of(' ') + 1);
        text += '\n';
    }
    return text;
}

std::string parameter_role(const abi::Parameter& parameter, const findings::Terms& terms) {
    const std::string size = findings::byte_size(parameter.type.size);
    const std::string element = parameter.is_reference || parameter.type.size == 0 ? "" : " an element";
    const std::string stride = parameter.type.size == 0 ? "" : ", " + size + element;
    switch (parameter.kind) {
    case abi::ParameterKind::Buffer:
        return fmt::format("{} buffer{}", parameter.space == abi::Space::Constant ? "constant" : terms.global, stride);
    case abi::ParameterKind::LocalMemory: return fmt::format("{} memory{}", terms.local, stride);
    case abi::ParameterKind::Image: return fmt::format("{} {}", launch::access_name(parameter.access), terms.image);
    case abi::ParameterKind::Sampler: return "sampler";
    case abi::ParameterKind::Value: break;
    }
    return "value, " + size;
}

std::string kernel_listing(const abi::Kernel& kernel, const findings::Terms& terms) {
    std::vector<ListingRow> rows;
    for (const abi::Parameter& parameter : kernel.parameters) {
        const std::string qualifiers = parameter.type_qualifiers.empty() ? "" : parameter.type_qualifiers + ' ';
        rows.push_back({parameter.binding ? launch::binding_key(parameter) : std::to_string(rows.size()),
                        parameter.name, qualifiers + parameter.type_name, parameter_role(parameter, terms)});
    }
    std::string text =
        fmt::format("kernel {} ({})\n{}", kernel.name, findings::place_text(kernel.location), aligned_rows(rows));
    if (const auto [x, y, z] = kernel.required_group_size; x != 0)
        text += fmt::format("  requires a {} of {} x {} x {}\n", terms.group, x, y, z);
    if (kernel.max_group_size != 0)
        text += fmt::format("  allows {} in a {}\n", findings::counted(kernel.max_group_size, terms.item), terms.group);
    if (kernel.local_bytes != 0)
        text += fmt::format("  declares {} of {} memory\n", findings::byte_size(kernel.local_bytes), terms.local);
    return text;
}

std::string struct_listing(const abi::Type& type) {
    std::vector<ListingRow> rows{{"offset", "size"}};
    std::uint64_t end = 0;
    const auto pad_to = [&](std::uint64_t offset) {
        if (offset > end)
            rows.push_back({std::to_string(end), std::to_string(offset - end), "(padding)"});
    };
    for (const abi::Type::Member& member : type.members) {
        std::string declaration = member.type.name + ' ' + member.name;
        const std::uint64_t size = member.size();
        for (const std::uint64_t extent : member.extents)
            declaration += fmt::format("[{}]", extent);
        if (member.type.lanes == 3 && member.type.size % 3 != 0)
            declaration += " (takes the room of four lanes)";
        pad_to(member.offset);
        rows.push_back({std::to_string(member.offset), std::to_string(size), declaration});
        end = std::max(end, member.offset + size);
    }
    pad_to(type.size);
    return fmt::format("{}: {}, aligned to {}\n{}", type.name, findings::byte_size(type.size), type.alignment,
                       aligned_rows(rows));
}

void collect_struct_listings(const abi::Type& type, std::vector<std::string>& listings) {
    if (type.members.empty())
        return;
    std::string listing = struct_listing(type);
    if (std::ranges::find(listings, listing) != listings.end())
        return;
    listings.push_back(std::move(listing));
    for (const abi::Type::Member& member : type.members)
        collect_struct_listings(member.type, listings);
}

} // namespace

std::string program_listing(const abi::ProgramInfo& program) {
    std::string text;
    std::vector<std::string> structs;
    for (const abi::Kernel& kernel : program.kernels) {
        text += kernel_listing(kernel, findings::terms(program.language)) + '\n';
        for (const abi::Parameter& parameter : kernel.parameters)
            collect_struct_listings(parameter.type, structs);
    }
    for (const std::string& listing : structs)
        text += listing + '\n';
    std::vector<ListingRow> constants;
    constants.reserve(program.function_constants.size());
    for (const abi::FunctionConstant& constant : program.function_constants)
        constants.push_back({std::to_string(constant.index), constant.name, constant.type.name});
    if (!constants.empty())
        text += "function constants\n" + aligned_rows(constants) + '\n';
    return text + findings::counted(program.kernels.size(), "kernel") + '\n';
}

} // namespace gridsan::cli
