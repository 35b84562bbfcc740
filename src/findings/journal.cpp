#include "findings/journal.h"

#include "findings/json.h"
#include "support/error.h"

#include <fmt/core.h>

#include <atomic>
#include <charconv>
#include <cstdlib>

namespace gridsan::findings {
namespace {

constexpr JournalWriter::Counter journal_counters = 8000;
constexpr char activity_mark = '@';

struct JournalMemory {
    std::atomic<bool> device_used;
    std::atomic<bool> lost_news;
    std::atomic<std::uint64_t> launches;
    std::atomic<std::uint64_t> slices;
    std::atomic<std::uint64_t> longest_slice_ns;
    std::atomic<std::uint64_t> counters_taken;
    std::atomic<std::uint64_t> repeats[journal_counters];
};
static_assert(std::atomic<std::uint64_t>::is_always_lock_free, "processes share these atomics");

JournalMemory& memory_of(const SharedLog& log) {
    return *static_cast<JournalMemory*>(log.memory());
}

} // namespace

std::unique_ptr<JournalWriter> JournalWriter::from_environment() {
    const char* path = std::getenv(journal_variable);
    auto log = path ? SharedLog::open(path, sizeof(JournalMemory)) : nullptr;
    return log ? std::make_unique<JournalWriter>(std::move(log)) : nullptr;
}

std::optional<JournalWriter::Counter> JournalWriter::send(const Report& news) {
    JournalMemory& memory = memory_of(*log_);
    const std::uint64_t next = news.findings().empty() ? journal_counters : memory.counters_taken++;
    const Counter counter = next < journal_counters ? static_cast<Counter>(next) : no_counter;
    if (log_->append(fmt::format("{} {}", counter, report_json(news, JsonLayout::OneLine))))
        return counter;
    memory.lost_news = true;
    return std::nullopt;
}

void JournalWriter::send_activity(const Activity& activity) {
    const std::string json = report_json(activity.if_interrupted, JsonLayout::OneLine);
    if (!log_->append(fmt::format("{}{}\t{}", activity_mark, activity.progress, json)))
        memory_of(*log_).lost_news = true;
}

void JournalWriter::add_repeats(Counter counter, std::uint64_t count) {
    memory_of(*log_).repeats[counter] += count;
}

void JournalWriter::count_launch() {
    ++memory_of(*log_).launches;
}

void JournalWriter::count_slices(std::uint64_t count, std::uint64_t nanoseconds) {
    JournalMemory& memory = memory_of(*log_);
    memory.slices += count;
    std::uint64_t longest = memory.longest_slice_ns;
    while (longest < nanoseconds && !memory.longest_slice_ns.compare_exchange_weak(longest, nanoseconds)) {
    }
}

void JournalWriter::mark_device_used() {
    memory_of(*log_).device_used = true;
}

JournalReader::JournalReader() : log_(SharedLog::create(sizeof(JournalMemory))) {}

Report JournalReader::poll() {
    Report news;
    for (const std::string& line : log_->read_new_lines()) {
        try {
            merge_line(line, news);
        } catch (const Error&) {
            memory_of(*log_).lost_news = true; // a line that a full disk or a kill cut short
        }
    }
    const char* const loss = "some findings did not reach the report; is the temporary folder full?";
    if (memory_of(*log_).lost_news && merged_.add_failure(loss))
        news.add_failure(loss);
    return news;
}

void JournalReader::merge_line(std::string_view line, Report& news) {
    if (line.starts_with(activity_mark)) {
        const std::size_t tab = line.find('\t');
        activity_ = {std::string(line.substr(1, tab - 1)), parse_report(line.substr(tab + 1))};
        return;
    }
    JournalWriter::Counter counter = JournalWriter::no_counter;
    const char* json = std::from_chars(line.begin(), line.end(), counter).ptr;
    const Report sent = parse_report({json, line.end()});
    merged_.add_devices(sent.device);
    for (const Finding& finding : sent.findings()) {
        const auto [index, is_news] = merged_.add(finding);
        if (is_news)
            news.add(finding);
        if (counter < journal_counters)
            finding_of_counter_.emplace_back(counter, index);
    }
    for (const std::string& message : sent.failures())
        if (merged_.add_failure(message))
            news.add_failure(message);
    for (const std::string& message : sent.remarks())
        if (merged_.add_remark(message))
            news.add_remark(message);
    for (const Suppression& suppression : sent.suppressions())
        merged_.add_suppression(suppression);
}

Report JournalReader::finish() && {
    const JournalMemory& memory = memory_of(*log_);
    for (const auto& [counter, index] : finding_of_counter_)
        merged_.add_repeats(index, memory.repeats[counter]);
    merged_.launches = memory.launches;
    merged_.slices = memory.slices;
    merged_.longest_slice_ns = memory.longest_slice_ns;
    if (merged_.device.empty() && (memory.device_used || merged_.launches > 0))
        merged_.device = cpu_device_name;
    return std::move(merged_);
}

} // namespace gridsan::findings
