#include "runtime/exact/checked_memory.h"

#include "runtime/memory/atomics.h"
#include "runtime/memory/origins.h"

#include <cstring>

namespace gridsan::runtime {
namespace {

/// Calls `access` with the size as a constant, or with 0 for a rare one.
template <class Access>
void with_size(std::uint32_t size, Access access) {
    switch (size) {
    case 1: return access(std::integral_constant<std::uint32_t, 1>());
    case 4: return access(std::integral_constant<std::uint32_t, 4>());
    case 8: return access(std::integral_constant<std::uint32_t, 8>());
    case 16: return access(std::integral_constant<std::uint32_t, 16>());
    default: return access(std::integral_constant<std::uint32_t, 0>());
    }
}

bool all_equal(const std::uint8_t* bytes, std::uint32_t size, std::uint8_t value) {
    std::uint8_t differences = 0;
    for (std::uint32_t index = 0; index < size; ++index)
        differences |= bytes[index] ^ value;
    return differences == 0;
}

} // namespace

CheckedMemory::Planes CheckedMemory::carve(std::byte* arena, std::uint64_t arena_bytes, std::uint64_t begin) {
    return {arena + begin, reinterpret_cast<std::uint8_t*>(arena + arena_bytes + begin),
            reinterpret_cast<abi::Origin*>(arena + 2 * arena_bytes)};
}

CheckedMemory::Planes CheckedMemory::planes_of(const Target& target) const {
    return target.is_private ? carve(private_memory_, bindings_->private_bytes, target.begin) : target.planes;
}

void CheckedMemory::begin_launch(Bindings& bindings, bool is_parallel) {
    bindings_ = &bindings;
    sites_ = bindings.kernel.code().sites.data();
    is_parallel_ = is_parallel;
    is_tracing_ = !bindings.footprints.empty();
    traces_.assign(bindings.kernel.code().sites.size(), {});
    local_memory_.reserve(3 * bindings.local_bytes);
    origins_.clear();
    targets_.clear();
    context_.common.objects = views_.data<abi::ObjectView>();
    add_objects();
}

void CheckedMemory::add_objects() {
    for (std::size_t index = targets_.size(); index < bindings_->objects.size(); ++index) {
        const BoundObject& object = bindings_->objects[index];
        context_.common.objects[index] = object.view;
        Target target{.planes = {object.view.data},
                      .size = object.view.size,
                      .begin = object.begin,
                      .access = object.access,
                      .is_private = object.storage == abi::Storage::Private,
                      .is_value = object.storage == abi::Storage::Value,
                      .can_race = object.is_local()};
        if (object.is_local()) {
            target.planes = carve(local_memory_.data(), bindings_->local_bytes, object.begin);
        } else if (object.region != BoundObject::no_region) {
            const Region& region = bindings_->regions[object.region];
            target.shadow = &region.memory->shadow();
            target.can_race = region.is_written;
            if (target.shadow->marks.size() != 0)
                target.planes = {object.view.data, target.shadow->marks.data<std::uint8_t>() + object.begin,
                                 target.shadow->origins.data<abi::Origin>(), target.shadow->blank};
        }
        targets_.push_back(target);
    }
}

void CheckedMemory::begin_group() {
    has_raced_value_ = false;
    if (bindings_->local_bytes != 0)
        std::memset(local_memory_.data(), 0, 3 * bindings_->local_bytes);
}

void CheckedMemory::reset(std::uint32_t object) {
    const Target& target = targets_[object];
    const Planes planes = planes_of(target);
    std::memset(planes.data, 0, target.size);
    std::memset(planes.marks, 0, target.size);
    std::fill_n(planes.origins + target.begin / bytes_per_origin,
                (target.size + bytes_per_origin - 1) / bytes_per_origin, 0);
}

std::span<const std::byte> CheckedMemory::bytes_from(std::uint32_t object, std::uint64_t offset) const {
    const Target& target = targets_[object];
    if (offset >= target.size)
        return {};
    return {planes_of(target).data + offset, target.size - offset};
}

void CheckedMemory::use(std::uint32_t site, abi::Origin origin) {
    if (sites_[site].kind == abi::SiteKind::Branch) {
        group_.has_garbage_barrier |= sites_[site].steers_barrier;
        group_.has_raced_branch |= has_raced_value_;
    }
    if (origin != abi::reported_origin)
        group_.note({.kind = FaultKind::UndefinedUse, .site = site, .detail = origin});
}

inline bool CheckedMemory::admit(const abi::Place& place, std::uint32_t size, abi::Access forbidding) {
    ++work;
    const Target& target = targets_[place.object];
    const auto offset = static_cast<std::uint64_t>(place.offset);
    const bool is_sound = offset < target.size && size <= target.size - offset && place.member == 0 &&
                          place.blame == 0 && sites_[place.site].misalignment(target.begin + offset) == 0 &&
                          target.access != forbidding;
    if (!is_sound && !refuse(place, size, forbidding)) [[unlikely]]
        return false;
    if (is_tracing_ && target.shadow != nullptr && place.object < bindings_->footprints.size()) [[unlikely]]
        bindings_->footprints[place.object].add({target.begin + offset, target.begin + offset + size},
                                                forbidding == abi::Access::ReadOnly);
    return true;
}

/// Notes what is wrong with an access, and tells whether it goes ahead all the same.
bool CheckedMemory::refuse(const abi::Place& place, std::uint32_t size, abi::Access forbidding) {
    const Target& target = targets_[place.object];
    const BoundObject& object = bindings_->objects[place.object];
    const bool writes = forbidding == abi::Access::ReadOnly;
    const auto offset = static_cast<std::uint64_t>(place.offset);
    if (place.blame != 0)
        use(place.site, place.blame);
    const auto note = [&](FaultKind kind, std::int64_t at, std::uint32_t detail = 0) {
        if (place.blame == 0)
            group_.note({kind, place.site, place.object, detail, writes}, at, size);
    };

    const bool is_inside = offset < target.size && size <= target.size - offset;
    const bool member_is_inside = static_cast<std::uint64_t>(place.offset - place.member_offset) < target.size;
    const abi::Member* member = place.member != 0 ? &bindings_->kernel.code().members[place.member] : nullptr;
    if (const auto kind = misplacement(object.view.address != 0, is_inside, member, member_is_inside)) {
        const bool is_in_member = kind == FaultKind::OutsideMember;
        note(*kind, is_in_member ? place.member_offset : place.offset, is_in_member ? place.member : 0);
        return false;
    }
    if (sites_[place.site].misalignment(target.begin + offset) != 0)
        note(FaultKind::Misaligned, place.offset);
    if (target.access != forbidding)
        return true;
    note(FaultKind::Forbidden, place.offset);
    return !writes || (object.storage == abi::Storage::Buffer && target.can_race);
}

void CheckedMemory::give_reported(std::uint32_t size) {
    std::memset(context_.poison.data(), all_undefined, size);
    context_.origin = abi::reported_origin;
}

abi::Origin CheckedMemory::intern(abi::Origin stored, const abi::Place& place) {
    abi::Origin& origin = origins_[std::uint64_t{stored} << 32 | place.site << 16 | place.object];
    if (origin == 0)
        origin = stored == 0 ? origin_of_read(*bindings_, place.object, place.site)
                             : origin_after_store(*bindings_, stored, place.object, place.site);
    return origin;
}

void CheckedMemory::read_poison(const abi::Place& place, std::uint32_t size) {
    const Target& target = targets_[place.object];
    const Planes planes = planes_of(target);
    const std::vector<bool>& padding = bindings_->kernel.padding(sites_[place.site].type);
    std::optional<std::uint32_t> culprit;
    for (std::uint32_t byte = size; byte-- > 0;) {
        context_.poison[byte] = planes.marks[place.offset + byte] ^ planes.blank;
        if (context_.poison[byte] != 0 && (!culprit || byte >= padding.size() || !padding[byte]))
            culprit = byte;
    }
    const abi::Origin stored = planes.origins[(target.begin + place.offset + culprit.value_or(0)) / bytes_per_origin];
    context_.origin = stored != 0 ? stored : intern(0, place);
}

/// The host may read a whole struct without being hurt by its padding.
void CheckedMemory::spare_padding(const abi::Place& place, std::uint32_t size) {
    const std::vector<bool>& of_value = bindings_->kernel.padding(sites_[place.site].type);
    const std::vector<bool>& of_element = bindings_->kernel.padding(bindings_->declaration(place.object).type);
    for (std::uint32_t byte = 0; byte < size; ++byte)
        if ((byte < of_value.size() && of_value[byte]) ||
            (!of_element.empty() && of_element[(place.offset + byte) % of_element.size()]))
            context_.poison[byte] = 0;
}

void CheckedMemory::write_poison(const abi::Place& place, std::uint32_t size) {
    const Target& target = targets_[place.object];
    const Planes planes = planes_of(target);
    abi::Origin origin = context_.origin;
    if (target.shadow != nullptr) {
        spare_padding(place, size);
        if (!all_equal(context_.poison.data(), size, 0)) {
            raise(target.shadow->has_origins);
            raise(target.shadow->has_marks);
            origin = origin == abi::reported_origin ? origin : intern(origin, place);
        }
    }
    for (std::uint32_t byte = 0; byte < size; ++byte) {
        planes.marks[place.offset + byte] = context_.poison[byte] ^ planes.blank;
        if (context_.poison[byte] != 0)
            planes.origins[(target.begin + place.offset + byte) / bytes_per_origin] = origin;
    }
}

template <std::uint32_t fixed_size>
void CheckedMemory::load_sized(const abi::Place& place, std::uint32_t any_size, bool is_by_copy) {
    const std::uint32_t size = fixed_size != 0 ? fixed_size : any_size;
    if (!admit(place, size, abi::Access::WriteOnly)) {
        std::memset(context_.value.data(), 0, size);
        return give_reported(size);
    }
    const Target& target = targets_[place.object];
    const Planes planes = planes_of(target);
    std::memcpy(context_.value.data(), planes.data + place.offset, size);
    if (target.can_race) {
        traces_[place.site] = {traces_[place.site].changed_at, work, place.object, place.offset};
        if (place.blame == 0 && races_.check({place.site, place.object, static_cast<std::uint64_t>(place.offset), size,
                                              AccessKind::Read, is_by_copy})) {
            has_raced_value_ = true;
            return give_reported(size);
        }
    }
    if (place.blame != 0)
        give_reported(size);
    else if (target.is_value || (target.shadow != nullptr && target.shadow->is_defined()) ||
             all_equal(planes.marks + place.offset, size, planes.blank))
        std::memset(context_.poison.data(), 0, size);
    else
        read_poison(place, size);
}

template <std::uint32_t fixed_size>
void CheckedMemory::store_sized(const abi::Place& place, std::uint32_t any_size, bool is_by_copy) {
    const std::uint32_t size = fixed_size != 0 ? fixed_size : any_size;
    if (!admit(place, size, abi::Access::ReadOnly))
        return;
    const Target& target = targets_[place.object];
    const Planes planes = planes_of(target);
    std::byte* data = planes.data + place.offset;
    if (target.can_race && place.blame == 0)
        races_.check({place.site, place.object, static_cast<std::uint64_t>(place.offset), size, AccessKind::Write,
                      is_by_copy, data, context_.value.data()});
    else if (target.shadow != nullptr)
        races_.save(bindings_->objects[place.object].region, target.begin + place.offset, size);
    if (std::memcmp(data, context_.value.data(), size) != 0)
        traces_[place.site].changed_at = work;
    std::memcpy(data, context_.value.data(), size);

    if (target.shadow != nullptr && planes.blank != 0)
        raise(target.shadow->has_marks);
    if (!all_equal(context_.poison.data(), size, 0))
        write_poison(place, size);
    else if (target.shadow == nullptr || !target.shadow->is_defined())
        std::memset(planes.marks + place.offset, planes.blank, size);
}

void CheckedMemory::load(const abi::Place& place, std::uint32_t size, bool is_by_copy) {
    with_size(size, [&](auto fixed) { load_sized<fixed>(place, size, is_by_copy); });
}

void CheckedMemory::store(const abi::Place& place, std::uint32_t size, bool is_by_copy) {
    with_size(size, [&](auto fixed) { store_sized<fixed>(place, size, is_by_copy); });
}

void CheckedMemory::atomic(const abi::Place& place) {
    const auto [word, operand, expected, order, scope, blame, unused] = context_.words;
    const int operation = static_cast<int>(word);
    const std::uint32_t size = sites_[place.site].size;
    const bool may_write = operation != GRIDSAN_ATOMIC_LOAD;
    std::memset(context_.value.data(), 0, sizeof operand);
    std::memset(context_.poison.data(), 0, sizeof operand);
    if (!admit(place, size, may_write ? abi::Access::ReadOnly : abi::Access::WriteOnly))
        return give_reported(size);

    const Target& target = targets_[place.object];
    const Planes planes = planes_of(target);
    std::byte* data = planes.data + place.offset;
    if (may_write && target.shadow != nullptr)
        races_.save(bindings_->objects[place.object].region, target.begin + place.offset, size);
    const bool is_shared =
        is_parallel_ && target.shadow != nullptr && reinterpret_cast<std::uintptr_t>(data) % size == 0;
    std::uint64_t old = 0;
    std::uint64_t result = 0;
    bool writes = false;
    const auto apply = [&]<class Word>(Word narrow_operand) {
        old = apply_atomic<Word>(data, is_shared, operation, narrow_operand, expected);
        result = atomic_result<Word>(operation, old, narrow_operand, expected);
        writes = atomic_writes<Word>(operation, old, expected);
    };
    size == sizeof operand ? apply(operand) : apply(static_cast<std::uint32_t>(operand));
    std::memcpy(context_.value.data(), &old, sizeof old);
    traces_[place.site] = {result != old ? work : traces_[place.site].changed_at, work, place.object, place.offset};

    if (target.can_race && place.blame == 0) {
        races_.check({place.site, place.object, static_cast<std::uint64_t>(place.offset), size,
                      writes ? AccessKind::AtomicWrite : AccessKind::AtomicRead, false, context_.value.data(),
                      writes ? reinterpret_cast<const std::byte*>(&result) : nullptr});
        group_.ordering.atomic(data, target.shadow == nullptr, operation, writes, static_cast<int>(order),
                               static_cast<int>(scope));
    }
    update_atomic_poison(place, operation, writes, blame);
}

/// Leaves the old value's poison in the context. An update passes it on; a replacement does not.
void CheckedMemory::update_atomic_poison(const abi::Place& place, int operation, bool writes,
                                         abi::Origin operand_blame) {
    const Target& target = targets_[place.object];
    const Planes planes = planes_of(target);
    const std::uint32_t size = sites_[place.site].size;
    const bool was_defined = target.is_value || (target.shadow != nullptr && target.shadow->is_defined()) ||
                             all_equal(planes.marks + place.offset, size, planes.blank);
    if (was_defined && operand_blame == 0)
        return;
    // Shadows are not updated atomically, so the order of groups would show.
    races_.crossed_groups |= target.shadow != nullptr;
    if (!was_defined)
        read_poison(place, size);
    const abi::Origin old_origin = was_defined ? 0 : context_.origin;
    if (writes) {
        const bool replaces = operation == GRIDSAN_ATOMIC_STORE || operation == GRIDSAN_ATOMIC_EXCHANGE;
        context_.origin = operand_blame != 0 || replaces ? operand_blame : old_origin;
        std::memset(context_.poison.data(), context_.origin != 0 ? all_undefined : 0, size);
        if (target.shadow != nullptr)
            raise(target.shadow->has_marks);
        write_poison(place, size);
    }
    context_.origin = old_origin;
    std::memset(context_.poison.data(), was_defined ? 0 : all_undefined, size);
}

} // namespace gridsan::runtime
