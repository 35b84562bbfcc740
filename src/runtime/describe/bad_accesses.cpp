#include "abi/image_formats.h"
#include "runtime/describe/narrator.h"
#include "runtime/memory/addresses.h"

#include <fmt/format.h>

namespace gridsan::runtime {
namespace {

using findings::Finding;
using findings::Kind;

std::string_view side_of(const Fault& fault) {
    return fault.first_offset < 0 ? "before the start of" : "past the end of";
}

/// The elements that a mistake touches in its first object, which has `size` bytes.
std::string elements_of(Mistake mistake, std::uint64_t size, std::uint64_t element) {
    const Fault& first = mistake.front();
    Interval<std::int64_t> offsets;
    for (const Fault& fault : mistake)
        if (fault.key.object == first.key.object && fault.key.kind == first.key.kind)
            offsets.include(fault.offsets);
    const std::string range = Narrator::elements(offsets, first.size, element);
    return fmt::format("{}{} of {}", offsets.low < 0 && offsets.high >= 0 ? "both ends: " : "", range, size / element);
}

Finding outside_object(const Narrator& narrator, Mistake mistake) {
    const Fault& fault = mistake.front();
    const std::uint32_t object = fault.key.object;
    Finding finding = narrator.begin(Kind::OutOfBounds, mistake,
                                     fmt::format("{} {} {}", narrator.access(fault.key.site, fault.key.is_write),
                                                 side_of(fault), narrator.name(object)));
    const std::uint64_t element = narrator.element_size(object);
    finding.label = elements_of(mistake, narrator.bindings.objects[object].view.size, element);
    narrator.add_object_note(finding, object);
    return finding;
}

Finding outside_member(const Narrator& narrator, Mistake mistake) {
    const Fault& fault = mistake.front();
    const abi::Member& member = narrator.code.members[fault.key.detail];
    const std::string array = member.name.empty() ? "a row" : "the member `" + member.name + "`";
    Finding finding = narrator.begin(Kind::OutOfBounds, mistake,
                                     fmt::format("{} {} {} of {}", narrator.access(fault.key.site, fault.key.is_write),
                                                 side_of(fault), array, narrator.name(fault.key.object)));
    const std::uint64_t element = std::max<std::uint64_t>(member.element_size, 1);
    finding.label = elements_of(mistake, member.size, element);
    narrator.add_object_note(finding, fault.key.object);
    return finding;
}

Finding outside_image(const Narrator& narrator, Mistake mistake) {
    const Fault& fault = mistake.front();
    const auto& image = narrator.bindings.objects[fault.key.object].view.image;
    Finding finding = narrator.begin(Kind::OutOfBounds, mistake,
                                     fmt::format("{} outside the {} {}", fault.key.is_write ? "write" : "read",
                                                 narrator.terms.image, narrator.name(fault.key.object)));
    const auto [x, y, z] = fault.pixel;
    finding.label =
        image[GRIDSAN_IMAGE_DEPTH] > 1 || z != 0
            ? fmt::format("pixel ({}, {}, {}) of {} x {} x {}", x, y, z, image[GRIDSAN_IMAGE_WIDTH],
                          image[GRIDSAN_IMAGE_HEIGHT], image[GRIDSAN_IMAGE_DEPTH])
            : fmt::format("pixel ({}, {}) of {} x {}", x, y, image[GRIDSAN_IMAGE_WIDTH], image[GRIDSAN_IMAGE_HEIGHT]);
    narrator.add_object_note(finding, fault.key.object);
    return finding;
}

Finding wrong_colour(const Narrator& narrator, Mistake mistake) {
    const FaultKey& key = mistake.front().key;
    const auto& image = narrator.bindings.objects[key.object].view.image;
    const abi::ChannelType& type =
        *std::ranges::find(abi::channel_types, image[GRIDSAN_IMAGE_CHANNEL_TYPE], &abi::ChannelType::code);
    const std::string_view held = type.is_integer ? "integers" : "floats";
    const std::string_view used = type.is_integer ? "floats" : "integers";
    const std::string_view verb = key.is_write ? "write" : "read";
    Finding finding = narrator.begin(Kind::AccessViolation, mistake,
                                     fmt::format("{} of {} {} the {} {}", verb, used, key.is_write ? "to" : "from",
                                                 narrator.terms.image, narrator.name(key.object)));
    finding.label = fmt::format("its channels are {}", type.name);
    narrator.add_object_note(finding, key.object);
    finding.cause = {
        "pixel-type",
        fmt::format("a kernel must {} {} channels as {}; with {} the result is undefined", verb, type.name, held, used),
        fmt::format("{} {}, or create the {} with {} format", verb, held, narrator.terms.image,
                    type.is_integer ? "a normalised or floating-point" : "an integer")};
    return finding;
}

Finding no_object(const Narrator& narrator, Mistake mistake) {
    constexpr std::int64_t near_null = std::int64_t{1} << 32;
    const Fault& fault = mistake.front();
    const std::string_view access = narrator.access(fault.key.site, fault.key.is_write);
    if (fault.key.object != 0) {
        Finding finding = narrator.begin(Kind::InvalidPointer, mistake,
                                         fmt::format("{} through {}", access, narrator.name(fault.key.object)));
        finding.label = narrator.bindings.objects[fault.key.object].was_freed
                            ? "its memory was released before the launch"
                            : "nothing is bound to this parameter";
        if (const auto binding = narrator.bindings.kernel.info().parameters[fault.key.object - 1].binding)
            finding.label += fmt::format(" (index {})", *binding);
        return finding;
    }
    const bool is_null = fault.first_offset > -near_null && fault.first_offset < near_null;
    const bool is_freed = is_dangling(fault.first_offset);
    Finding finding = narrator.begin(Kind::InvalidPointer, mistake,
                                     fmt::format("{} through {} pointer", access,
                                                 is_null    ? "a null"
                                                 : is_freed ? "a dangling"
                                                            : "an invalid"));
    if (!is_null)
        finding.label =
            is_freed ? "the buffer that it came from has been released" : "it points into no live allocation";
    return finding;
}

Finding out_of_scope(const Narrator& narrator, Mistake mistake) {
    const FaultKey& key = mistake.front().key;
    const bool is_temporary = narrator.bindings.declaration(key.object).name.empty();
    const std::string name = is_temporary ? "a temporary" : narrator.name(key.object);
    Finding finding = narrator.begin(
        Kind::InvalidPointer, mistake,
        fmt::format("{} of {} after its scope has ended", narrator.access(key.site, key.is_write), name));
    narrator.add_object_note(finding, key.object);
    finding.cause = {"scope-ended",
                     fmt::format("a pointer or reference to {} outlives the block or call that holds it, and a GPU's "
                                 "compiler may reuse that memory or drop what was stored there",
                                 name),
                     is_temporary
                         ? "return the value itself, not a reference to it"
                         : fmt::format("declare {} in a scope that also holds this use, or copy its value", name)};
    return finding;
}

Finding misaligned(const Narrator& narrator, Mistake mistake) {
    const Fault& fault = mistake.front();
    const abi::Site& site = narrator.site(fault.key.site);
    const std::string& type = narrator.code.types[site.type].name;
    Finding finding =
        narrator.begin(Kind::MisalignedAccess, mistake,
                       fmt::format("misaligned {} of {}", narrator.access(fault.key.site, fault.key.is_write),
                                   narrator.name(fault.key.object)));
    const std::string accessed = site.vector_alignment > 1 ? "a lane of the vector"
                                 : type.empty()            ? findings::counted(fault.size, "byte")
                                                           : "`" + type + "`";
    finding.label = fmt::format("{} at byte {}, which is no multiple of {}", accessed,
                                fault.first_offset - site.lane_offset, site.strictest_alignment());
    narrator.add_object_note(finding, fault.key.object);
    return finding;
}

Finding forbidden(const Narrator& narrator, Mistake mistake) {
    const Fault& fault = mistake.front();
    Finding finding = narrator.begin(Kind::AccessViolation, mistake,
                                     fault.key.is_write ? "write to read-only " + narrator.name(fault.key.object)
                                                        : "read of write-only " + narrator.name(fault.key.object));
    finding.label = Narrator::elements(fault.offsets, fault.size, narrator.element_size(fault.key.object));
    narrator.add_object_note(finding, fault.key.object);
    return finding;
}

Finding describe_by_kind(const Narrator& narrator, Mistake mistake) {
    switch (mistake.front().key.kind) {
    case FaultKind::OutsideObject: return outside_object(narrator, mistake);
    case FaultKind::OutsideMember: return outside_member(narrator, mistake);
    case FaultKind::OutsideImage: return outside_image(narrator, mistake);
    case FaultKind::WrongColour: return wrong_colour(narrator, mistake);
    case FaultKind::NoObject: return no_object(narrator, mistake);
    case FaultKind::OutOfScope: return out_of_scope(narrator, mistake);
    case FaultKind::Misaligned: return misaligned(narrator, mistake);
    default: return forbidden(narrator, mistake);
    }
}

} // namespace

Finding describe_bad_access(const Narrator& narrator, Mistake mistake) {
    Finding finding = describe_by_kind(narrator, mistake);
    for (const Fault& fault : mistake.subspan(1))
        Narrator::relate(finding, narrator.locate(fault.key.site),
                         fmt::format("likewise this {}{}", narrator.access(fault.key.site, fault.key.is_write),
                                     fault.key.object != 0 ? " of " + narrator.name(fault.key.object) : ""));
    return finding;
}

} // namespace gridsan::runtime
