#pragma once

#include "abi/program_info.h"
#include "opencl/checks/access_history.h"
#include "opencl/objects/mapping.h"
#include "runtime/memory/memory.h"

namespace gridsan::opencl {

/// The storage behind a memory object and its sub-buffers, or behind a shared virtual pointer.
struct Allocation {
    /// Throws a Refusal if there is no room.
    static std::shared_ptr<Allocation> make(std::size_t size, bool is_shared_virtual = false);
    static std::shared_ptr<Allocation> borrow(void* data, std::size_t size);

    Allocation() = default;
    Allocation(const Allocation&) = delete;
    ~Allocation();

    /// Where a region of it lies in the host's address space.
    [[nodiscard]] Region addresses(const Region& region) const {
        return region.shifted(reinterpret_cast<std::uintptr_t>(memory->data()));
    }

    void note_touched(const Region& region);
    [[nodiscard]] bool is_untouched(const Region& region) const;

    std::shared_ptr<runtime::Memory> memory;
    bool is_borrowed = false;
    abi::Access svm_access{};
    AccessHistory history;
    std::vector<std::weak_ptr<Mapping>> mappings;      ///< Those whose map command has run, and no unmap command.
    std::vector<std::shared_ptr<Mapping>> lost_writes; ///< See Mapping::close. Reported once a command reads them.
    HostMappings svm_mappings;

private:
    std::size_t touched_begin_ = SIZE_MAX;
    std::size_t touched_end_ = 0;
};

} // namespace gridsan::opencl
