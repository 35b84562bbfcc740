#pragma once

#include "opencl/objects/context.h"
#include "opencl/objects/image.h"
#include "opencl/runtime_terms.h"

namespace gridsan::opencl {

/// Refuses flags that are unknown or contradict each other.
void require_memory_flags(cl_mem_flags flags);

/// A buffer, sub-buffer or image.
class MemoryObject : public ObjectOf<MemoryObject, cl_mem> {
public:
    static constexpr ObjectKind object_kind{"memory object", CL_INVALID_MEM_OBJECT};

    /// A buffer.
    MemoryObject(Context& owner, cl_mem_flags given, std::size_t bytes, void* host);
    /// An image with storage of its own.
    MemoryObject(Context& owner, cl_mem_flags given, const Image& shape, void* host);
    /// A view of part of a buffer.
    MemoryObject(MemoryObject& buffer, cl_mem_flags given, std::size_t origin, std::size_t bytes);
    ~MemoryObject() override;

    static MemoryObject& buffer_from(cl_mem handle);
    static MemoryObject& image_from(cl_mem handle);

    /// These check a part of the object, and give its place in the allocation.
    [[nodiscard]] Region locate(std::size_t start, std::size_t bytes) const;
    [[nodiscard]] Region locate(const Region& region) const;
    [[nodiscard]] Region locate_pixels(const std::size_t* origin, const std::size_t* extent) const;

    void set_properties(const cl_mem_properties* list);

    /// Refuses what the CL_MEM_HOST_* flags forbid.
    void require_host_access(bool reads, bool writes) const;

    const std::shared_ptr<Context> context;
    const std::shared_ptr<MemoryObject> parent;
    cl_mem_flags flags;
    std::shared_ptr<Allocation> allocation;
    std::size_t offset = 0; ///< In the allocation.
    std::size_t size = 0;
    std::optional<Image> image;
    std::vector<cl_mem_properties> properties;
    HostMappings mappings;

private:
    void require_host_pointer(const void* host, std::size_t bytes) const;
    void use_host_memory(void* host);
    void copy_in(const void* host, const Region& from, const Region& to);
};

} // namespace gridsan::opencl
