// Overruns where the grid, or a work-group, does not match the data.
#include "runtime/describe/causes/overrun.h"

#include <fmt/core.h>

#include <functional>

namespace gridsan::runtime {
namespace {

constexpr std::string_view grid_root = "grid";

/// How many steps of an id there is room for, before the next row or the end.
std::int64_t room_for(const Overrun& overrun, const Stride& id) {
    for (const Stride& outer : overrun.strides) {
        if (outer.bytes <= id.bytes || outer.bytes % id.bytes != 0)
            continue;
        const std::int64_t room = outer.bytes / id.bytes;
        const auto group_width = static_cast<std::int64_t>(overrun.inquiry.grid.local[id.index]);
        const bool is_plane = outer.kind == Stride::Kind::Counter
                                  ? overrun.size % outer.bytes == 0 && room > id.extent - group_width &&
                                        room < id.extent && room > id.extent / 2
                                  : outer.index != id.index;
        if (is_plane)
            return room;
    }
    return (overrun.size + id.bytes - overrun.element) / id.bytes;
}

/// As in `id - segment * length`: the offset then grows far less than the ids' strides say.
bool offsets_its_ids(const Overrun& overrun) {
    return std::ranges::any_of(overrun.offset.others, [&](const auto& part) {
        const Inputs inputs = overrun.inquiry.algebra.inputs(part.first, true);
        return part.second < 0 && (inputs.local_axes | inputs.group_axes) != 0;
    });
}

std::string extents_text(std::span<const Stride> ids, const std::function<std::int64_t(const Stride&)>& extent) {
    std::vector<std::uint64_t> sizes;
    std::ranges::transform(ids, std::back_inserter(sizes), extent);
    return sizes.size() == 1 ? findings::thousands(sizes.front()) : findings::dimensions(sizes);
}

std::string guard_advice(const Inquiry& inquiry, std::string_view noun) {
    const bool has_barrier =
        std::ranges::count(inquiry.code.suspensions, abi::SuspensionKind::Barrier, &abi::Suspension::kind) != 0;
    return fmt::format("{} {}s whose id is not below it{}", has_barrier ? "skip the access for" : "return early from",
                       noun, has_barrier ? " (they must still reach every barrier)" : "");
}

Diagnosis grid_too_large(const Overrun& overrun, std::span<const Stride> ids) {
    const Inquiry& inquiry = overrun.inquiry;
    const auto room = [&](const Stride& id) { return std::min(room_for(overrun, id), id.extent); };
    const bool counts_groups = std::ranges::count(ids, Stride::Kind::GroupId, &Stride::kind) != 0;
    const std::string_view noun = counts_groups ? inquiry.terms.group : inquiry.terms.item;
    const std::string fit = extents_text(ids, room);
    const std::string fitting = fmt::format("{} {}{}", fit, noun, fit == "1" ? "" : "s");
    const std::int64_t each = ids.front().bytes / overrun.element;
    const auto guarded =
        std::ranges::find_if(ids, [&](const Stride& id) { return id.guard != 0 && room(id) < id.extent; });
    const bool is_rounded_up =
        !counts_groups && guarded == ids.end() && std::ranges::all_of(ids, [&](const Stride& id) {
            return id.extent - room(id) < static_cast<std::int64_t>(inquiry.grid.local[id.index]);
        });

    std::string text = fmt::format(
        "{} {}s{} index {} by their id", extents_text(ids, &Stride::extent), noun,
        ids.size() == 1 && inquiry.grid.dimensions > 1 ? fmt::format(" along dimension {}", ids.front().index) : "",
        overrun.name);
    if (each > 1 && ids.size() == 1)
        text += fmt::format(", {} elements to each, so its {} take {}", each,
                            findings::counted(overrun.count(), "element"), fitting);
    else
        text += fmt::format(", but it has room for {}", fit);
    std::string fix = fmt::format("launch {}, or make {} larger", fitting, overrun.name);
    if (guarded != ids.end()) {
        const std::string arguments = inquiry.arguments_in(inquiry.formulas.guards[guarded->guard].condition);
        text += fmt::format("; {} lets them all through{}", inquiry.cite_guard(guarded->guard),
                            arguments.empty() ? "" : ", as " + arguments);
        fix = fmt::format("test against the length of {}, or make it larger", overrun.name);
    } else if (is_rounded_up) {
        text += fmt::format("; the grid is rounded up to whole {}s, and nothing stops the extra {}s here",
                            inquiry.terms.group, noun);
        fix = fmt::format("pass the real size ({}) to the kernel, and {}{}", fit, guard_advice(inquiry, noun),
                          inquiry.either("", "; or use dispatchThreads with that size"));
    }
    return {{"grid-exceeds-data", text, fix}, {}, std::string(grid_root), true, overrun.strides.size() > 1};
}

} // namespace

Diagnosis group_too_large(const Overrun& overrun) {
    const std::int64_t needed = overrun.count() + overrun.excess_elements();
    const Inquiry& inquiry = overrun.inquiry;
    const bool is_argument = inquiry.bindings.objects[overrun.fault.key.object].storage == abi::Storage::LocalArgument;
    const std::string group = extent_text(inquiry.grid, inquiry.grid.local);
    std::string text = fmt::format("{} has {} bytes, room for {}, but a {} of {} {}s needs {}", overrun.name,
                                   findings::thousands(overrun.size), findings::counted(overrun.count(), "element"),
                                   inquiry.terms.group, group, inquiry.terms.item, needed);
    if (is_argument && overrun.size == needed)
        text += "; its size was given in elements, not in bytes";
    const std::string fix =
        is_argument
            ? fmt::format("pass at least {} bytes to {}, or launch smaller groups",
                          findings::thousands(needed * overrun.element),
                          inquiry.either("clSetKernelArg", "setThreadgroupMemoryLength"))
            : fmt::format(
                  "launch with the group size that the array was made for, and state it with {}; or enlarge the array",
                  inquiry.either("reqd_work_group_size", "max_total_threads_per_threadgroup"));
    return {{"local-size", text, fix}, {}, "group size", true, overrun.strides.size() > 1};
}

Explanation explain_global_id_in_local(const Overrun& overrun) {
    const Inquiry& inquiry = overrun.inquiry;
    if (!overrun.is_local || overrun.fault.first.group == 0 || overrun.offset.group == decltype(Linear::group){})
        return std::nullopt;
    return Diagnosis{
        {"global-id-in-local-memory",
         fmt::format("the index grows with the position in the whole grid, but each {} has a {} of its own, with {}",
                     inquiry.terms.group, overrun.name, findings::counted(overrun.count(), "element")),
         fmt::format("index it with {}", inquiry.either("get_local_id", "thread_position_in_threadgroup"))},
        {},
        "global id",
        true};
}

Explanation explain_wrong_stride(const Overrun& overrun) {
    if (overrun.strides.size() < 2 || overrun.is_before || overrun.strides.front().bytes != overrun.element)
        return std::nullopt;
    // The ids and counters have just the right ranges, and yet one of them steps further than a whole row.
    std::int64_t row = overrun.element;
    std::optional<std::pair<std::int64_t, std::int64_t>> mismatch;
    for (const Stride& stride : overrun.strides) {
        if (stride.kind == Stride::Kind::GroupId)
            return std::nullopt; // A group may well cover more elements than it has work-items.
        if (stride.bytes > row && !mismatch)
            mismatch = {stride.bytes / overrun.element, row / overrun.element};
        if (__builtin_mul_overflow(row, stride.extent, &row))
            return std::nullopt;
    }
    if (row != overrun.size || !mismatch)
        return std::nullopt;
    const std::string arguments = overrun.inquiry.arguments_in(overrun.term);
    return Diagnosis{
        {"wrong-stride",
         fmt::format(
             "the index covers {} places, just as many as {} holds, but it steps {} elements for each row of {}{}",
             extents_text(overrun.strides, &Stride::extent), overrun.name, mismatch->first, mismatch->second,
             bracketed(arguments)),
         "multiply the row by the length of a row; width and height may be swapped in the index, the arguments or the "
         "grid"},
        {},
        "stride",
        true,
        true};
}

Explanation explain_surplus_items(const Overrun& overrun) {
    std::vector<Stride> ids;
    std::ranges::copy_if(overrun.strides, std::back_inserter(ids), [&](const Stride& stride) {
        return stride.kind != Stride::Kind::Counter && (overrun.is_local || stride.kind != Stride::Kind::LocalId);
    });
    std::ranges::sort(ids, {}, &Stride::index);
    if (overrun.is_before || offsets_its_ids(overrun) ||
        std::ranges::none_of(ids, [&](const Stride& id) { return room_for(overrun, id) < id.extent; }))
        return std::nullopt;
    if (overrun.is_local)
        return group_too_large(overrun);
    if (overrun.is_member ||
        overrun.inquiry.bindings.objects[overrun.fault.key.object].storage == abi::Storage::Private)
        return std::nullopt;
    return grid_too_large(overrun, ids);
}

Explanation explain_last_items(const Overrun& overrun) {
    const Inquiry& inquiry = overrun.inquiry;
    const Inputs inputs = inquiry.algebra.inputs(overrun.term, false);
    const Grid& grid = inquiry.grid;
    if (grid.dimensions != 1 || !inputs.varies_in_group() || inputs.is_foreign ||
        inquiry.bindings.objects[overrun.fault.key.object].storage == abi::Storage::Private)
        return std::nullopt;
    const auto [first, last] = overrun.is_local ? overrun.fault.local_ids[0] : overrun.fault.global_ids[0];
    if (overrun.fault.count < last - first + 1)
        return std::nullopt; // Some work-items in between are fine, so their number is not what is wrong.
    if (overrun.is_local)
        return first != 0 && first != last && last + 1 == grid.local[0] && !overrun.is_before
                   ? Explanation(group_too_large(overrun))
                   : std::nullopt;
    const auto fit = static_cast<std::int64_t>(first);
    const bool is_rounded_up =
        first != last && last - first + 1 < grid.local[0] && overrun.count() % std::max<std::int64_t>(fit, 1) == 0;
    if (first == 0 || last + 1 != grid.global[0] || !(is_rounded_up || inquiry.is_an_argument(fit)))
        return std::nullopt;
    return Diagnosis{{"grid-exceeds-data",
                      fmt::format("the launch has {}, but only the first {} stay within {}",
                                  findings::counted(grid.global[0], inquiry.terms.item), first, overrun.name),
                      fmt::format("pass the real size ({}) to the kernel, and {}", first,
                                  guard_advice(inquiry, inquiry.terms.item))},
                     {},
                     std::string(grid_root),
                     true};
}

Explanation explain_pixel(const Inquiry& inquiry, const Fault& fault) {
    static constexpr std::array<std::string_view, 3> measures{"wide", "high", "deep"};
    const auto& image = inquiry.bindings.objects[fault.key.object].view.image;
    for (std::size_t axis = 0; axis < fault.pixel.size(); ++axis) {
        const std::int64_t extent = image[GRIDSAN_IMAGE_WIDTH + axis];
        const Linear& coordinate = inquiry.algebra.linear(inquiry.step(fault.key.site).pixel[axis]);
        const std::size_t id = std::ranges::find(coordinate.local, 1) - coordinate.local.begin();
        if ((fault.pixel[axis] >= 0 && fault.pixel[axis] < extent) || id == coordinate.local.size() ||
            coordinate.group[id] == 0)
            continue;
        const std::string fact = fmt::format("{} is {} {}; {}", inquiry.name(fault.key.object),
                                             findings::counted(extent, "pixel"), measures[axis],
                                             fault.key.is_write ? "unlike sampled reads, writes are not clamped"
                                                                : "only a sampler with an address mode clamps a read");
        const auto items = static_cast<std::int64_t>(inquiry.grid.global[id]);
        if (fault.pixel[axis] > 0 && items > extent)
            return Diagnosis{
                {"grid-exceeds-data",
                 fmt::format("{} comes from the id in dimension {}, where the launch has {}, but {}", "xyz"[axis], id,
                             findings::counted(items, inquiry.terms.item), fact),
                 fmt::format("skip the pixels beyond the {}'s own size ({})", inquiry.terms.image,
                             inquiry.either("get_image_width, get_image_height", "get_width, get_height"))},
                {},
                std::string(grid_root)};
        return Diagnosis{{std::abs(coordinate.constant) == 1 ? "off-by-one" : "unguarded-edge",
                          fmt::format("{} is offset from the {}'s own position and reaches {} at the edge, but {}",
                                      "xyz"[axis], inquiry.terms.item, fault.pixel[axis], fact),
                          "clamp the coordinate, or skip the pixel"},
                         {},
                         fmt::format("edge of {}", fault.key.object)};
    }
    return std::nullopt;
}

} // namespace gridsan::runtime
