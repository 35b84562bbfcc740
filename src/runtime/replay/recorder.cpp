#include "runtime/replay/recorder.h"

#include "findings/reporter.h"
#include "runtime/memory/shadow.h"
#include "runtime/replay/capture.h"
#include "runtime/replay/debug_run.h"
#include "runtime/scheduler.h"
#include "support/settings.h"

#include <algorithm>
#include <cstring>

namespace gridsan::runtime {
namespace {

/// Keeps a loop that hands undefined values on from holding every launch's memory.
constexpr unsigned most_generations = 4;

bool is_recording_wanted() {
    return !settings().capture.empty() || settings().breaks;
}

std::uint64_t bytes_to_copy(const std::vector<Region>& regions) {
    std::uint64_t bytes = 0;
    for (const Region& region : regions)
        bytes += region.memory->shadow().is_untouched() ? 0 : region.memory->size();
    return bytes;
}

/// Such a pointer means nothing in another process.
bool holds_pointers(const Memory& memory, const std::vector<Region>& regions) {
    const std::size_t size = memory.shadow().is_untouched() ? 0 : memory.size();
    for (std::uint64_t at = 0, word = 0; at + sizeof word <= size; at += sizeof word) {
        std::memcpy(&word, memory.data() + at, sizeof word);
        if (std::ranges::any_of(regions, [&](const Region& region) {
                return word - region.memory->shadow().address < region.memory->size();
            }))
            return true;
    }
    return false;
}

} // namespace

Recorder::Recorder(const Bindings& bindings, std::uint64_t launch_number)
    : bindings_(bindings), launch_number_(launch_number), is_active_(is_recording_wanted()) {
    if (!is_active_)
        return;
    if (bytes_to_copy(bindings.regions) <= most_recorded_bytes()) {
        copies_.resize(bindings.regions.size());
        recording_ = std::make_shared<Recording>(Recording{.number = launch_number});
    }
    for (std::size_t region = 0; region < copies_.size(); ++region)
        if (bindings.regions[region].is_written)
            copy_region(region);
    if (is_named_for_capture(bindings.kernel.info().name, launch_number) && recording())
        capture(*recording_);
}

void Recorder::copy_region(std::size_t region) {
    const Memory& original = *bindings_.regions[region].memory;
    const auto copy = copies_[region] = original.stand_in();
    const Memory::Shadow& shadow = original.shadow();
    if (!shadow.is_as_authored)
        return;
    const Author& author = shadow.authors.back();
    if (author.recording->generation + 1 < most_generations) {
        recording_->forerunners[copy.get()] = {author.recording, author.memory};
        recording_->generation = std::max(recording_->generation, author.recording->generation + 1);
    }
}

const std::shared_ptr<Recording>& Recorder::recording() {
    if (!recording_)
        report_missed_capture(bindings_.kernel.info().name, launch_number_, too_large_to_record);
    if (!recording_ || recording_->launch.program)
        return recording_;

    for (std::size_t region = 0; region < copies_.size(); ++region)
        if (!copies_[region])
            copy_region(region);
    Launch& launch = recording_->launch = bindings_.launch;
    launch.footprints = nullptr;
    for (std::uint32_t object = 1; object < bindings_.kernel.code().objects.size(); ++object) {
        const std::uint32_t region = bindings_.objects[object].region;
        if (region == BoundObject::no_region)
            continue;
        const abi::Object& declared = bindings_.declaration(object);
        if (declared.storage == abi::Storage::Buffer)
            std::get<MemoryArgument>(launch.arguments[object - 1]).memory = copies_[region];
        else if (declared.space != abi::Space::Constant && declared.relocations.empty())
            launch.variables[declared.symbol] = copies_[region];
        else
            continue;
        recording_->follows_stored_pointers |=
            bindings_.kernel.code().decodes_pointers && holds_pointers(*copies_[region], bindings_.regions);
    }
    return recording_;
}

void Recorder::report(findings::Finding finding, const Fault* fault) {
    has_findings_ = true;
    const bool is_kept = is_active_ && findings::is_news(finding) && recording();
    if (is_kept)
        capture(*recording_, finding);
    findings::report(std::move(finding));
    if (is_kept && fault != nullptr && settings().breaks)
        run_to_breakpoint(recording_->launch, Breakpoint::at(*fault));
}

void Recorder::finish(LaunchOutcome outcome) {
    for (std::size_t region = 0; is_active_ && region < bindings_.regions.size(); ++region) {
        Memory::Shadow& shadow = bindings_.regions[region].memory->shadow();
        if (!bindings_.regions[region].is_written)
            continue;
        const bool is_author =
            std::exchange(shadow.has_new_origins, false) || shadow.race || (has_findings_ && shadow.has_origins);
        shadow.is_as_authored = false;
        // A program's variable would keep its own program alive.
        const bool is_argument = std::ranges::any_of(bindings_.objects, [&](const BoundObject& object) {
            return object.region == region && object.storage == abi::Storage::Buffer;
        });
        if (!is_author || !is_argument || region >= copies_.size() || outcome == LaunchOutcome::Stopped)
            continue;
        shadow.add_author({recording(), copies_[region].get()});
        shadow.is_as_authored = true;
    }
}

void report_with_author(findings::Finding finding, const UndefinedStore& store, const Memory& memory, ByteRun bytes) {
    if (!is_recording_wanted() || !findings::is_news(finding))
        return findings::report(std::move(finding));
    const auto& authors = memory.shadow().authors;
    const auto author =
        std::ranges::find(authors, store.kernel, [](const Author& one) { return one.recording->kernel().name; });
    if (author == authors.end()) {
        findings::report(std::move(finding));
        return findings::report_failure("the launch of kernel `" + store.kernel +
                                        "` that stored never-written values could not be kept");
    }
    const std::lock_guard lock(device_turn());
    author->recording->read_back[author->memory].push_back(author->was_copied ? ByteRun{0, author->memory->size()}
                                                                              : bytes);
    capture(*author->recording, finding);
    findings::report(std::move(finding));
    if (settings().breaks)
        run_to_breakpoint(author->recording->launch, Breakpoint::at_undefined_store(store.site));
}

} // namespace gridsan::runtime
