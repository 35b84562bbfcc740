#pragma once

#include "abi/program_info.h"
#include "launch/file/node.h"

#include <filesystem>
#include <map>
#include <optional>

namespace gridsan::launch {

struct SourceSpec {
    std::string file;
    std::string options;
    std::map<std::string, std::string> headers; ///< The file that stands in for each path.

    auto operator<=>(const SourceSpec&) const = default;
};

struct ProgramSpec {
    Place place;
    abi::Language language{};
    std::vector<SourceSpec> sources; ///< Several are compiled apart and linked.
};

/// `keys`, and those that `read_program` takes.
std::vector<std::string> with_program_keys(std::vector<std::string> keys);

/// From the file's root, or from a launch that has a source of its own.
ProgramSpec read_program(const Node& table);

/// By the file's extension.
std::optional<abi::Language> language_of(const std::filesystem::path& source);

} // namespace gridsan::launch
