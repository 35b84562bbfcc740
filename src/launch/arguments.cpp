#include "launch/arguments.h"

#include "abi/device_limits.h"
#include "findings/wording.h"
#include "launch/file/samplers.h"
#include "launch/file/values.h"
#include "runtime/code/kernel.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace gridsan::launch {
namespace {

using abi::ParameterKind;

/// The entry of `table` for each parameter.
std::vector<const Node*> match_entries(const Node& table, const abi::Kernel& kernel) {
    std::vector<std::string> names;
    std::multimap<std::string, std::size_t> parameters_by_key; // Metal's alternatives may share an index
    for (const abi::Parameter& parameter : kernel.parameters) {
        const std::size_t index = names.size();
        names.push_back(parameter.name);
        parameters_by_key.emplace(parameter.name, index);
        if (!parameter.binding)
            parameters_by_key.emplace(std::to_string(index), index);
        else
            parameters_by_key.emplace(binding_key(parameter), index);
    }

    std::vector<const Node*> entries(names.size());
    for (const Node& entry : table.entries()) {
        const auto [first, last] = parameters_by_key.equal_range(entry.key);
        if (first == last)
            entry.place.refuse(
                fmt::format("kernel `{}` has no parameter `{}`; {}", kernel.name, entry.key, hint(entry.key, names)));
        for (auto match = first; match != last; ++match)
            if (const Node* earlier = std::exchange(entries[match->second], &entry))
                entry.place.refuse(fmt::format("`{}` and `{}` are the same parameter", earlier->key, entry.key));
    }

    std::vector<std::string> missing;
    for (std::size_t i = 0; i < entries.size(); ++i)
        if (!entries[i])
            missing.push_back(fmt::format("`{}` ({})", names[i], kernel.parameters[i].type_name));
    if (!missing.empty())
        table.place.refuse(fmt::format("`args` lacks {} for kernel `{}`", findings::listed(missing), kernel.name));
    return entries;
}

std::string shape_text(abi::ImageShape shape) {
    constexpr std::array sides{"width", "height", "depth"};
    return fmt::format("size = [{}]{}", fmt::join(std::span(sides).first(abi::dimensions_of(shape)), ", "),
                       abi::has_layers(shape) ? " and `layers`" : "");
}

runtime::MemoryArgument whole(const Allocation& allocation) {
    return {.memory = allocation.memory, .size = allocation.memory->size(), .access = allocation.spec.access};
}

/// Nothing unless the entry says that the parameter is null or freed.
std::optional<runtime::MemoryArgument> missing_memory(const Node& entry) {
    const Node* flag = entry.is<Node::Table>() ? entry.find_one_of({"null", "freed"}) : nullptr;
    if (!flag)
        return std::nullopt;
    entry.allow_only({flag->key});
    if (!flag->boolean())
        flag->refuse_as_not("true");
    return runtime::MemoryArgument{.was_freed = flag->key == "freed"};
}

const Allocation& allocation_named(const Node& name, const AllocationsByName& allocations,
                                   std::string_view image_noun = "") {
    const auto fits = [&](const Allocation* allocation) {
        return allocation->spec.image.has_value() != image_noun.empty();
    };
    if (const auto found = allocations.find(name.text()); found != allocations.end() && fits(found->second))
        return *found->second;
    std::vector<std::string> names;
    for (const auto& [known, allocation] : allocations)
        if (fits(allocation))
            names.push_back(known);
    name.place.refuse(fmt::format("there is no {} `{}` for `{}`; {}", image_noun.empty() ? "buffer" : image_noun,
                                  name.text(), name.key, hint(name.text(), names)));
}

/// Turns one entry of `args` into the argument for its parameter.
struct Binder {
    const abi::Parameter& parameter;
    const findings::Terms& terms;
    const AllocationsByName& allocations;

    [[nodiscard]] runtime::Argument bind(const Node& entry) const {
        if (parameter.kind == ParameterKind::LocalMemory)
            return local_memory(entry);
        if (parameter.kind != ParameterKind::Buffer && parameter.kind != ParameterKind::Image)
            return bind_value(entry, parameter);
        if (const auto missing = missing_memory(entry))
            return *missing;
        return parameter.kind == ParameterKind::Buffer ? buffer(entry) : image(entry);
    }

    [[nodiscard]] const Allocation& named(Node name, bool is_image) const {
        name.key = parameter.name;
        return allocation_named(name, allocations, is_image ? terms.image : "");
    }

    [[nodiscard]] runtime::MemoryArgument image(const Node& entry) const {
        const Allocation& allocation = named(entry, true);
        if (shape_text(allocation.spec.image->shape) != shape_text(parameter.shape))
            entry.place.refuse(fmt::format("`{}` has type {}, so {} `{}` needs {}", parameter.name, parameter.type_name,
                                           terms.image, entry.text(), shape_text(parameter.shape)));
        runtime::MemoryArgument argument = whole(allocation);
        const ImageSpec& image = *allocation.spec.image;
        argument.image = runtime::packed_layout(image.format.channel_order, image.format.channel_type, image.extent);
        return argument;
    }

    [[nodiscard]] runtime::LocalArgument local_memory(const Node& entry) const {
        if (!entry.is<Node::Table>())
            entry.refuse_as_not(fmt::format("{} memory, written {{ local = BYTES }}", terms.local));
        entry.allow_only({"local"});
        return {entry.require("local").integer(1, abi::max_local_bytes)};
    }

