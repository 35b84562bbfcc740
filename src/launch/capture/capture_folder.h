#pragma once

#include <filesystem>
#include <set>
#include <string>

namespace gridsan::launch {

/// Hands out names that are safe for a file on any system, and differ even if case is ignored.
class UniqueNames {
public:
    std::string take(std::string_view wanted, std::string_view extension = "");

private:
    std::set<std::string> taken_;
};

/// Creates a folder in `parent` that did not exist, so that no earlier capture is lost. Throws Error.
std::filesystem::path create_capture_folder(const std::filesystem::path& parent, std::string_view wanted);

} // namespace gridsan::launch
