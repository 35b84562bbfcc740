#include "findings/wording.h"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <span>

namespace gridsan::findings {
namespace {

struct Magnitude {
    double size;
    const char* name;
};

/// In the largest of the ascending units that leaves a number of at least 1.
std::string in_fitting_unit(double value, std::span<const Magnitude> units) {
    while (units.size() > 1 && value >= units[1].size * 0.9995)
        units = units.subspan(1);
    const double scaled = value / units.front().size;
    return scaled < 9.95 || scaled >= 1e6 ? fmt::format("{:.2g} {}", scaled, units.front().name)
                                          : fmt::format("{:.0f} {}", scaled, units.front().name);
}

} // namespace

std::string thousands(std::uint64_t number) {
    return fmt::format("{}", fmt::group_digits(number));
}

std::string counted(std::uint64_t number, std::string_view noun) {
    const bool takes_es = noun.ends_with("ch") || noun.ends_with('s') || noun.ends_with('x');
    const std::string_view plural = takes_es ? "es" : "s";
    return fmt::format("{} {}{}", thousands(number), noun, number == 1 ? "" : plural);
}

std::string byte_size(std::uint64_t bytes) {
    constexpr std::array units{"MiB", "GiB", "TiB", "PiB", "EiB"};
    double scaled = static_cast<double>(bytes) / (1 << 20);
    if (scaled < 1)
        return counted(bytes, "byte");
    std::size_t unit = 0;
    for (; scaled >= 1024; scaled /= 1024)
        ++unit;
    return fmt::format("{} ({:.4g} {})", counted(bytes, "byte"), scaled, units[unit]);
}

std::string roughly(double number) {
    constexpr Magnitude units[] = {{1e6, "million"}, {1e9, "billion"}, {1e12, "trillion"}};
    return number < units[0].size ? thousands(std::llround(number)) : in_fitting_unit(number, units);
}

std::string duration(double seconds) {
    constexpr Magnitude units[] = {{1e-6, "us"}, {1e-3, "ms"}, {1, "s"}, {60, "min"}, {3600, "h"}, {86400, "days"}};
    const std::string text = in_fitting_unit(seconds, units);
    return text == "1 days" ? "1 day" : text;
}

std::string listed(std::span<const std::string> items, std::string_view conjunction) {
    if (items.size() < 2)
        return items.empty() ? "" : items.front();
    return fmt::format("{} {} {}", fmt::join(items.first(items.size() - 1), ", "), conjunction, items.back());
}

std::string position(std::span<const std::uint64_t> coordinates) {
    if (coordinates.size() == 1)
        return std::to_string(coordinates.front());
    return fmt::format("({})", fmt::join(coordinates, ", "));
}

std::string dimensions(std::span<const std::uint64_t> sizes) {
    return fmt::format("{}", fmt::join(sizes, " x "));
}

const Terms& terms(abi::Language language) {
    static constexpr Terms opencl{"work-item", "work-group", "sub-group", "local", "global", "barrier", "image"};
    static constexpr Terms metal{"thread", "threadgroup",         "SIMD-group", "threadgroup",
                                 "device", "threadgroup_barrier", "texture"};
    return language == abi::Language::Metal ? metal : opencl;
}

} // namespace gridsan::findings
