#include "runtime/describe/narrator.h"

#include "findings/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace gridsan::runtime {
namespace {

std::int64_t floor_divide(std::int64_t value, std::uint64_t unit) {
    const auto divisor = static_cast<std::int64_t>(unit);
    return value / divisor - (value % divisor < 0);
}

} // namespace

std::string quoted_names(const std::vector<std::string>& names) {
    std::vector<std::string> quoted;
    quoted.reserve(names.size());
    for (const std::string& name : names)
        quoted.push_back("`" + name + "`");
    return findings::listed(quoted);
}

std::string identity_of(const SourceLocation& location) {
    return findings::place_text(location);
}

Narrator::Narrator(const Bindings& bindings, std::uint64_t launch_number)
    : bindings(bindings), code(bindings.kernel.code()), grid(bindings.launch.grid),
      terms(findings::terms(bindings.kernel.language())), launch_number(launch_number) {}

findings::Finding Narrator::begin_at(abi::Span span, findings::Kind kind, Mistake mistake,
                                     std::string_view message) const {
    const std::string& kernel = bindings.kernel.info().name;
    findings::Finding finding{.kind = kind,
                              .kernel = kernel,
                              .message = fmt::format("{} in kernel `{}`", message, kernel),
                              .location = span.line != 0
                                              ? bindings.kernel.locate(span)
                                              : bindings.launch.program->relocate(bindings.kernel.info().location),
                              .first = fmt::format("{}, launch {}", item(mistake.front().first), launch_number),
                              .count = 0};
    for (const Fault& fault : mistake)
        finding.count += fault.count;
    finding.identity = kernel + " " + identity_of(finding.location);
    if (const auto host = bindings.launch.enqueued.call_site())
        finding.notes.push_back({"launch", fmt::format("{} in groups of {}, at {}", extent_text(grid, grid.global),
                                                       extent_text(grid, grid.local), findings::place_text(*host))});
    return finding;
}

findings::Finding Narrator::begin(findings::Kind kind, Mistake mistake, std::string_view message) const {
    const abi::Site& shown = site(mistake.front().key.site);
    findings::Finding finding = begin_at(shown.span, kind, mistake, message);
    for (const abi::Span caller : shown.callers)
        relate(finding, bindings.kernel.locate(caller), "called from here");
    return finding;
}

void Narrator::relate(findings::Finding& finding, SourceLocation location, std::string note) {
    // Past a few places, one for each line is enough.
    constexpr std::size_t few = 4;
    constexpr std::size_t most = 24;
    const auto is_shown = [&](const SourceLocation& shown) {
        return finding.related.size() < few ? shown == location
                                            : shown.line == location.line && shown.file == location.file;
    };
    if (location.line != 0 && !is_shown(finding.location) && finding.related.size() < most &&
        std::ranges::none_of(finding.related, is_shown, &findings::Related::location))
        finding.related.push_back({std::move(location), std::move(note)});
}

std::string Narrator::group(std::uint64_t index) const {
    const Extent id = coordinates(index, group_counts(grid));
    return fmt::format("{} {}", bindings.kernel.language() == abi::Language::Metal ? terms.group : "group",
                       findings::position(std::span(id).first(grid.dimensions)));
}

std::string Narrator::item(ItemId id) const {
    if (id.item >= volume(grid.local))
        return "an async copy of " + group(id.group);
    const Extent local = local_id(grid, id);
    return fmt::format("{} {} of {}", terms.item, findings::position(std::span(local).first(grid.dimensions)),
                       group(id.group));
}

std::string Narrator::items(const std::array<Interval<std::uint64_t>, 3>& ids) const {
    std::string ranges;
    bool is_one = true;
    for (const auto& [low, high] : std::span(ids).first(grid.dimensions)) {
        ranges += (ranges.empty() ? "" : ", ") + (low == high ? std::to_string(low) : fmt::format("{}..{}", low, high));
        is_one &= low == high;
    }
    return fmt::format("{}{} {}", terms.item, is_one ? "" : "s", grid.dimensions == 1 ? ranges : "(" + ranges + ")");
}

