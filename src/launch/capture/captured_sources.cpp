#include "launch/capture/captured_sources.h"

#include "launch/file/program_spec.h"
#include "launch/file/toml.h"
#include "support/plain_text.h"
#include "support/user_files.h"

#include <fmt/format.h>

#include <algorithm>

namespace gridsan::launch {
namespace {

std::string line_directive(const SourceLocation& place) {
    std::string file;
    for (const unsigned char letter :
         place.file.starts_with('<') ? place.file : std::filesystem::absolute(place.file).string())
        file += letter < ' ' || letter == '"' || letter == '\\' || letter == '?' ? fmt::format("\\{:03o}", letter)
                                                                                 : std::string(1, letter);
    return fmt::format("#line {} \"{}\"\n", place.line, file);
}

bool is_line_directive(std::string_view line) {
    line = trimmed(line);
    const std::string_view word = line.starts_with('#') ? trimmed(line.substr(1)) : "";
    return word.starts_with("line") || (!word.empty() && std::isdigit(static_cast<unsigned char>(word.front())) != 0);
}

struct PlacedSource {
    std::string text;
    std::filesystem::path file; ///< The one that has all of it at the same lines, if any.
};

/// A string that was cut from other files gets directives, so that a replay names the same lines as the program did.
PlacedSource place_source(const runtime::Program& program, const abi::BuildRequest& source) {
    const auto lines = split(source.source, '\n');
    std::vector<SourceLocation> places;
    std::set<std::string> files;
    bool is_shifted = false;
    for (const std::string_view line : lines) {
        const SourceLocation own{.file = source.name, .line = static_cast<std::uint32_t>(places.size() + 1)};
        const SourceLocation& place = places.emplace_back(program.relocate(own));
        if (!place.file.starts_with('<'))
            files.insert(place.file);
        is_shifted |= place.line != own.line && !trimmed(line).empty();
    }
    if ((!is_shifted && files.size() <= 1) || std::ranges::any_of(lines, is_line_directive))
        return {source.source, files.size() == 1 ? *files.begin() : ""};

    std::string text;
    SourceLocation next;
    for (std::size_t index = 0; index < lines.size(); ++index, ++next.line) {
        const bool continues = index > 0 && trimmed(lines[index - 1]).ends_with('\\');
        if (!continues && !trimmed(lines[index]).empty() &&
            (places[index].file != next.file || places[index].line != next.line))
            text += line_directive(next = places[index]);
        text += fmt::format("{}\n", lines[index].substr(index == 0 ? byte_order_mark_size(lines[0]) : 0));
    }
    return {text};
}

std::vector<std::string> capture_source(const runtime::Program& program, const abi::BuildRequest& source,
                                        std::string_view kernel, const std::filesystem::path& folder,
                                        UniqueNames& file_names) {
    const auto [text, original] = place_source(program, source);
    const std::string name =
        file_names.take(language_of(original) == source.language ? original.stem().string() : std::string(kernel),
                        source.language == abi::Language::Metal ? ".metal" : ".cl");
    write_user_file(folder / name, {text});
    std::vector<std::string> keys{"source = " + toml_string(name)};
    if (!trimmed(source.options).empty())
        keys.push_back("options = " + toml_string(source.options));

    std::map<std::string, std::string> copies;
    const auto home = std::filesystem::path(source.name).parent_path().lexically_normal();
    for (const auto& [spelling, header] : source.headers) {
        const std::filesystem::path path = spelling;
        const std::string copy = copies[spelling] = file_names.take(path.stem().string(), path.extension().string());
        write_user_file(folder / copy, {header});
        // The source has left its folder, from which its quoted includes start.
        if (const auto near = path.lexically_relative(home); !home.empty() && !near.empty())
            copies.try_emplace(near, copy);
    }
    std::vector<std::string> entries;
    entries.reserve(copies.size());
    for (const auto& [spelling, copy] : copies)
        entries.push_back(fmt::format("{} = {}", toml_string(spelling), toml_string(copy)));
    if (!entries.empty())
        keys.push_back(fmt::format("headers = {{ {} }}", fmt::join(entries, ", ")));
    return keys;
}

} // namespace

std::string capture_sources(const runtime::Program& program, std::string_view kernel,
                            const std::filesystem::path& folder, UniqueNames& file_names) {
    std::string text;
    std::string linked;
    for (const abi::BuildRequest& source : program.sources()) {
        const auto keys = capture_source(program, source, kernel, folder, file_names);
        if (text.empty())
            text = fmt::format("{}\n", fmt::join(keys, "\n"));
        else
            linked += fmt::format("    {{ {} }},\n", fmt::join(keys, ", "));
    }
    return linked.empty() ? text : fmt::format("{}link = [\n{}]\n", text, linked);
}

} // namespace gridsan::launch
