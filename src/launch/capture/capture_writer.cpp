#include "launch/capture/capture_writer.h"

#include "abi/kernel_code.h"
#include "findings/reporter.h"
#include "launch/arguments.h"
#include "launch/capture/captured_memory.h"
#include "launch/capture/captured_sources.h"
#include "launch/file/samplers.h"
#include "launch/file/toml.h"
#include "launch/file/value_text.h"
#include "launch/file/values.h"
#include "runtime/replay/capture.h"
#include "support/error.h"
#include "support/settings.h"
#include "support/temporary_folder.h"
#include "support/terminal.h"
#include "support/user_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <deque>

namespace gridsan::launch {
namespace {

using runtime::Recording;

constexpr std::string_view launch_file_name = "launch.toml";

std::string readable_text(const abi::Parameter& parameter, const runtime::ValueArgument& bytes) {
    if (parameter.kind != abi::ParameterKind::Sampler)
        return value_text(parameter.type, bytes);
    std::uint32_t flags = 0;
    std::memcpy(&flags, bytes.data(), sizeof flags);
    return sampler_text(abi::SamplerModes::from_flags(flags));
}

bool holds_union(const abi::Type& type) {
    return type.is_union || std::ranges::any_of(type.members, holds_union, &abi::Type::Member::type);
}

bool gives_back(const std::string& text, const abi::Parameter& parameter, const runtime::ValueArgument& bytes) try {
    const runtime::ValueArgument read = bind_value(parse_toml("value = " + text, "").require("value"), parameter);
    const std::vector<bool> padding = abi::padding_bytes(parameter.type);
    const bool has_union = holds_union(parameter.type);
    for (std::size_t byte = 0; byte < bytes.size(); ++byte)
        if (read.at(byte) != bytes[byte] && (has_union || byte >= padding.size() || !padding[byte]))
            return false;
    return true;
} catch (const Error&) {
    return false;
}

/// In numbers where they give the very same bits.
std::string exact_text(const abi::Parameter& parameter, const runtime::ValueArgument& bytes) {
    const std::string text = readable_text(parameter, bytes);
    return gives_back(text, parameter, bytes) ? text : raw_bytes_text(bytes);
}

std::string constants_text(const abi::BuildRequest& source) {
    std::string text = source.function_constants.empty() ? "" : "\n[launch.constants]\n";
    for (const auto& [name, literal] : source.function_constants)
        text += fmt::format("{} = {}\n", toml_key(name),
                            literal.find(',') == std::string::npos ? literal : '[' + literal + ']');
    return text;
}

/// Those that change what a launch is found guilty of.
std::string options_to_repeat() {
    std::string options = settings().device.empty() ? "" : " --device " + settings().device;
    if (settings().max_steps != Settings().max_steps)
        options += fmt::format(" --max-steps {}", settings().max_steps);
    return printable(options).text;
}

/// Writes a recording and its forerunners as one launch file.
class CaptureFile {
public:
    CaptureFile(const Recording& last, std::filesystem::path folder) : last_(last), folder_(std::move(folder)) {
        file_names_.take(launch_file_name);
        gather(last);
    }

    std::string write() {
        const std::string sources = sources_of(last_);
        std::string launches;
        for (const auto& [number, recording] : recordings_)
            launches += launch_text(*recording);
        for (const auto& [copy, runs] : last_.read_back)
            for (CapturedMemory& memory : memories_)
                if (memory.view.memory.get() == first_copy(last_, copy))
                    memory.read_back = runs;
        std::string tables;
        for (const CapturedMemory& memory : memories_)
            tables += '\n' + capture_memory(memory, folder_);
        return fmt::format("# Captured by gridsan. To check it again: gridsan run{} {}\n{}{}{}{}", options_to_repeat(),
                           launch_file_name, caveats_, sources, tables, launches);
    }

private:
    void gather(const Recording& recording) {
        if (!recordings_.try_emplace(recording.number, &recording).second)
            return;
        for (const auto& [copy, forerunner] : recording.forerunners)
            gather(*forerunner.recording);
    }

    /// The copy of the same allocation that the earliest launch of the file has.
    static const runtime::Memory* first_copy(const Recording& recording, const runtime::Memory* copy) {
        const auto earlier = recording.forerunners.find(copy);
        return earlier == recording.forerunners.end() ? copy
                                                      : first_copy(*earlier->second.recording, earlier->second.memory);
    }

    void warn(const Recording& recording, std::string_view caveat) {
        const std::string text = fmt::format("a replay of kernel `{}` may differ: {}", recording.kernel().name, caveat);
        caveats_ += fmt::format("# Note: {}\n", printable(text).text);
        findings::remark(text);
    }

    const std::string& sources_of(const Recording& recording) {
        std::string& keys = source_keys_[recording.launch.program.get()];
        if (keys.empty())
            keys = capture_sources(*recording.launch.program, recording.kernel().name, folder_, file_names_);
        return keys;
    }

