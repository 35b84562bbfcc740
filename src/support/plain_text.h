#pragma once

#include "support/byte_order_mark.h"

#include <fnmatch.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace gridsan {

/// The parts between separators, empty ones too. Nothing follows a separator at the very end.
inline std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
        end = std::min(text.find(separator, begin), text.size());
        parts.push_back(text.substr(begin, end - begin));
    }
    return parts;
}

inline std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

/// With * and ? as wildcards.
inline bool fits_pattern(const std::string& pattern, const std::string& text) {
    return fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
}

/// `patterns` are separated by commas.
inline bool fits_any_pattern(std::string_view patterns, const std::string& text) {
    return std::ranges::any_of(split(patterns, ','),
                               [&](auto pattern) { return fits_pattern(std::string(trimmed(pattern)), text); });
}

/// Without a byte-order mark and carriage returns.
inline std::string without_editor_marks(std::string text) {
    text.erase(0, byte_order_mark_size(text));
    std::erase(text, '\r');
    return text;
}

} // namespace gridsan
