#include "launch/capture/capture_folder.h"

#include "support/user_files.h"

#include <fmt/core.h>

#include <algorithm>

namespace gridsan::launch {

std::string UniqueNames::take(std::string_view wanted, std::string_view extension) {
    constexpr std::size_t longest = 100;
    const auto make_safe = [](std::string& text) {
        std::ranges::replace_if(
            text, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '-' && letter != '.'; },
            '_');
    };
    std::string stem(wanted.empty() || wanted.starts_with('.') ? "unnamed" : wanted.substr(0, longest));
    std::string ending(extension.substr(0, longest));
    make_safe(stem);
    make_safe(ending);
    for (unsigned attempt = 1;; ++attempt) {
        const std::string name = attempt == 1 ? stem + ending : fmt::format("{}_{}{}", stem, attempt, ending);
        std::string folded = name;
        std::ranges::transform(name, folded.begin(), [](unsigned char letter) { return std::tolower(letter); });
        if (taken_.insert(folded).second)
            return name;
    }
}

std::filesystem::path create_capture_folder(const std::filesystem::path& parent, std::string_view wanted) {
    UniqueNames names;
    for (;;)
        if (const auto folder = parent / names.take(wanted); create_user_folder(folder))
            return folder;
}

} // namespace gridsan::launch
