#include "findings/reporter.h"

#include "findings/journal.h"
#include "findings/suppressions.h"
#include "findings/text.h"
#include "support/error.h"
#include "support/forks.h"
#include "support/terminal.h"

#include <mutex>

namespace gridsan::findings {
namespace {

struct ProcessFindings {
    std::mutex mutex;
    Report report;
    std::unique_ptr<JournalWriter> journal = JournalWriter::from_environment();
    std::vector<JournalWriter::Counter> counters; ///< For each finding of `report`.
    Report if_interrupted;
    bool is_interrupted = false;

    /// Hands news to the wrapper, or else prints it.
    JournalWriter::Counter publish(const Report& news) const {
        if (const auto counter = journal ? journal->send(news) : std::nullopt)
            return *counter;
        print_entries(news);
        return JournalWriter::no_counter;
    }
};

ProcessFindings& process_findings() {
    // Never destroyed, since findings may come from exit handlers.
    static ProcessFindings* const state = [] {
        const auto unlock = [] { process_findings().mutex.unlock(); };
        on_fork(unlock, [] { process_findings().mutex.lock(); }, unlock);
        return new ProcessFindings;
    }();
    return *state;
}

void publish_text(bool (Report::*add)(std::string_view), std::string_view message) {
    ProcessFindings& state = process_findings();
    const std::lock_guard lock(state.mutex);
    if (!(state.report.*add)(message))
        return;
    Report news;
    (news.*add)(message);
    state.publish(news);
}

} // namespace

void print_entries(const Report& report) {
    Report sifted = report;
    try {
        if (!sifted.findings().empty())
            apply_suppressions(sifted);
    } catch (const Error& error) {
        sifted.add_failure(error.what()); // in a program with no wrapper, which would have refused to start it
    }
    write_to_standard_error(entries_text(sifted, wants_color(Stream::Error)));
}

void report(Finding finding) {
    ProcessFindings& state = process_findings();
    const std::lock_guard lock(state.mutex);
    const std::uint64_t count = finding.count;
    const auto [index, is_news] = state.report.add(std::move(finding));
    state.counters.resize(state.report.findings().size());
    if (!is_news && !state.journal)
        return;
    if (!is_news && state.counters[index] != JournalWriter::no_counter) {
        state.journal->add_repeats(state.counters[index], count);
        return;
    }
    Finding occurrence = state.report.findings()[index];
    occurrence.count = count;
    Report news;
    news.add(std::move(occurrence));
    state.counters[index] =
        is_news ? state.publish(news) : state.journal->send(news).value_or(JournalWriter::no_counter);
}

bool is_news(const Finding& finding) {
    ProcessFindings& state = process_findings();
    const std::lock_guard lock(state.mutex);
    return state.report.is_news(finding) && !would_be_suppressed(finding);
}

bool start_debugger(std::optional<Debugger>& debugger, std::string_view overview) try {
    debugger.emplace(overview);
    return true;
} catch (const Error& error) {
    report_failure(error.what());
    return false;
}

std::uint64_t count_launch() {
    ProcessFindings& state = process_findings();
    const std::lock_guard lock(state.mutex);
    if (state.journal)
        state.journal->count_launch();
    if (state.report.launches == 0)
        state.report.device = cpu_device_name;
    return ++state.report.launches;
}

void report_failure(std::string_view message) {
    publish_text(&Report::add_failure, message);
}

void remark(std::string_view message) {
    publish_text(&Report::add_remark, message);
}

void set_activity(Activity activity) {
    ProcessFindings& state = process_findings();
    const std::lock_guard lock(state.mutex);
    if (state.journal)
        return state.journal->send_activity(activity);
    if (!state.is_interrupted)
        show_status(activity.progress);
    state.if_interrupted = std::move(activity.if_interrupted);
}

void interrupt_activity() {
    ProcessFindings& state = process_findings();
    const std::lock_guard lock(state.mutex);
    state.is_interrupted = true;
    state.report.merge(state.if_interrupted);
    state.publish(state.if_interrupted);
}

void note_suppressing_comments(const std::string& file, std::string_view source) {
    ProcessFindings& state = process_findings();
    for (const SourceLocation& comment : suppressing_comments(file, source)) {
        const std::lock_guard lock(state.mutex);
        Report news;
        news.add_suppression({comment});
        if (state.report.add_suppression({comment}) && state.journal)
            state.journal->send(news);
    }
}

void mark_device_used() {
    if (const auto& journal = process_findings().journal)
        journal->mark_device_used();
}

void name_real_device(std::string name) {
    Report news;
    news.device = std::move(name);
    if (const auto& journal = process_findings().journal)
        journal->send(news);
}

void count_slices(std::uint64_t count, std::uint64_t nanoseconds) {
    if (const auto& journal = process_findings().journal)
        journal->count_slices(count, nanoseconds);
}

Report take_report() {
    ProcessFindings& state = process_findings();
    const std::lock_guard lock(state.mutex);
    return std::exchange(state.report, {});
}

} // namespace gridsan::findings
