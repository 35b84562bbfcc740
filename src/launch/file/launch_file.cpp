#include "launch/file/launch_file.h"

#include "findings/wording.h"
#include "launch/file/memory_spec.h"
#include "launch/file/toml.h"
#include "support/user_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace gridsan::launch {
namespace {

constexpr std::uint64_t max_launch_file_bytes = 16ULL << 20;
constexpr std::uint64_t max_work_items = 1ULL << 48;
constexpr std::array access_names{"read-write", "read-only", "write-only"}; // in abi::Access's order

/// A number or a list of them. `dimensions` is their count, or 0 for any from 1 to 3.
std::vector<std::uint64_t> read_extent(const Node& node, std::uint64_t least, std::size_t dimensions = 0) {
    std::vector<std::uint64_t> extent;
    for (const Node& item : node.is<std::int64_t>() ? std::span(&node, 1) : std::span(node.list(1, 3)))
        extent.push_back(item.integer(least, max_work_items));
    if (dimensions != 0 && extent.size() != dimensions)
        node.place.refuse(fmt::format("`{}` has {}, but the grid has {}", node.key,
                                      findings::counted(extent.size(), "dimension"), dimensions));
    return extent;
}

void read_grid(const Node& table, abi::Language language, LaunchSpec& launch) {
    const Node* given = table.find_one_of({"global", "groups"});
    const Node& size = given ? *given : table.require("global");
    const bool counts_groups = size.key == "groups";
    launch.global = read_extent(size, 1);
    launch.global_place = launch.local_place = size.place;

    const bool needs_local = counts_groups || language == abi::Language::Metal;
    if (const Node* local = needs_local ? &table.require("local") : table.find("local")) {
        launch.local = read_extent(*local, 1, launch.global.size());
        launch.local_place = local->place;
    }
    if (const Node* offset = table.find("offset")) {
        if (language == abi::Language::Metal)
            offset->place.refuse("a Metal dispatch has no `offset`");
        launch.offset = read_extent(*offset, 0, launch.global.size());
    }

    double items = 1;
    for (std::size_t axis = 0; axis < launch.global.size(); ++axis) {
        const std::uint64_t factor = counts_groups ? launch.local[axis] : 1;
        items *= static_cast<double>(launch.global[axis]) * static_cast<double>(factor);
        launch.global[axis] *= factor;
    }
    if (items > static_cast<double>(max_work_items))
        size.place.refuse(fmt::format("the grid has {:.3g} {}s, and the limit is {}", items,
                                      findings::terms(language).item, findings::thousands(max_work_items)));
}

std::string constant_literal(const Node& node) {
    if (const auto* flag = std::get_if<bool>(&node.value))
        return fmt::to_string(*flag);
    if (const auto* integer = std::get_if<std::int64_t>(&node.value))
        return fmt::to_string(*integer);
    if (const auto* real = std::get_if<double>(&node.value))
        return fmt::to_string(*real);
    node.refuse_as_not("true, false or a number");
}

void read_constants(const Node& table, abi::Language language, LaunchSpec& launch) {
    if (language != abi::Language::Metal)
        table.place.refuse("only Metal has function `constants`; for OpenCL C, put -DNAME=VALUE in `options`");
    for (const Node& constant : table.entries()) {
        std::vector<std::string> lanes;
        for (const Node& lane : constant.is<Node::List>() ? std::span(constant.list(2, 4)) : std::span(&constant, 1))
            lanes.push_back(constant_literal(lane));
        launch.constants[constant.key] = fmt::format("{}", fmt::join(lanes, ", "));
    }
}

LaunchSpec read_launch(const Node& table, const ProgramSpec& common_program) {
    table.allow_only(
        with_program_keys({"kernel", "global", "groups", "local", "offset", "constants", "variables", "args"}));
    const bool has_own_program =
        std::ranges::any_of(with_program_keys({}), [&](const std::string& key) { return table.find(key) != nullptr; });
    LaunchSpec launch{.place = table.place,
                      .kernel = table.require("kernel"),
                      .program = has_own_program ? read_program(table) : common_program,
                      .arguments = {"args", table.place, Node::Table{}}};
    const abi::Language language = launch.program.language;
    if (!launch.kernel.is<std::string>())
        launch.kernel.refuse_as_not("a kernel's name in quotes");
    read_grid(table, language, launch);
    if (const Node* constants = table.find("constants"))
        read_constants(*constants, language, launch);
    if (const Node* arguments = table.find("args"))
        launch.arguments = {arguments->key, arguments->place, Node::Table{arguments->entries()}};
    if (const Node* variables = table.find("variables"))
        launch.variables = variables->entries();
    return launch;
}

void read_memories(const Node& root, LaunchFile& file) {
    std::set<std::string> names;
    for (const Node& section : root.entries()) {
        if (section.key != "buffers" && section.key != "images" && section.key != "textures")
            continue;
        for (const Node& table : section.entries()) {
            if (table.key.empty() || table.key.find_first_of(std::string_view("/\0", 2)) != std::string::npos)
                table.place.refuse(fmt::format("`{}` cannot be a name: it must also serve as a file's", table.key));
            if (!names.insert(table.key).second)
                table.place.refuse(fmt::format("the name `{}` is taken", table.key));
            file.memories.push_back((section.key == "buffers" ? read_buffer : read_image)(table, file.folder));
        }
    }
}

} // namespace

abi::Access read_access(const Node& node) {
    return static_cast<abi::Access>(node.choice(std::vector<std::string>(access_names.begin(), access_names.end())));
}

std::string_view access_name(abi::Access access) {
    return access_names[static_cast<std::size_t>(access)];
}

LaunchFile read_launch_file(const std::filesystem::path& path) {
    const Node root = parse_toml(read_user_file(path, max_launch_file_bytes), path);
    root.allow_only(with_program_keys({"buffers", "images", "textures", "launch", "expect"}));

    LaunchFile file{.folder = path.parent_path()};
    const ProgramSpec program = read_program(root);
    read_memories(root, file);

    const Node& launches = root.require("launch");
    if (!launches.is<Node::List>() || launches.list().empty())
        launches.refuse_as_not("one or more [[launch]] tables, with double brackets");
    for (const Node& table : launches.list())
        file.launches.push_back(read_launch(table, program));
    return file;
}

} // namespace gridsan::launch
