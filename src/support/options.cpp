#include "support/options.h"

#include "support/error.h"
#include "support/plain_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <filesystem>
#include <limits>
#include <vector>

namespace gridsan {
namespace {

template <auto member, std::uint64_t least, std::uint64_t most = std::numeric_limits<std::uint64_t>::max()>
std::string store_number(Settings& settings, std::string_view value) {
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(value.begin(), value.end(), number);
    if (error != std::errc{} || end != value.end() || number < least || number > most)
        throw Error(fmt::format("a whole number from {} to {}", least, most));
    settings.*member = number;
    return std::string(value);
}

template <auto member, const auto& choices>
std::string store_choice(Settings& settings, std::string_view value) {
    if (std::find(choices.begin(), choices.end(), value) == choices.end())
        throw Error(fmt::format("one of {}", fmt::join(choices, ", ")));
    return settings.*member = value;
}

template <auto member>
std::string store_switch(Settings& settings, std::string_view value) {
    if (value != "0" && value != "1")
        throw Error("0 or 1");
    settings.*member = value == "1";
    return std::string(value);
}

template <auto member>
std::string store_text(Settings& settings, std::string_view value) {
    return settings.*member = value;
}

std::string absolute_option_path(std::string_view path) {
    if (path.empty())
        throw Error("a path");
    return std::filesystem::absolute(path);
}

template <auto member>
std::string store_path(Settings& settings, std::string_view value) {
    return settings.*member = absolute_option_path(value);
}

template <auto member>
std::string store_path_list(Settings& settings, std::string_view value) {
    std::vector<std::string> paths;
    for (const std::string_view path : split(value, ':'))
        if (!path.empty())
            paths.push_back(absolute_option_path(path));
    return settings.*member = fmt::format("{}", fmt::join(paths, ":"));
}

template <auto member>
std::string store_name_or_path(Settings& settings, std::string_view value) {
    const bool is_name = !value.empty() && value.find_first_of("./") == std::string_view::npos;
    return settings.*member = is_name ? std::string(value) : absolute_option_path(value);
}

constexpr std::array tier_choices{"auto", "exact", "vector"};
constexpr std::array color_choices{"auto", "always", "never"};

constexpr Option option_table[] = {
    {"report", "FILE", "Write the findings as JSON, also after a crash or an interrupt", store_path<&Settings::report>},
    {"suppressions", "FILE[:FILE]", "Suppress the findings that these files describe",
     store_path_list<&Settings::suppressions>},
    {"no-suppressions", "", "Disregard suppression files and gridsan-ignore comments",
     store_switch<&Settings::no_suppressions>},
    {"kernels", "NAME[,NAME]", "Report only on these kernels; * and ? are wildcards", store_text<&Settings::kernels>},
    {"skip-kernels", "NAME[,NAME]", "Report nothing on these kernels", store_text<&Settings::skip_kernels>},
    {"checks", "KIND[,KIND]", "Report only these kinds of finding, such as data-race", store_text<&Settings::checks>},
    {"skip-checks", "KIND[,KIND]", "Report none of these kinds of finding", store_text<&Settings::skip_checks>},
    {"capture", "DIR", "Save each faulty launch there, as a launch file with its source and data",
     store_path<&Settings::capture>},
    {"capture-launches", "WHICH[,WHICH]", "Also save these: a launch's number, or a kernel's name for its first launch",
     store_text<&Settings::capture_launches>},
    {"break", "", "Stop in gdb at the faulty work-item of each finding", store_switch<&Settings::breaks>},
    {"color", "WHEN", "auto (on a terminal, unless NO_COLOR is set), always or never",
     store_choice<&Settings::color, color_choices>},
    {"threads", "N", "Threads that run a launch; 0, the default, is one for each core",
     store_number<&Settings::threads, 0, 1024>},
    {"tier", "TIER", "auto, exact (one work-item at a time) or vector; the findings are the same",
     store_choice<&Settings::tier, tier_choices>},
    {"device", "NAME|FILE",
     "The GPU whose watchdog a launch must fit: integrated, apple, desktop, phone, h100 or a file",
     store_name_or_path<&Settings::device>},
    {"max-steps", "N", "Loop iterations after which a work-item is stopped", store_number<&Settings::max_steps, 1>},
    {"compile-seconds", "N", "Processor time after which the compiler gives up on a program or kernel",
     store_number<&Settings::compile_seconds, 1, 1'000'000>},
    {"compile-memory", "MIB", "Memory past which the compiler gives up",
     store_number<&Settings::compile_memory, 256, 1'000'000'000>},
    {"cache-dir", "DIR", "Where compiled kernels are kept", store_path<&Settings::cache_dir>},
    {"source-dir", "DIR[:DIR]", "Where to look for the files behind a program's kernel strings",
     store_path_list<&Settings::source_dir>},
    {"leaks", "", "Report OpenCL objects that are alive at exit", store_switch<&Settings::leaks>},
    {"slice-ms", "N", "For guard: how long a slice of a launch should take",
     store_number<&Settings::slice_ms, 1, 1'000'000>},
    {"check", "", "For guard: check bounds, barriers and loops on an NVIDIA GPU", store_switch<&Settings::check>},
};

std::string store_option(const Option& option, Settings& settings, std::string_view value, std::string_view given_as) {
    try {
        return option.store(settings, value);
    } catch (const Error& expected) {
        throw Error(fmt::format("{} takes {}, not `{}`", given_as, expected.what(), value));
    }
}

} // namespace

std::span<const Option> options() {
    return option_table;
}

std::string environment_name(const Option& option) {
    std::string name = "GRIDSAN_";
    for (const char letter : option.name)
        name += letter == '-' ? '_' : static_cast<char>(letter - 'a' + 'A');
    return name;
}

void set_option(const Option& option, std::string_view value) {
    const auto stored = store_option(option, settings(), value, fmt::format("--{}", option.name));
    setenv(environment_name(option).c_str(), stored.c_str(), 1);
}

Settings settings_from_environment() {
    Settings result;
    for (const Option& option : options()) {
        const auto name = environment_name(option);
        if (const char* value = std::getenv(name.c_str()); value && *value)
            store_option(option, result, value, name);
    }
    return result;
}

} // namespace gridsan
