#include "opencl/commands/transfer.h"

#include <bit>
#include <cstring>

namespace gridsan::opencl {
namespace {

runtime::Memory* memory_of(const Place& place) {
    return place.allocation ? place.allocation->memory.get() : nullptr;
}

std::byte* address_in(const runtime::Memory* memory, std::size_t offset) {
    return memory ? memory->data() + offset : reinterpret_cast<std::byte*>(offset);
}

void add_use(Command& command, const Place& place, bool reads, bool writes) {
    if (place.allocation)
        // Mapped shared virtual memory is host memory, and may be given to a transfer as such.
        command.uses.push_back({place.allocation, place.owner, {place.region, reads, writes}, !place.owner});
    else
        command.host_uses.push_back({place.region, writes});
}

void copy_run(runtime::Memory* source, std::size_t from, runtime::Memory* target, std::size_t to, std::size_t size,
              const HostTrace& where) {
    if (source && target) {
        target->copy_from(to, *source, from, size);
        return;
    }
    std::memmove(address_in(target, to), address_in(source, from), size);
    if (source)
        source->host_read(from, size, where);
    if (target)
        target->host_wrote(to, size);
}

void repeat_pattern(std::byte* target, std::size_t size, std::span<const std::byte> pattern) {
    std::memcpy(target, pattern.data(), pattern.size());
    for (std::size_t filled = pattern.size(); filled < size; filled *= 2)
        std::memcpy(target + filled, target, std::min(filled, size - filled));
}

} // namespace

Place::Place(MemoryObject& object, const Region& in_allocation)
    : allocation(object.allocation), owner(object.shared()), region(in_allocation) {}

Place::Place(const Context& context, const void* pointer, const Region& from_pointer) {
    require(pointer, CL_INVALID_VALUE, "the host pointer is null");
    const SvmPlace svm = context.find_svm(pointer);
    allocation = svm.allocation;
    region = from_pointer.shifted(allocation ? svm.offset : reinterpret_cast<std::uintptr_t>(pointer));
    require(region.end() >= region.offset, CL_INVALID_VALUE, "the size is impossibly large");
    if (allocation)
        require(region.end() <= allocation->memory->size(), CL_INVALID_VALUE,
                "it reaches byte {} of a shared virtual allocation of {} bytes", region.end(),
                allocation->memory->size());
}

std::shared_ptr<Command> copy_command(cl_command_type type, const Place& from, const Place& to) {
    auto command = std::make_shared<Command>(type);
    if (from.region.bytes() == 0)
        return command;
    // Reading a CL_MEM_USE_HOST_PTR buffer into its own memory is allowed, and so is writing it from there.
    const bool is_own_memory = !from.owner != !to.owner && from.region == to.region;
    require(from.allocation != to.allocation || is_own_memory || !from.region.overlaps(to.region), CL_MEM_COPY_OVERLAP,
            "the source and the destination overlap");
    add_use(*command, from, true, false);
    add_use(*command, to, false, true);
    command->action = [source = memory_of(from), target = memory_of(to), from = from.region, to = to.region,
                       &where = command->enqueued] {
        if (from.is_contiguous() && to.is_contiguous())
            copy_run(source, from.offset, target, to.offset, from.bytes(), where);
        else
            for (std::size_t row = 0; row < from.rows(); ++row)
                copy_run(source, from.row_start(row), target, to.row_start(row), from.size[0], where);
    };
    return command;
}

std::span<const std::byte> checked_pattern(const void* pattern, std::size_t pattern_size, std::size_t offset,
                                           std::size_t size) {
    require(pattern, CL_INVALID_VALUE, "the pattern is null");
    require(std::has_single_bit(pattern_size) && pattern_size <= sizeof(cl_long16), CL_INVALID_VALUE,
            "the pattern has {} bytes, which is not a power of two up to 128", pattern_size);
    require(offset % pattern_size == 0 && size % pattern_size == 0, CL_INVALID_VALUE,
            "the start and the size ({}) must be multiples of the pattern's {} bytes", size, pattern_size);
    return {static_cast<const std::byte*>(pattern), pattern_size};
}

std::shared_ptr<Command> fill_command(cl_command_type type, const Place& place, std::span<const std::byte> pattern) {
    auto command = std::make_shared<Command>(type);
    if (place.region.bytes() == 0)
        return command;
    add_use(*command, place, false, true);
    command->action = [memory = memory_of(place), region = place.region,
                       pattern = std::vector(pattern.begin(), pattern.end())] {
        region.for_each_run([&](std::size_t start, std::size_t size) {
            repeat_pattern(address_in(memory, start), size, pattern);
            if (memory)
                memory->host_wrote(start, size);
        });
    };
    return command;
}

std::shared_ptr<Command> map_command(cl_command_type type, const Place& place,
                                     const std::shared_ptr<Mapping>& mapping) {
    auto command = std::make_shared<Command>(type);
    command->uses.push_back({place.allocation, place.owner, {place.region, true, mapping->writes()}, true});
    command->action = [&allocation = *place.allocation, mapping] {
        mapping->open(*allocation.memory, allocation.is_untouched(mapping->region()));
        allocation.note_touched(mapping->region());
        for (const auto& open : allocation.mappings) {
            const auto other = open.lock();
            if (other && (other->writes() || mapping->writes()) && other->region().overlaps(mapping->region())) {
                other->expect_changes();
                mapping->expect_changes();
            }
        }
        allocation.mappings.push_back(mapping);
    };
    return command;
}

std::shared_ptr<Command> unmap_command(cl_command_type type, const Place& place,
                                       const std::shared_ptr<Mapping>& mapping) {
    auto command = std::make_shared<Command>(type);
    command->uses.push_back({place.allocation, place.owner, {place.region, false, mapping->writes()}, true});
    command->action = [&allocation = *place.allocation, mapping] {
        if (mapping->close(*allocation.memory))
            allocation.lost_writes.push_back(mapping);
        std::erase_if(allocation.mappings, [&](const auto& open) { return open.expired() || open.lock() == mapping; });
    };
    return command;
}

std::shared_ptr<Command> migrate_command(cl_command_type type, cl_mem_migration_flags flags) {
    require((flags & ~(CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED)) == 0, CL_INVALID_VALUE,
            "the migration flags {:#x} hold an unknown flag", flags);
    return std::make_shared<Command>(type);
}

} // namespace gridsan::opencl
