#include "opencl/sources/source_files.h"

#include "support/error.h"
#include "support/host_process.h"
#include "support/path_display.h"
#include "support/plain_text.h"
#include "support/settings.h"
#include "support/user_files.h"

#include <algorithm>
#include <deque>
#include <mutex>
#include <set>

namespace gridsan::opencl {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t max_source_file_bytes = 8 << 20;
/// A shorter text could match by chance.
constexpr std::size_t min_match_bytes = 16;

struct SearchLimits {
    unsigned depth;
    std::size_t entries;
    bool takes_any_name;
};
constexpr SearchLimits named_folder_limits{32, 100000, true};
constexpr SearchLimits nearby_folder_limits{3, 5000, false};

bool has_kernel_extension(const fs::path& file) {
    constexpr std::array extensions = {".cl", ".clh", ".clc", ".clcpp", ".ocl", ".opencl", ".kernel", ".inc", ".h"};
    return std::ranges::find(extensions, file.extension().native()) != extensions.end();
}

/// Appends the files below a folder, nearest first.
void list_files(const fs::path& root, const SearchLimits& limits, std::vector<fs::path>& files) {
    std::deque<std::pair<fs::path, unsigned>> folders{{root, 0}};
    for (std::size_t seen = 0; !folders.empty(); folders.pop_front()) {
        const auto [folder, depth] = folders.front();
        std::error_code error;
        std::set<fs::directory_entry> entries;
        for (fs::directory_iterator entry(folder, error), end; entry != end && seen++ < limits.entries;
             entry.increment(error))
            entries.insert(*entry);
        for (const auto& entry : entries) {
            if (entry.path().filename().native().starts_with('.'))
                continue;
            if (!entry.is_directory(error) && (limits.takes_any_name || has_kernel_extension(entry)))
                files.push_back(entry);
            else if (entry.is_directory(error) && !entry.is_symlink(error) && depth < limits.depth)
                folders.emplace_back(entry, depth + 1);
        }
    }
}

/// The likeliest come first.
std::vector<fs::path> candidate_files(const HostTrace& created) {
    std::error_code error;
    std::vector<fs::path> files;
    for (const std::string_view folder : split(settings().source_dir, ':'))
        list_files(fs::absolute(folder, error), named_folder_limits, files);

    auto leads = paths_on_command_line();
    std::ranges::reverse(leads);
    if (const auto caller = created.call_site(); caller && caller->line > 0)
        leads.push_back(fs::absolute(caller->file, error));
    files.insert(files.end(), leads.begin(), leads.end());
    leads.push_back(fs::current_path(error));
    std::set<fs::path> searched;
    for (const auto& lead : leads)
        if (const auto folder = fs::is_directory(lead, error) ? lead : lead.parent_path();
            searched.insert(folder).second)
            list_files(folder, nearby_folder_limits, files);
    return files;
}

/// Empty for anything but a readable text file of a plausible size.
std::string text_of(const fs::path& file) {
    try {
        auto text = read_user_file(file, max_source_file_bytes);
        return text.find('\0') == std::string::npos ? without_editor_marks(std::move(text)) : std::string();
    } catch (const Error&) {
        return {};
    }
}

std::vector<std::size_t> line_starts(std::string_view text) {
    std::vector<std::size_t> starts;
    for (const std::string_view line : split(text, '\n'))
        starts.push_back(line.data() - text.data());
    return starts;
}

std::string_view line_from(std::string_view text, std::size_t start) {
    return text.substr(start, text.find('\n', start) - start);
}

/// A stretch of text that a string and a file share.
struct SharedText {
    fs::path file;
    std::string file_text;
    std::size_t in_string = 0;
    std::size_t in_file = 0;
    std::size_t size = 0;
    std::vector<std::size_t> file_lines;
};

std::optional<SharedText> shared_text(std::string_view source, const fs::path& file) {
    std::string text = text_of(file);
    const auto whole_file = trimmed(text);
    const auto whole_source = trimmed(without_trailer(source));
    SharedText shared{file};
    if (const auto at = source.find(whole_file); at != std::string_view::npos)
        shared = {file, {}, at, static_cast<std::size_t>(whole_file.data() - text.data()), whole_file.size()};
    else if (const auto at = text.find(whole_source); at != std::string_view::npos)
        shared = {file, {}, static_cast<std::size_t>(whole_source.data() - source.data()), at, whole_source.size()};
    if (shared.size < min_match_bytes)
        return std::nullopt;
    shared.file_lines = line_starts(text);
    shared.file_text = std::move(text);
    return shared;
}

class StringOrigins {
public:
    StringOrigins(std::string source, HostTrace created)
        : source_(without_editor_marks(std::move(source))), created_(std::move(created)) {}

    SourceLocation relocate(SourceLocation place) {
        std::call_once(searched_, [&] { search(); });
        if (place.line == 0 || place.line > lines_.size())
            return place;
        const std::size_t line_start = lines_[place.line - 1];
        const auto line = line_from(source_, line_start);
        // After a #line directive the number is the user's own, and no position in the string.
        if (!place.text.empty() && trimmed(line) != trimmed(place.text))
            return place;
        const std::size_t at = line_start + (place.column > 0 ? place.column - 1 : line.find_first_not_of(" \t"));
        const auto holder = std::ranges::find_if(
            shared_, [&](const SharedText& text) { return at >= text.in_string && at < text.in_string + text.size; });
        if (holder == shared_.end())
            return place;

        const std::size_t in_file = at - holder->in_string + holder->in_file;
        place.file = path_for_display(holder->file);
        place.line = std::ranges::upper_bound(holder->file_lines, in_file) - holder->file_lines.begin();
        const std::size_t file_line_start = holder->file_lines[place.line - 1];
        place.column = place.column > 0 ? in_file - file_line_start + 1 : 0;
        place.text = line_from(holder->file_text, file_line_start);
        return place;
    }

private:
    void search() {
        lines_ = line_starts(source_);
        for (const auto& file : candidate_files(created_))
            if (auto shared = shared_text(source_, file))
                shared_.insert(std::ranges::upper_bound(shared_, shared->size, std::greater{}, &SharedText::size),
                               std::move(*shared));
    }

    std::string source_;
    HostTrace created_;
    std::once_flag searched_;
    std::vector<std::size_t> lines_;
    std::vector<SharedText> shared_; ///< Longest first.
};

} // namespace

runtime::Program::Relocator relocator_for(const Recipe& recipe, const HostTrace& created) {
    auto origins = std::make_shared<std::map<std::string, StringOrigins>>();
    for (const auto& part : recipe.parts)
        origins->try_emplace(part.name, part.source, created);
    return [origins](SourceLocation place) {
        const auto found = origins->find(place.file);
        return found == origins->end() ? place : found->second.relocate(std::move(place));
    };
}

} // namespace gridsan::opencl
