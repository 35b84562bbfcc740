#include "runtime/memory/addresses.h"

#include "support/immortal.h"

#include <map>
#include <mutex>

namespace gridsan::runtime {
namespace {

constexpr std::uint64_t tag_count = 1ULL << (64 - address_tag_shift);

struct AllocationTable {
    struct Entry {
        std::weak_ptr<Memory> memory;
        std::uint64_t size;
    };

    std::mutex mutex;
    std::map<std::uint64_t, Entry> by_address;
    std::uint64_t next_tag = first_allocation_tag;
};

AllocationTable& allocations() {
    return immortal<AllocationTable>();
}

} // namespace

std::uint64_t register_allocation(const std::shared_ptr<Memory>& memory) {
    AllocationTable& table = allocations();
    const std::lock_guard lock(table.mutex);
    auto address = reinterpret_cast<std::uint64_t>(memory->data());
    if (!memory->description().is_shared_virtual) {
        do {
            address = address_of_tag(table.next_tag);
            table.next_tag = table.next_tag + 1 < tag_count ? table.next_tag + 1 : first_allocation_tag;
        } while (table.by_address.contains(address));
    }
    table.by_address[address] = {memory, memory->size()};
    return address;
}

void unregister_allocation(std::uint64_t address) {
    AllocationTable& table = allocations();
    const std::lock_guard lock(table.mutex);
    table.by_address.erase(address);
}

std::shared_ptr<Memory> find_allocation(std::uint64_t address) {
    const std::uint64_t inside = tag_of(address) >= first_allocation_tag ? address_of_tag(tag_of(address)) : address;
    AllocationTable& table = allocations();
    const std::lock_guard lock(table.mutex);
    auto entry = table.by_address.upper_bound(inside);
    if (entry == table.by_address.begin())
        return nullptr;
    --entry;
    return inside - entry->first <= entry->second.size ? entry->second.memory.lock() : nullptr;
}

bool is_dangling(std::uint64_t address) {
    if (tag_of(address) < first_allocation_tag || find_allocation(address))
        return false;
    const std::lock_guard lock(allocations().mutex);
    return tag_of(address) < allocations().next_tag;
}

} // namespace gridsan::runtime
