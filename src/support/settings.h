#pragma once

#include <cstdint>
#include <string>

namespace gridsan {

/// The options that reach a checked process. Each is also an environment variable, GRIDSAN_ and its name in capitals,
/// which is how `gridsan --` passes it on. A new field needs a row in options.cpp.
struct Settings {
    std::string report;         ///< Where the command writes its JSON report. Empty: nowhere.
    std::string color = "auto"; ///< "auto", "always" or "never".
    unsigned threads = 0;       ///< 0: one for each core.
    std::string tier = "auto";  ///< "auto"; "exact" never uses the vector tier; "vector" tries it for every launch.
    std::string device;         ///< A device profile's name or absolute path. Empty: the default, which only warns.
    std::uint64_t max_steps = 1ULL << 30; ///< Loop iterations that one work-item may take.
    std::uint64_t compile_seconds = 120;  ///< Processor time that the compiler may take for one request.
    std::uint64_t compile_memory = 4096;  ///< In MiB.
    std::string cache_dir;                ///< Empty: the user's cache folder.
    std::string source_dir;               ///< Folders, separated by colons, that hold the files behind kernel strings.
    std::string suppressions;             ///< Files, separated by colons.
    bool no_suppressions = false;         ///< Disregard those files, and suppressing comments.
    std::string kernels;                  ///< Patterns, separated by commas. Empty: all.
    std::string skip_kernels;
    std::string checks; ///< Kinds of finding, separated by commas. Empty: all.
    std::string skip_checks;
    std::string capture;          ///< The folder that faulty launches are saved in. Empty: none are.
    std::string capture_launches; ///< Numbers and kernel patterns, separated by commas: launches to save in any case.
    bool breaks = false;          ///< Stop in a debugger at each new finding.
    bool leaks = false;           ///< Report OpenCL objects that are alive at exit.
    std::uint64_t slice_ms = 100; ///< Under the guard: how long a slice of a launch should take.
    bool check = false;           ///< Under the guard: run kernels with checks, on an NVIDIA GPU.
};

/// Read from the environment on first use, which throws Error for a bad value. The command line and tests may change
/// them between launches.
Settings& settings();

} // namespace gridsan
