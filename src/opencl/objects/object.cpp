#include "opencl/objects/object.h"

#include "opencl/checks/misuse.h"
#include "support/immortal.h"

#include <atomic>
#include <deque>
#include <unordered_set>

namespace gridsan::opencl {

/// What a handle points to. Never freed, because loaders read the table's address even through a stale handle.
struct HandleSlot {
    const cl_icd_dispatch* dispatch = &dispatch_table();
    const ObjectKind* kind = nullptr;
    Object* object = nullptr;
    std::shared_ptr<Object> owner; ///< While `references` is not 0.
    cl_uint references = 0;
    HostTrace created;
    HostTrace released;
};

namespace {

/// A stale handle is recognised until this many other objects have been destroyed.
constexpr std::size_t remembered_handles = 16384;

struct Registry {
    std::deque<HandleSlot> slots;
    std::unordered_set<const void*> addresses;
    std::deque<HandleSlot*> vacant;
    std::atomic<bool> null_is_excused = false;

    HandleSlot* take() {
        if (vacant.size() <= remembered_handles) {
            addresses.insert(&slots.emplace_back());
            return &slots.back();
        }
        HandleSlot* slot = vacant.front();
        vacant.pop_front();
        *slot = {};
        return slot;
    }
};

Refusal released_refusal(const HandleSlot& slot, cl_int code) {
    Refusal refusal{code, fmt::format("the {} has already been released", slot.kind->noun)};
    add_related(refusal.related, slot.released, "its last reference was released here");
    add_related(refusal.related, slot.created, "it was created here");
    refusal.cause = {"released-handle", "each release gives up one reference, and none was left",
                     "release it once, after its last use, or retain it for each further owner"};
    return refusal;
}

} // namespace

Object::Object(const ObjectKind& kind) : slot_(immortal<Registry>().take()) {
    slot_->kind = &kind;
    slot_->object = this;
    slot_->created = Call::current().trace();
}

Object::~Object() {
    slot_->object = nullptr;
    immortal<Registry>().vacant.push_back(slot_);
    while (!destruction_callbacks_.empty()) {
        Call::current().afterwards(std::move(destruction_callbacks_.back()));
        destruction_callbacks_.pop_back();
    }
}

Object& Object::find(const void* handle, const ObjectKind& kind, cl_int code) {
    const auto& registry = immortal<Registry>();
    if (!handle)
        refuse(code, fmt::format("the {} is null", kind.noun), registry.null_is_excused ? Blame::None : Blame::Error);
    require(registry.addresses.contains(handle), code, "the value given as the {} is no handle of this platform",
            kind.noun);
    const auto& slot = *static_cast<const HandleSlot*>(handle);
    require(slot.kind == &kind, code, "the value given as the {} is the handle of another kind of object ({})",
            kind.noun, slot.kind->noun);
    if (!slot.object)
        throw released_refusal(slot, code);
    return *slot.object;
}

void Object::retain() {
    if (slot_->references++ == 0)
        slot_->owner = shared_from_this();
}

void Object::release() {
    if (slot_->references == 0)
        throw released_refusal(*slot_, kind().invalid);
    if (--slot_->references > 0)
        return;
    slot_->released = Call::current().trace();
    slot_->owner.reset();
}

void Object::check_retained() const {
    if (slot_->references > 0)
        return;
    Refusal fault = released_refusal(*slot_, kind().invalid);
    report_misuse("released", Call::current().trace(),
                  {.message = fmt::format("{}: {}", Call::current().function(), fault.reason),
                   .related = std::move(fault.related),
                   .cause = std::move(fault.cause)});
}

cl_uint Object::references() const {
    return slot_->references;
}

const ObjectKind& Object::kind() const {
    return *slot_->kind;
}

const HostTrace& Object::created() const {
    return slot_->created;
}

void excuse_null_handles() {
    immortal<Registry>().null_is_excused = true;
}

std::vector<const Object*> retained_objects() {
    std::vector<const Object*> objects;
    for (const auto& slot : immortal<Registry>().slots)
        if (slot.references > 0)
            objects.push_back(slot.object);
    return objects;
}

} // namespace gridsan::opencl
