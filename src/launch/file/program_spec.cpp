#include "launch/file/program_spec.h"

namespace gridsan::launch {
namespace {

SourceSpec read_source(const Node& table) {
    SourceSpec source{table.require("source").text()};
    if (const Node* options = table.find("options"))
        source.options = options->text();
    if (const Node* headers = table.find("headers"))
        for (const Node& header : headers->entries())
            source.headers[std::filesystem::path(header.key).lexically_normal()] = header.text();
    return source;
}

} // namespace

std::vector<std::string> with_program_keys(std::vector<std::string> keys) {
    keys.insert(keys.begin(), {"source", "options", "headers", "link"});
    return keys;
}

ProgramSpec read_program(const Node& table) {
    const Node& source = table.require("source");
    const auto language = language_of(source.text());
    if (!language)
        source.refuse_as_not("a .cl or .metal file");
    ProgramSpec program{source.place, *language, {read_source(table)}};
    const Node* link = table.find("link");
    for (const Node& other : link ? std::span(link->list()) : std::span<const Node>()) {
        other.allow_only({"source", "options", "headers"});
        program.sources.push_back(read_source(other));
        if (language != abi::Language::OpenCl || language_of(program.sources.back().file) != language)
            other.place.refuse("only .cl files can be linked");
    }
    return program;
}

std::optional<abi::Language> language_of(const std::filesystem::path& source) {
    if (source.extension() == ".cl")
        return abi::Language::OpenCl;
    if (source.extension() == ".metal")
        return abi::Language::Metal;
    return std::nullopt;
}

} // namespace gridsan::launch
