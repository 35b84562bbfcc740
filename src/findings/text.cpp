#include "findings/text.h"

#include "findings/excerpt.h"
#include "findings/wording.h"
#include "support/terminal.h"

#include <fmt/core.h>

#include <algorithm>

namespace gridsan::findings {
namespace {

/// The values are the terminal's codes.
enum class Ink { Bold = 39, Red = 31, Green = 32, Yellow = 33, Blue = 34 };

std::string paint(std::string_view text, Ink ink, bool color) {
    return color ? fmt::format("\x1b[1;{}m{}\x1b[0m", static_cast<int>(ink), text) : std::string(text);
}

Ink ink_of(Severity severity) {
    return severity == Severity::Error ? Ink::Red : Ink::Yellow;
}

std::string finding_tag(const Finding& finding, bool color) {
    return paint(fmt::format("{}[{}]", name(finding.severity), name(finding.kind)), ink_of(finding.severity), color);
}

class FindingWriter {
public:
    FindingWriter(const Finding& finding, bool color) : finding_(finding), color_(color) {
        std::uint32_t last_line = finding.location.line;
        for (const Related& related : finding.related)
            last_line = std::max(last_line, related.location.line);
        margin_.assign(std::max<std::size_t>(std::to_string(last_line).size(), 2), ' ');
    }

    std::string write() && {
        text_ = fmt::format("{}: {}\n", finding_tag(finding_, color_),
                            paint(printable(finding_.message).text, Ink::Bold, color_));
        write_place("-->", finding_.location, finding_.label, '^', ink_of(finding_.severity));
        for (const Related& related : finding_.related)
            write_place(":::", related.location, related.note, '-', Ink::Blue);
        for (const Note& note : details_of(finding_))
            write_note(note.topic, note.text);
        return std::move(text_) + '\n';
    }

private:
    [[nodiscard]] std::string frame(std::string_view text) const { return paint(text, Ink::Blue, color_); }

    void write_place(std::string_view arrow, const SourceLocation& location, std::string_view label, char mark,
                     Ink ink) {
        if (location.file.empty()) {
            write_note("note", label);
            return;
        }
        const std::string shown_label = label.empty() ? "" : ' ' + printable(label).text;
        text_ += fmt::format("{}{} {}", margin_, frame(arrow), printable(place_text(location)).text);
        if (location.text.empty()) {
            text_ += label.empty() ? "\n" : ':' + shown_label + '\n';
            return;
        }
        const Excerpt excerpt = excerpt_of(location);
        const std::string bar = frame(margin_ + " |");
        const std::string number = frame(fmt::format("{:>{}} |", location.line, margin_.size()));
        text_ += fmt::format("\n{}\n{} {}\n{} {}{}\n", bar, number, excerpt.text, bar, std::string(excerpt.indent, ' '),
                             paint(std::string(excerpt.width, mark) + shown_label, ink, color_));
    }

    void write_note(std::string_view topic, std::string_view body) {
        if (body.empty())
            return;
        const PrintableText heading = printable(topic);
        const std::string indent(margin_.size() + heading.width + std::string_view(" = : ").size(), ' ');
        text_ += fmt::format("{} {} {}: {}\n", margin_, frame("="), paint(heading.text, Ink::Bold, color_),
                             printable_lines(body, indent));
    }

    const Finding& finding_;
    bool color_;
    std::string margin_; ///< As wide as the line numbers.
    std::string text_;
};

std::string message_text(std::string_view heading, Ink ink, std::string_view message, bool color) {
    message = message.substr(0, message.find_last_not_of('\n') + 1);
    return fmt::format("gridsan: {}: {}\n", paint(heading, ink, color), printable_lines(message));
}

} // namespace

std::string place_text(const SourceLocation& location) {
    if (location.line == 0)
        return location.file;
    if (location.column == 0)
        return fmt::format("{}:{}", location.file, location.line);
    return fmt::format("{}:{}:{}", location.file, location.line, location.column);
}

std::vector<Note> details_of(const Finding& finding) {
    const std::string times = finding.count > 1 ? counted(finding.count, "time") + " in all" : "";
    std::vector<Note> details{finding.first.empty()
                                  ? Note{"count", times}
                                  : Note{"first", times.empty() ? finding.first : finding.first + "; " + times}};
    details.insert(details.end(), finding.notes.begin(), finding.notes.end());
    if (finding.cause)
        details.insert(details.end(), {{"cause", finding.cause->text}, {"fix", finding.cause->fix}});
    std::erase_if(details, [](const Note& note) { return note.text.empty(); });
    return details;
}

std::string finding_text(const Finding& finding, bool color) {
    return FindingWriter(finding, color).write();
}

std::string entries_text(const Report& report, bool color) {
    std::string text;
    for (const Finding& finding : report.findings())
        if (!finding.is_suppressed())
            text += finding_text(finding, color);
    for (const std::string& message : report.remarks())
        text += message_text("note", Ink::Blue, message, color);
    for (const std::string& message : report.failures())
        text += message_text("error", Ink::Red, message, color);
    return text;
}

std::string totals_text(const Report& report, bool color) {
    std::vector<std::string> totals;
    for (const Severity severity : {Severity::Error, Severity::Warning})
        if (const std::size_t count = report.count(severity))
            totals.push_back(paint(counted(count, name(severity)), ink_of(severity), color));
    const bool is_complete = report.failures().empty();
    if (totals.empty())
        totals.push_back(paint("no findings", is_complete ? Ink::Green : Ink::Bold, color));

    std::string text = fmt::format("{} in {}", listed(totals), counted(report.launches, "launch"));
    if (report.slices != 0)
        text += fmt::format(" ({})", counted(report.slices, "slice"));
    if (!report.device.empty())
        text += " on the " + printable(report.device).text;
    if (!is_complete)
        text += ", but not everything was checked";
    if (const std::size_t count = report.count_suppressed())
        text += fmt::format("; {} suppressed", counted(count, "finding"));
    return text;
}

std::string unused_text(const Suppression& suppression) {
    return fmt::format("unused suppression at {}: {}", place_text(suppression.location),
                       excerpt_of(suppression.location).text);
}

std::string summary_text(const Report& report, bool color) {
    std::string text = fmt::format("gridsan: {}\n", totals_text(report, color));
    for (const Finding& finding : report.findings()) {
        if (finding.is_suppressed())
            continue;
        const std::string place = finding.location.file.empty() ? finding.message : place_text(finding.location);
        text += fmt::format("  {} {}, {}\n", finding_tag(finding, color), printable(place).text,
                            counted(finding.count, "time"));
    }
    for (const Suppression& suppression : report.suppressions())
        if (!suppression.is_used)
            text += fmt::format("  {}\n", printable(unused_text(suppression)).text);
    return text;
}

} // namespace gridsan::findings
