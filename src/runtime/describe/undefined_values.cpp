#include "runtime/describe/undefined_values.h"

#include "findings/text.h"
#include "runtime/describe/causes/never_written.h"
#include "runtime/describe/narrator.h"
#include "runtime/memory/origins.h"
#include "runtime/replay/recorder.h"

#include <fmt/format.h>

#include <algorithm>

namespace gridsan::runtime {
namespace {

using findings::Finding;

std::string source_name(const UndefinedSource& source) {
    if (source.storage == abi::Storage::None)
        return "a lane that offered none";
    return source.name.empty() ? "a temporary or a function that returned none" : "`" + source.name + "`";
}

void add_origin(Finding& finding, const OriginStory& story) {
    const UndefinedSource& source = story.source;
    finding.cause = explain_never_written(story);
    const std::string name = source_name(source);
    const std::string elsewhere = source.kernel != finding.kernel ? " in kernel `" + source.kernel + "`" : "";
    std::string text = name + elsewhere;
    if (source.storage == abi::Storage::Buffer) {
        text += ", where neither the host nor a kernel had written";
        if (const auto created = source.created.call_site())
            text += "; created at " + findings::place_text(*created);
    } else if (!source.name.empty()) {
        text += source.storage == abi::Storage::Register ? ", which had not been assigned"
                                                         : ", where nothing had been written";
    }
    finding.notes.insert(finding.notes.begin(), {"origin", std::move(text)});
    Narrator::relate(finding, source.read, fmt::format("read from {} here{}", name, elsewhere));
    if (source.storage != abi::Storage::Buffer)
        Narrator::relate(finding, source.declared, name + " is declared here, with no value");
}

bool is_loop_test(const Narrator& narrator, const abi::Site& site) {
    return site.kind == abi::SiteKind::Branch && std::ranges::any_of(narrator.code.loops, [&](const abi::Loop& loop) {
               return loop.span.line == site.span.line && site.span.column - loop.span.column < loop.span.length;
           });
}

std::string_view decided_by(const Narrator& narrator, const Fault& fault) {
    const abi::Site& site = narrator.site(fault.key.site);
    if (site.kind != abi::SiteKind::Branch)
        return site.kind == abi::SiteKind::Division ? "a divisor" : "an address";
    return is_loop_test(narrator, site) ? "how long a loop runs" : "a branch";
}

} // namespace

Finding describe_undefined_use(const Narrator& narrator, Mistake mistake) {
    const Fault& fault = mistake.front();
    if (fault.key.kind == FaultKind::MissingReturn)
        return narrator.begin(findings::Kind::UninitializedValue, mistake, "code that must never run is reached");

    // A value that another kernel has passed on leads furthest back.
    const auto passed_on = std::ranges::find_if(mistake, [&](const Fault& use) {
        const auto store = story_of(narrator.bindings, use.key.detail).store;
        return use.key.site == fault.key.site && store && store->kernel != narrator.bindings.kernel.info().name;
    });
    const OriginStory story = story_of(narrator.bindings, (passed_on != mistake.end() ? *passed_on : fault).key.detail);
    Finding finding = narrator.begin(findings::Kind::UninitializedValue, mistake,
                                     fmt::format("a never-written value decides {}", decided_by(narrator, fault)));
    finding.label = "the value comes from " + source_name(story.source);
    if (story.store)
        Narrator::relate(finding, story.store->location,
                         fmt::format("stored to `{}` here, by kernel `{}`", story.store->name, story.store->kernel));
    add_origin(finding, story);
    if (is_loop_test(narrator, narrator.site(fault.key.site)))
        finding.notes.push_back(
            {"on a GPU", "the loop may run for any length of time, which looks like a hang or a time-out"});
    for (const Fault& more : mistake.subspan(1))
        Narrator::relate(finding, narrator.locate(more.key.site),
                         fmt::format("it also decides {} here", decided_by(narrator, more)));
    return finding;
}

void report_readback(abi::Origin origin, const UndefinedReadback& readback, const Memory& memory,
                     const HostTrace& where) {
    const auto [source, store] = story_of(origin);
    if (!store || is_explained(source.id))
        return;
    const std::uint64_t element = std::max<std::uint64_t>(store->element_size, 1);
    const Interval<std::int64_t> offsets{static_cast<std::int64_t>(readback.first_byte - store->begin),
                                         static_cast<std::int64_t>(readback.last_byte - store->begin)};
    Finding finding{.kind = findings::Kind::UninitializedValue,
                    .kernel = store->kernel,
                    .message =
                        fmt::format("a never-written value is stored to `{}` in kernel `{}`, and the host reads it",
                                    store->name, store->kernel),
                    .location = store->location,
                    .label = Narrator::elements(offsets, 1, element),
                    .count = (readback.bytes + element - 1) / element,
                    .identity = store->kernel + " " + identity_of(store->location)};
    add_origin(finding, {source, store});
    if (const auto host = where.call_site())
        finding.notes.push_back({"read back", "at " + findings::place_text(*host)});
    report_with_author(std::move(finding), *store, memory, {readback.first_byte, readback.last_byte + 1});
}

} // namespace gridsan::runtime