    const CapturedMemory& memory_for(const Recording& recording, CapturedMemory wanted) {
        const runtime::MemoryArgument& view = wanted.view;
        const runtime::Memory* first = first_copy(recording, view.memory.get());
        bool is_aliased = false;
        for (const CapturedMemory& known : memories_) {
            if (known.view.memory.get() != first)
                continue;
            if (known.view.image == view.image &&
                (!view.image || (known.view.begin == view.begin && known.view.access == view.access)))
                return known;
            is_aliased = true;
        }
        if (is_aliased)
            warn(recording, fmt::format("`{}` no longer shares its memory, since an image does", wanted.name));
        const std::string& own_name = view.memory->description().name;
        std::string name = own_name.empty() ? wanted.name : own_name;
        std::ranges::replace(name, '.', '_');
        wanted.name = memory_names_.take(name);
        return memories_.emplace_back(std::move(wanted));
    }

    std::string memory_text(const Recording& recording, const abi::Parameter& parameter,
                            const runtime::MemoryArgument& argument) {
        if (!argument.memory)
            return argument.was_freed ? "{ freed = true }" : "{ null = true }";
        const CapturedMemory& memory =
            memory_for(recording, {parameter.name, argument, parameter.type.scalar, parameter.shape});
        std::string keys;
        if (argument.size != argument.memory->size())
            keys = fmt::format(", offset = {}, size = {}", argument.begin, argument.size);
        else if (argument.pointer_offset != 0)
            keys = fmt::format(", offset = {}", argument.pointer_offset);
        if (argument.access != memory.view.access)
            keys += fmt::format(", access = \"{}\"", access_name(argument.access));
        return keys.empty() || argument.image ? toml_string(memory.name)
                                              : fmt::format("{{ buffer = {}{} }}", toml_string(memory.name), keys);
    }

    std::string argument_text(const Recording& recording, std::size_t index) {
        const abi::Parameter& parameter = recording.kernel().parameters[index];
        const runtime::Argument& argument = recording.launch.arguments[index];
        if (const auto* local = std::get_if<runtime::LocalArgument>(&argument))
            return fmt::format("{{ local = {} }}", local->size);
        if (const auto* memory = std::get_if<runtime::MemoryArgument>(&argument))
            return memory_text(recording, parameter, *memory);
        return exact_text(parameter, std::get<runtime::ValueArgument>(argument));
    }

    std::string launch_text(const Recording& recording) {
        const runtime::Launch& launch = recording.launch;
        const abi::Kernel& kernel = recording.kernel();
        if (recording.follows_stored_pointers)
            warn(recording, "its memory holds pointers, which a launch file cannot give");
        const auto sizes = [&](const runtime::Extent& extent) {
            return fmt::format("[{}]", fmt::join(std::span(extent).first(launch.grid.dimensions), ", "));
        };
        std::string text =
            fmt::format("\n[[launch]] # the program's launch {}\n{}kernel = {}\nglobal = {}\nlocal = {}\n",
                        recording.number, launch.program == last_.launch.program ? "" : sources_of(recording),
                        toml_string(kernel.name), sizes(launch.grid.global), sizes(launch.grid.local));
        if (launch.grid.offset != runtime::Extent{})
            text += fmt::format("offset = {}\n", sizes(launch.grid.offset));
        text += constants_text(launch.program->sources().front());
        text += launch.variables.empty() ? "" : "\n[launch.variables]\n";
        for (const auto& [symbol, memory] : launch.variables)
            text += fmt::format("{} = {}\n", toml_key(symbol),
                                toml_string(memory_for(recording, {symbol, {.memory = memory}}).name));
        text += "\n[launch.args]\n";
        for (std::size_t index = 0; index < kernel.parameters.size(); ++index)
            text += fmt::format("{} = {}\n", toml_key(argument_key(kernel, index)), argument_text(recording, index));
        return text;
    }

    const Recording& last_;
    std::filesystem::path folder_;
    std::map<std::uint64_t, const Recording*> recordings_; ///< By number.
    std::map<const runtime::Program*, std::string> source_keys_;
    std::deque<CapturedMemory> memories_;
    UniqueNames file_names_;
    UniqueNames memory_names_;
    std::string caveats_;
};

/// Written aside and then renamed, so that a folder of this name is always whole.
std::filesystem::path write_capture(Recording& recording) {
    create_user_folder(settings().capture);
    const TemporaryFolder aside(settings().capture, ".unfinished-");
    const auto draft = aside.path() / "capture";
    create_user_folder(draft);
    write_user_file(draft / launch_file_name, {CaptureFile(recording, draft).write()});
    if (std::error_code error; !recording.folder.empty() && exists(recording.folder, error)) {
        std::filesystem::rename(draft / launch_file_name, recording.folder / launch_file_name);
    } else {
        const auto folder =
            create_capture_folder(settings().capture, fmt::format("{}-{}", recording.kernel().name, recording.number));
        std::filesystem::rename(draft, folder);
        recording.folder = folder;
    }
    return recording.folder / launch_file_name;
}

} // namespace

void enable_capture() {
    runtime::set_capture_writer(write_capture);
}

} // namespace gridsan::launch
