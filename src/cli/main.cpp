#include "cli/commands.h"
#include "cli/manual.h"
#include "cli/output.h"
#include "findings/journal.h"
#include "findings/reporter.h"
#include "findings/suppressions.h"
#include "runtime/cost/device_profile.h"
#include "support/error.h"
#include "support/options.h"
#include "support/plain_text.h"
#include "support/user_files.h"

#include <CLI/CLI.hpp>

#include <algorithm>

namespace gridsan::cli {
namespace {

constexpr int failure_status = 2;

constexpr const char* overview =
    R"(Finds the faults in OpenCL and Metal compute kernels, and names their line, cause and fix.

To check an OpenCL program and its child processes: gridsan [OPTIONS] -- PROGRAM [ARGS]
)";

constexpr const char* examples = R"(
Examples:
  gridsan -- ./app --size 64                Check an unchanged program
  gridsan --report found.json -- pytest     Check a test suite, and keep the findings
  gridsan inspect blur.metal --starter blur > blur.toml
  gridsan run blur.toml                     Check kernels with no host program
  gridsan --capture saved -- ./app          Save each faulty launch as a launch file
  gridsan run --break blur.toml             Stop in gdb at the faulty work-item
  gridsan estimate blur.toml                Predict their time on a GPU
  gridsan guard -- ./app --size 8192        Run on the real GPU, under its watchdog
  gridsan report a.json b.json              Merge reports

Each of the options above is also an environment variable: --max-steps is GRIDSAN_MAX_STEPS.
Exit status: 0 no errors, 1 errors found, 2 gridsan could not do its job. A program's own non-zero status wins.)";

void add_table_options(CLI::App& app) {
    for (const Option& option : options()) {
        const std::string flag = "--" + std::string(option.name);
        const std::string help(option.help);
        if (option.value_name.empty())
            app.add_flag_callback(flag, [&option] { set_option(option, "1"); }, help);
        else
            app.add_option_function<std::string>(
                   flag, [&option](const std::string& value) { set_option(option, value); }, help)
                ->type_name(std::string(option.value_name));
    }
}

CLI::App& add_run_command(CLI::App& app, RunRequest& request) {
    CLI::App& command = *app.add_subcommand("run", "Check the launches of a launch file, OpenCL C or Metal");
    command.add_option("FILE", request.launch_file, "The launch file, in TOML")->type_name("")->required();
    command.add_option("--save", request.save_folder, "Write the resulting buffers there, as NAME.npy")
        ->type_name("DIR");
    add_table_options(command);
    command.footer("\nExample:\n  gridsan run --save results --report found.json blur.toml");
    return command;
}

CLI::App& add_estimate_command(CLI::App& app, std::string& launch_file) {
    CLI::App& command =
        *app.add_subcommand("estimate", "Say how long each launch of a launch file takes on a GPU, and where");
    command.add_option("FILE", launch_file, "The launch file, in TOML")->type_name("")->required();
    add_table_options(command);
    command.footer("\nExample:\n  gridsan estimate --device apple blur.toml");
    return command;
}

CLI::App& add_inspect_command(CLI::App& app, InspectRequest& request) {
    CLI::App& command = *app.add_subcommand("inspect", "List a source's kernels, parameters and struct layouts");
    command.add_option("SOURCE", request.source, "A .cl or .metal file")->type_name("")->required();
    command.add_option("-I", request.include_folders, "Look for headers there")
        ->type_name("DIR")
        ->allow_extra_args(false);
    command.add_option("-D", request.macros, "Define a macro")->type_name("NAME[=VALUE]")->allow_extra_args(false);
    command.add_option("--options", request.options, "Other build options")->type_name("TEXT");
    command.add_option("--starter", request.starter_kernel, "Print a launch file to fill in")->type_name("KERNEL");
    command.fallthrough()->footer("\nExample:\n  gridsan inspect -DTILE=16 blur.cl --starter blur > blur.toml");
    return command;
}

CLI::App& add_report_command(CLI::App& app, ReportRequest& request) {
    CLI::App& command = *app.add_subcommand("report", "Merge JSON reports, and print or convert the result");
    command.add_option("REPORT", request.reports, "Files written by --report")->type_name("")->required();
    command.add_option("--format", request.format, "The default is text")
        ->type_name("")
        ->check(CLI::IsMember({"text", "json", "sarif", "html"}));
    command.add_option("-o,--output", request.output, "Write there, not to standard output")->type_name("FILE");
    command.fallthrough()->footer("\nThe suppressions and filters of gridsan --help apply here too.\n\n"
                                  "Example:\n  gridsan report shard-*.json --format sarif -o all.sarif");
    return command;
}

CLI::App& add_guard_command(CLI::App& app) {
    CLI::App& command =
        *app.add_subcommand("guard", "Run a program on the real GPU, with long launches cut into slices");
    add_table_options(command);
    command.footer("\nThe program goes after `--`.\n\nExample:\n  gridsan guard --slice-ms 50 -- ./app --size 8192");
    return command;
}

CLI::App& add_doctor_command(CLI::App& app, bool& only_devices) {
    CLI::App& command =
        *app.add_subcommand("doctor", "Check the installation, and list the OpenCL drivers and devices");
    command.add_flag("--devices", only_devices, "Only list the devices that the OpenCL loader offers");
    command.fallthrough()->footer("");
    return command;
}

CLI::App& add_generate_command(CLI::App& app, std::string& what) {
    CLI::App& command = *app.add_subcommand("generate", "Print the man page or the bash completion");
    command.add_option("WHAT", what, "man or bash")->type_name("")->required()->check(CLI::IsMember({"man", "bash"}));
    command.footer("\nExample:\n  source <(gridsan generate bash)");
    return command;
}

OptionHelp option_help(const CLI::Option& option) {
    OptionHelp help{.value_name = option.get_positional() ? option.get_name() : "", .help = option.get_description()};
    for (const std::string& name : option.get_snames())
        help.flags.push_back("-" + name);
    for (const std::string& name : option.get_lnames())
        help.flags.push_back("--" + name);
    if (!option.get_positional() && option.get_items_expected_max() > 0)
        help.value_name = option.get_type_name();
    // CLI11 shows a set of values as ":{a,b}".
    if (help.value_name.starts_with(":{")) {
        help.value_name.erase(0, 1);
        for (const auto choice : split(std::string_view(help.value_name).substr(1, help.value_name.size() - 2), ','))
            help.choices.emplace_back(choice);
    }
    return help;
}

CommandHelp command_help(const CLI::App& app) {
    CommandHelp help{app.get_name(), app.get_description(), app.get_footer()};
    for (const CLI::Option* option : app.get_options())
        help.options.push_back(option_help(*option));
    for (const CLI::App* command : app.get_subcommands({}))
        help.commands.push_back(command_help(*command));
    return help;
}

void check_capture_options(bool is_guard) {
    if (!settings().capture_launches.empty() && settings().capture.empty())
        throw Error("--capture-launches needs --capture DIR");
    if (is_guard && settings().breaks)
        throw Error("--break cannot stop a real GPU; save the launch with `guard --capture DIR`, and give it to "
                    "`gridsan run --break`");
    if (!settings().capture.empty())
        create_user_folder(settings().capture);
}

int run_command_line(int argc, char** argv) {
    CLI::App app(overview, "gridsan");
    app.set_version_flag("--version", "gridsan " GRIDSAN_VERSION);
    app.require_subcommand(0, 1);
    add_table_options(app);
    RunRequest run_request;
    std::string estimated_file;
    InspectRequest inspect_request;
    ReportRequest report_request;
    const CLI::App& run = add_run_command(app, run_request);
    const CLI::App& estimate = add_estimate_command(app, estimated_file);
    const CLI::App& inspect = add_inspect_command(app, inspect_request);
    const CLI::App& report = add_report_command(app, report_request);
    const CLI::App& guard = add_guard_command(app);
    bool only_devices = false;
    const CLI::App& doctor = add_doctor_command(app, only_devices);
    std::string generated;
    const CLI::App& generate = add_generate_command(app, generated);
    app.footer(examples);

    char** const end = argv + argc;
    char** const separator = std::find(argv, end, std::string_view("--"));
    const std::vector<std::string> program(std::min(separator + 1, end), end);
    try {
        app.parse(static_cast<int>(separator - argv), argv);
    } catch (const CLI::Success& help_or_version) {
        return app.exit(help_or_version);
    } catch (const CLI::ParseError& error) {
        const bool has_command = !app.get_subcommands().empty();
        throw Error(error.what() + std::string(has_command ? "" : "\nA program to check goes after `--`.") +
                    "\nSee gridsan --help.");
    }

    findings::load_suppressions(); // refuses a bad file or filter before anything runs
    check_capture_options(guard.parsed());
    if (guard.parsed() && program.empty())
        throw Error("guard needs `-- PROGRAM`\nSee gridsan guard --help.");
    if (guard.parsed())
        return guard_program(program);
    if (app.get_subcommands().empty() == program.empty())
        throw Error("give either a command or `-- PROGRAM`\nSee gridsan --help.");
    if (!settings().device.empty())
        runtime::chosen_profile(); // refuses a bad one before anything runs
    if (run.parsed())
        return run_launch_file(run_request);
    if (estimate.parsed())
        return estimate_launch_file(estimated_file);
    if (inspect.parsed())
        return inspect_source(inspect_request);
    if (report.parsed())
        return merge_reports(report_request);
    if (doctor.parsed())
        return only_devices ? list_devices() : examine_installation();
    if (generate.parsed()) {
        const CommandHelp help = command_help(app);
        print_result(generated == "man" ? man_page(help, GRIDSAN_VERSION) : bash_completion(help));
        return 0;
    }
    return check_program(program);
}

} // namespace
} // namespace gridsan::cli

int main(int argc, char** argv) {
    using namespace gridsan;
    unsetenv(findings::journal_variable); // under another gridsan, this one still owns its findings
    try {
        settings(); // refuses a bad environment variable at once
        return cli::run_command_line(argc, argv);
    } catch (const std::exception& error) {
        findings::report_failure(error.what());
        return cli::failure_status;
    }
}