    [[nodiscard]] runtime::MemoryArgument buffer(const Node& entry) const {
        if (entry.is<std::string>())
            return whole(named(entry, false));
        const Node* name = entry.is<Node::Table>() ? entry.find("buffer") : nullptr;
        if (name && name->is<std::string>())
            return buffer_part(entry, named(*name, false));
        if (parameter.space != abi::Space::Constant && !parameter.type_qualifiers.starts_with("const"))
            entry.refuse_as_not("a buffer's name, { buffer = NAME, offset = BYTES } or { null = true }");
        return buffer_of_values(entry);
    }

    [[nodiscard]] runtime::MemoryArgument buffer_part(const Node& table, const Allocation& allocation) const {
        table.allow_only({"buffer", "offset", "size", "access"});
        runtime::MemoryArgument argument = whole(allocation);
        if (const Node* offset = table.find("offset")) {
            // With shared virtual memory, OpenCL takes any pointer into an allocation or to its end.
            const bool is_any_pointer = !parameter.binding && !table.find("size");
            argument.pointer_offset = offset->integer(0, argument.size - (is_any_pointer ? 0 : 1));
            if (!is_any_pointer && argument.pointer_offset % parameter.type.alignment != 0)
                offset->refuse_as_not(fmt::format("a multiple of {} bytes, the alignment of {}",
                                                  parameter.type.alignment, parameter.type.name));
        }
        if (const Node* size = table.find("size")) {
            argument.begin = std::exchange(argument.pointer_offset, 0);
            argument.size = size->integer(1, argument.size - argument.begin);
        }
        if (const Node* access = table.find("access"))
            argument.access = read_access(*access);
        return argument;
    }

    /// As Metal's setBytes: the values become a small buffer that the kernel may only read.
    [[nodiscard]] runtime::MemoryArgument buffer_of_values(const Node& entry) const {
        const abi::Type& type = parameter.type;
        const bool is_list = !parameter.is_reference && entry.is<Node::List>() && !entry.list().empty();
        const bool is_plain_scalar = type.scalar != abi::Scalar::None && type.lanes == 1;
        const bool is_array =
            is_list && (is_plain_scalar || entry.list()[0].is<Node::List>() || entry.list()[0].is<Node::Table>());
        std::vector<std::byte> bytes;
        for (const Node& element : is_array ? std::span(entry.list()) : std::span(&entry, 1))
            append_value(element, type, bytes);

        const Allocation allocation = allocate({.name = parameter.name,
                                                .place = entry.place,
                                                .scalar = abi::Scalar::UChar,
                                                .count = bytes.size(),
                                                .contents = contents::Pattern{bytes},
                                                .access = abi::Access::ReadOnly});
        fill_all({&allocation, 1});
        return whole(allocation);
    }
};

} // namespace

std::string binding_key(const abi::Parameter& parameter) {
    if (!parameter.binding)
        return "";
    constexpr std::array attributes{"buffer", "buffer", "threadgroup", "texture", "sampler"}; // by ParameterKind
    return fmt::format("{}({})", attributes[static_cast<std::size_t>(parameter.kind)], *parameter.binding);
}

std::string argument_key(const abi::Kernel& kernel, std::size_t index) {
    const abi::Parameter& parameter = kernel.parameters[index];
    if (!parameter.name.empty())
        return parameter.name;
    return parameter.binding ? binding_key(parameter) : std::to_string(index);
}

runtime::ValueArgument bind_value(const Node& entry, const abi::Parameter& parameter) {
    const bool is_sampler = parameter.kind == ParameterKind::Sampler;
    if (auto raw = read_raw_bytes(entry, is_sampler ? sizeof(std::uint32_t) : parameter.type.size))
        return std::move(*raw);
    if (is_sampler) {
        const std::uint32_t flags = read_sampler(entry);
        return runtime::value_argument(&flags, sizeof flags);
    }
    runtime::ValueArgument bytes;
    append_value(entry, parameter.type, bytes);
    return bytes;
}

void bind_variables(std::span<const Node> entries, const AllocationsByName& allocations, runtime::Launch& launch) {
    for (const Node& entry : entries) {
        const auto& objects = runtime::kernel_of(*launch.program, launch.kernel).code().objects;
        std::vector<std::string> symbols;
        for (const abi::Object& object : objects)
            if (object.storage == abi::Storage::Static)
                symbols.push_back(object.symbol);
        if (std::ranges::count(symbols, entry.key) == 0)
            entry.place.refuse(
                fmt::format("the kernel uses no program-scope variable `{}`; {}", entry.key, hint(entry.key, symbols)));
        const Allocation& allocation = allocation_named(entry, allocations);
        if (const auto size = std::ranges::find(objects, entry.key, &abi::Object::symbol)->size;
            size != allocation.spec.bytes())
            entry.place.refuse(fmt::format("`{}` takes {}, but buffer `{}` has {}", entry.key,
                                           findings::byte_size(size), entry.text(),
                                           findings::thousands(allocation.spec.bytes())));
        launch.variables[entry.key] = allocation.memory;
    }
}

std::vector<runtime::Argument> bind_arguments(const Node& table, const abi::Kernel& kernel, abi::Language language,
                                              const AllocationsByName& allocations) {
    const auto entries = match_entries(table, kernel);
    std::vector<runtime::Argument> arguments;
    arguments.reserve(entries.size());
    for (std::size_t i = 0; i < entries.size(); ++i)
        arguments.push_back(Binder{kernel.parameters[i], findings::terms(language), allocations}.bind(*entries[i]));
    return arguments;
}

} // namespace gridsan::launch
