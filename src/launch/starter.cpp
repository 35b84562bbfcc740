#include "launch/starter.h"

#include "findings/wording.h"
#include "launch/arguments.h"
#include "launch/data/scalars.h"
#include "launch/file/samplers.h"
#include "launch/file/toml.h"
#include "launch/file/value_text.h"
#include "support/terminal.h"

#include <fmt/format.h>

#include <algorithm>

namespace gridsan::launch {
namespace {

std::string starter_buffer(const std::string& key, const abi::Type& type, std::uint64_t elements) {
    const ScalarInfo& scalar = scalar_info(type.scalar == abi::Scalar::None ? abi::Scalar::UChar : type.scalar);
    const std::uint64_t element_bytes = std::max<std::uint64_t>(type.size, 1);
    return fmt::format("\n[buffers.{}]\ntype = \"{}\"\ncount = {} # {} of {}, {} each\nfill = 0\n", key, scalar.name,
                       elements * element_bytes / scalar.bytes, findings::counted(elements, "element"),
                       printable(type.name).text, findings::byte_size(element_bytes));
}

std::string starter_image(const std::string& key, abi::ImageShape shape, abi::Language language) {
    return fmt::format(
        "\n[{}s.{}]\nformat = \"rgba32Float\"\nsize = [{}]\n{}fill = 0\n", findings::terms(language).image, key,
        fmt::join(std::vector(abi::dimensions_of(shape), 64), ", "), abi::has_layers(shape) ? "layers = 1\n" : "");
}

} // namespace

std::string starter_file(std::string_view source, std::string_view options, const abi::Kernel& kernel,
                         abi::Language language) {
    std::vector<std::uint64_t> local{std::min<std::uint64_t>(64, kernel.max_group_size ? kernel.max_group_size : 64)};
    for (const abi::PositionParameter& position : kernel.positions)
        local.resize(std::max<std::size_t>(local.size(), position.dimensions), 1);
    if (kernel.required_group_size[0] != 0)
        local.assign(kernel.required_group_size.begin(), kernel.required_group_size.end());
    std::uint64_t items = 1;
    for (const std::uint64_t side : local)
        items *= side;

    std::string memories;
    std::string arguments;
    for (const abi::Parameter& parameter : kernel.parameters) {
        const std::string name = argument_key(kernel, &parameter - kernel.parameters.data());
        const bool is_constant = parameter.is_reference && parameter.space == abi::Space::Constant;
        std::string value = toml_string(name);
        switch (is_constant ? abi::ParameterKind::Value : parameter.kind) {
        case abi::ParameterKind::Value: value = value_text(parameter.type); break;
        case abi::ParameterKind::Buffer: memories += starter_buffer(toml_key(name), parameter.type, items); break;
        case abi::ParameterKind::Image: memories += starter_image(toml_key(name), parameter.shape, language); break;
        case abi::ParameterKind::LocalMemory:
            value = fmt::format("{{ local = {} }}", items * std::max<std::uint64_t>(parameter.type.size, 1));
            break;
        case abi::ParameterKind::Sampler: value = sampler_text({}); break;
        }
        arguments += fmt::format("{} = {} # {}\n", toml_key(name), value, printable(parameter.type_name).text);
    }

    std::string constants = kernel.unset_constants.empty() ? "" : "\n[launch.constants]\n";
    for (const abi::FunctionConstant& constant : kernel.unset_constants)
        constants += fmt::format("{} = {}\n", toml_key(constant.name), value_text(constant.type));

    return fmt::format(
        "# Set the sizes and values as the host does. Leave out `fill` where the host writes nothing.\n"
        "source = {0}\n{1}{2}\n[[launch]]\nkernel = {3}\nglobal = [{4}]\nlocal = [{4}]\n{5}\n[launch.args]\n{6}",
        toml_string(source), options.empty() ? "" : "options = " + toml_string(options) + '\n', memories,
        toml_string(kernel.name), fmt::join(local, ", "), constants, arguments);
}

} // namespace gridsan::launch
