#include "opencl/sources/recipe.h"

#include "runtime/code/compiler_client.h"
#include "support/digest.h"

#include <fmt/core.h>

#include <cctype>

namespace gridsan::opencl {
namespace {

/// Takes the next identifier or punctuation mark off `text`.
std::string_view take_token(std::string_view& text) {
    const auto is_word = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
    std::size_t size = 0;
    while (size < text.size() && is_word(text[size]))
        ++size;
    const auto token = text.substr(0, std::max<std::size_t>(size, 1));
    text.remove_prefix(token.size());
    return token;
}

/// A guess, since the name is needed before the source is compiled.
std::string_view first_kernel_name(std::string_view source) {
    bool has_seen_keyword = false;
    while (!source.empty()) {
        const auto token = take_token(source);
        has_seen_keyword |= token == "kernel" || token == "__kernel";
        if (!has_seen_keyword || token != "void")
            continue;
        if (const auto name = take_token(source); take_token(source) == "(" && !name.starts_with("__"))
            return name;
    }
    return "program";
}

} // namespace

std::vector<abi::BuildRequest> requests_of(const Recipe& recipe) {
    std::vector<abi::BuildRequest> requests;
    requests.reserve(recipe.parts.size());
    for (const Recipe::Part& part : recipe.parts)
        requests.push_back({.language = abi::Language::OpenCl,
                            .name = part.name,
                            .source = part.source,
                            .options = part.options,
                            .headers = part.headers,
                            .product = recipe.link_options ? abi::BuildProduct::Object : recipe.product});
    return requests;
}

abi::BuildResult build_from(const Recipe& recipe) {
    const auto requests = requests_of(recipe);
    return recipe.link_options ? runtime::build_and_link(requests, *recipe.link_options)
                               : runtime::build(requests.at(0));
}

std::string_view first_error_in(std::string_view log) {
    const std::size_t error = log.find("error");
    log.remove_prefix(error == std::string_view::npos ? 0 : log.rfind('\n', error) + 1);
    return log.substr(0, log.find('\n'));
}

std::string name_for_source(std::string_view source) {
    const auto text = without_trailer(source);
    return fmt::format("<{}-{:.6}>", first_kernel_name(text), digest({text}));
}

std::string_view without_trailer(std::string_view source) {
    const auto brace = source.rfind('}');
    return brace == std::string_view::npos ? source : source.substr(0, brace + 1);
}

} // namespace gridsan::opencl
