#include "opencl/objects/memory_object.h"

#include "findings/wording.h"
#include "opencl/commands/scheduler.h"
#include "opencl/objects/device.h"
#include "support/host_process.h"

#include <bit>
#include <cstring>

namespace gridsan::opencl {
namespace {

constexpr cl_mem_flags kernel_flags = CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;
constexpr cl_mem_flags host_flags = CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS;
constexpr cl_mem_flags storage_flags = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;

cl_mem_flags checked_flags(cl_mem_flags flags) {
    require_memory_flags(flags);
    return flags != 0 ? flags : CL_MEM_READ_WRITE;
}

/// A view may narrow its buffer's flags, and inherits those that it does not give.
cl_mem_flags inherited_flags(cl_mem_flags given, cl_mem_flags parent) {
    require_memory_flags(given);
    require((given & storage_flags) == 0, CL_INVALID_VALUE, "a view of a buffer takes no CL_MEM_*_HOST_PTR flag");
    const auto inherit = [&](cl_mem_flags group, bool is_narrower) {
        const cl_mem_flags own = given & group;
        require(own == 0 || own == (parent & group) || is_narrower, CL_INVALID_VALUE,
                "the flags {:#x} allow access that the parent buffer's flags {:#x} forbid", given, parent);
        return own != 0 ? own : parent & group;
    };
    return inherit(kernel_flags, kernel_access(parent) == abi::Access::ReadWrite) |
           inherit(host_flags, (parent & host_flags) == 0 || (given & CL_MEM_HOST_NO_ACCESS) != 0) |
           (parent & storage_flags);
}

} // namespace

void require_memory_flags(cl_mem_flags flags) {
    require((flags & ~(kernel_flags | host_flags | storage_flags | CL_MEM_KERNEL_READ_AND_WRITE)) == 0,
            CL_INVALID_VALUE, "the memory flags {:#x} hold an unknown flag", flags);
    require(std::popcount(flags & kernel_flags) <= 1, CL_INVALID_VALUE,
            "CL_MEM_READ_WRITE, CL_MEM_READ_ONLY and CL_MEM_WRITE_ONLY exclude each other");
    require(std::popcount(flags & host_flags) <= 1, CL_INVALID_VALUE, "the CL_MEM_HOST_* flags exclude each other");
    require((flags & CL_MEM_USE_HOST_PTR) == 0 || (flags & storage_flags) == CL_MEM_USE_HOST_PTR, CL_INVALID_VALUE,
            "CL_MEM_USE_HOST_PTR excludes CL_MEM_ALLOC_HOST_PTR and CL_MEM_COPY_HOST_PTR");
}

MemoryObject::MemoryObject(Context& owner, cl_mem_flags given, std::size_t bytes, void* host)
    : context(owner.shared()), flags(checked_flags(given)), size(bytes) {
    require_host_pointer(host, size);
    if ((flags & CL_MEM_USE_HOST_PTR) != 0) {
        use_host_memory(host);
        return;
    }
    allocation = Allocation::make(size);
    if (host)
        copy_in(host, Region::linear(0, size), Region::linear(0, size));
}

MemoryObject::MemoryObject(Context& owner, cl_mem_flags given, const Image& shape, void* host)
    : context(owner.shared()), flags(checked_flags(given)), size(shape.whole().end()), image(shape) {
    require_host_pointer(host, size);
    if ((flags & CL_MEM_USE_HOST_PTR) != 0) {
        use_host_memory(host);
        return;
    }
    image->set_pitches(0, 0);
    size = image->whole().end();
    allocation = Allocation::make(size);
    if (host)
        copy_in(host, shape.whole(), image->whole());
}

MemoryObject::MemoryObject(MemoryObject& buffer, cl_mem_flags given, std::size_t origin, std::size_t bytes)
    : context(buffer.context), parent(buffer.shared()), flags(inherited_flags(given, buffer.flags)),
      allocation(buffer.allocation), offset(buffer.locate(origin, bytes).offset), size(bytes) {}

MemoryObject::~MemoryObject() {
    // The callback tells the host that the commands on this object are over.
    if (has_destruction_callbacks())
        for (const auto& command : allocation->history.commands())
            host_learns_of(command->past);
}

void MemoryObject::require_host_pointer(const void* host, std::size_t bytes) const {
    const bool is_wanted = (flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) != 0;
    require(host || !is_wanted, CL_INVALID_HOST_PTR, "the flags ask for host memory, but `host_ptr` is null");
    require(!host || is_wanted, CL_INVALID_HOST_PTR,
            "`host_ptr` is given without CL_MEM_COPY_HOST_PTR or CL_MEM_USE_HOST_PTR");
    if (host && bytes <= limits::allocation_bytes() && !is_readable(host, bytes))
        refuse(CL_INVALID_HOST_PTR, fmt::format("`host_ptr` does not point to {}", findings::byte_size(bytes)));
}

void MemoryObject::use_host_memory(void* host) {
    const SvmPlace place = context->find_svm(host);
    allocation = place.allocation ? place.allocation : Allocation::borrow(host, size);
    offset = place.offset;
    require(size > 0 && size <= allocation->memory->size() - offset, CL_INVALID_BUFFER_SIZE,
            "{} bytes do not fit the shared virtual allocation at `host_ptr`", size);
}

void MemoryObject::copy_in(const void* host, const Region& from, const Region& to) {
    const auto* source = static_cast<const std::byte*>(host);
    for (std::size_t row = 0; row < to.rows(); ++row)
        std::memcpy(allocation->memory->data() + to.row_start(row), source + from.row_start(row), to.size[0]);
    allocation->memory->host_wrote(0, size);
    allocation->note_touched(to);
}

MemoryObject& MemoryObject::buffer_from(cl_mem handle) {
    MemoryObject& object = from(handle);
    require(!object.image, CL_INVALID_MEM_OBJECT, "an image is given where a buffer is needed");
    return object;
}

MemoryObject& MemoryObject::image_from(cl_mem handle) {
    MemoryObject& object = from(handle);
    require(object.image.has_value(), CL_INVALID_MEM_OBJECT, "a buffer is given where an image is needed");
    return object;
}

Region MemoryObject::locate(std::size_t start, std::size_t bytes) const {
    if (start > size || bytes > size - start)
        refuse(CL_INVALID_VALUE, fmt::format("{} at offset {} do not fit a buffer of {}", findings::byte_size(bytes),
                                             findings::thousands(start), findings::byte_size(size)));
    return Region::linear(offset + start, bytes);
}

Region MemoryObject::locate(const Region& region) const {
    return {locate(region.offset, region.end() - region.offset).offset, region.size, region.row_pitch,
            region.slice_pitch};
}

Region MemoryObject::locate_pixels(const std::size_t* origin, const std::size_t* extent) const {
    return image->part(origin, extent).shifted(offset);
}

void MemoryObject::set_properties(const cl_mem_properties* list) {
    properties = copy_properties(list);
    require(properties.size() <= 1, CL_INVALID_PROPERTY, "the device has no memory properties");
}

void MemoryObject::require_host_access(bool reads, bool writes) const {
    require((flags & CL_MEM_HOST_NO_ACCESS) == 0, CL_INVALID_OPERATION, "it was created with CL_MEM_HOST_NO_ACCESS");
    require(!reads || (flags & CL_MEM_HOST_WRITE_ONLY) == 0, CL_INVALID_OPERATION,
            "the host reads memory that was created with CL_MEM_HOST_WRITE_ONLY");
    require(!writes || (flags & CL_MEM_HOST_READ_ONLY) == 0, CL_INVALID_OPERATION,
            "the host writes memory that was created with CL_MEM_HOST_READ_ONLY");
}

} // namespace gridsan::opencl