std::string Narrator::name(std::uint32_t object) const {
    const std::string& declared = bindings.declaration(object).name;
    if (!declared.empty())
        return "`" + declared + "`";
    const std::uint32_t region = bindings.objects[object].region;
    if (region != BoundObject::no_region && !bindings.regions[region].memory->description().name.empty())
        return "`" + bindings.regions[region].memory->description().name + "`";
    return "an unnamed " + noun(object);
}

std::string Narrator::noun(std::uint32_t object) const {
    const abi::Object& declared = bindings.declaration(object);
    const std::string_view shape = declared.size > code.types[declared.type].size ? "array" : "variable";
    switch (declared.storage) {
    case abi::Storage::Buffer: return std::string(bindings.objects[object].is_image ? terms.image : "buffer");
    case abi::Storage::LocalArgument: return fmt::format("{} memory", terms.local);
    case abi::Storage::Local: return fmt::format("{} {}", terms.local, shape);
    case abi::Storage::Static:
        return fmt::format("{} {}", declared.space == abi::Space::Constant ? "constant" : terms.global, shape);
    default:
        return fmt::format("{} {}", bindings.kernel.language() == abi::Language::Metal ? "thread" : "private", shape);
    }
}

std::string_view Narrator::access(std::uint32_t index, bool is_write) const {
    if (site(index).kind == abi::SiteKind::Atomic)
        return is_write ? "atomic update" : "atomic read";
    return is_write ? "write" : "read";
}

std::uint64_t Narrator::element_size(std::uint32_t object) const {
    const BoundObject& bound = bindings.objects[object];
    const std::uint64_t size = bound.is_image ? bound.view.image[GRIDSAN_IMAGE_PIXEL_BYTES]
                                              : code.types[bindings.declaration(object).type].size;
    return std::max<std::uint64_t>(size, 1);
}

std::string Narrator::elements(Interval<std::int64_t> offsets, std::uint32_t size, std::uint64_t element) {
    const std::int64_t low = floor_divide(offsets.low, element);
    const std::int64_t high = floor_divide(offsets.high, element) +
                              static_cast<std::int64_t>((offsets.high % element + std::max(size, 1U) - 1) / element) *
                                  (offsets.high >= 0 && offsets.high < std::numeric_limits<std::int64_t>::max() / 2);
    return low == high ? fmt::format("element {}", low) : fmt::format("elements {}..{}", low, high);
}

std::string Narrator::element(std::uint32_t object, std::int64_t offset, std::uint32_t size) const {
    if (bindings.objects[object].view.size == element_size(object))
        return name(object);
    return fmt::format("{} of {}", elements({offset, offset}, size, element_size(object)), name(object));
}

void Narrator::add_object_note(findings::Finding& finding, std::uint32_t object) const {
    const BoundObject& bound = bindings.objects[object];
    const abi::Object& declared = bindings.declaration(object);
    std::string text = findings::byte_size(bound.view.size);
    if (bound.storage == abi::Storage::Buffer) {
        const Memory& memory = *bindings.regions[bound.region].memory;
        if (bound.view.size != memory.size() && !bound.is_image)
            text += fmt::format(", from byte {} of a buffer of {}", findings::thousands(bound.begin),
                                findings::thousands(memory.size()));
        if (bound.view.pointer_offset != 0)
            text += fmt::format(", bound at offset {}", findings::thousands(bound.view.pointer_offset));
        if (const std::string& host_name = memory.description().name; !host_name.empty() && host_name != declared.name)
            text = fmt::format("`{}`, {}", host_name, text);
        if (const auto created = memory.description().created.call_site())
            text += ", created at " + findings::place_text(*created);
    } else if (bound.storage == abi::Storage::LocalArgument) {
        text += ", as the host set it";
    } else if (declared.declared.line != 0) {
        text += ", declared at " + findings::place_text(bindings.kernel.locate(declared.declared));
    }
    finding.notes.insert(finding.notes.begin(), {noun(object), std::move(text)});
}

} // namespace gridsan::runtime
