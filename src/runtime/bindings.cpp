#include "runtime/bindings.h"

#include "abi/device_limits.h"
#include "runtime/memory/addresses.h"
#include "runtime/memory/shadow.h"

#include <algorithm>
#include <cstring>
#include <numeric>

namespace gridsan::runtime {
namespace {

/// Sets `size` bytes aside in an arena and returns where they begin.
std::uint64_t allot(std::uint64_t& arena_size, std::uint64_t size) {
    constexpr std::uint64_t alignment = 64;
    return std::exchange(arena_size, arena_size + (size + alignment - 1) / alignment * alignment);
}

} // namespace

Bindings::Bindings(const Launch& launch, Kernel& kernel)
    : launch(launch), kernel(kernel), objects(kernel.code().objects.size()) {
    for (std::uint32_t index = 1; index < objects.size(); ++index)
        bind(index);
}

const abi::Object& Bindings::declaration(std::uint32_t object) const {
    static const auto* adopted =
        new abi::Object{.storage = abi::Storage::Buffer, .space = abi::Space::Global, .granule = 1};
    return object < kernel.code().objects.size() ? kernel.code().objects[object] : *adopted;
}

void Bindings::bind(std::uint32_t index) {
    const abi::Object& declared = declaration(index);
    BoundObject& bound = objects[index];
    bound.storage = declared.storage;
    bound.view.size = declared.size;
    bound.view.space = static_cast<std::int64_t>(declared.space);
    bound.view.address = address_of_tag(first_variable_tag + index);
    switch (declared.storage) {
    case abi::Storage::Value: {
        const auto& bytes = std::get<ValueArgument>(launch.arguments[index - 1]);
        bound.view.data = const_cast<std::byte*>(bytes.data());
        bound.view.size = bytes.size();
        bound.access = abi::Access::ReadOnly;
        break;
    }
    case abi::Storage::Buffer:
        bind_memory(bound, std::get<MemoryArgument>(launch.arguments[index - 1]), declared);
        break;
    case abi::Storage::LocalArgument:
        bound.view.size = std::get<LocalArgument>(launch.arguments[index - 1]).size;
        [[fallthrough]];
    case abi::Storage::Local: bound.begin = allot(local_bytes, bound.view.size); break;
    case abi::Storage::Private: bound.begin = allot(private_bytes, bound.view.size); break;
    case abi::Storage::Static:
        bind_memory(bound, {.memory = static_memory(declared), .size = declared.size}, declared);
        break;
    default: break;
    }
}

void Bindings::bind_memory(BoundObject& bound, const MemoryArgument& argument, const abi::Object& declared) {
    bound.was_freed = argument.was_freed;
    if (!argument.memory) {
        bound.view = {};
        return;
    }
    bound.begin = argument.begin;
    bound.access = declared.space == abi::Space::Constant ? abi::Access::ReadOnly : argument.access;
    bound.is_image = argument.image.has_value();
    bound.view.data = argument.memory->data() + argument.begin;
    bound.view.size = argument.size;
    bound.view.address = argument.memory->shadow().address + argument.begin;
    bound.view.pointer_offset = argument.pointer_offset;
    bound.view.image = argument.image.value_or(ImageLayout{});
    has_pointer_offsets |= argument.pointer_offset != 0;

    bound.region = std::ranges::find(regions, argument.memory, &Region::memory) - regions.begin();
    has_aliases |= bound.region < regions.size();
    if (bound.region == regions.size())
        regions.push_back({argument.memory});
    Region& region = regions[bound.region];
    region.granule = std::gcd<std::uint64_t>(std::min(region.granule, declared.granule), argument.begin);
    const bool is_fixed = declared.storage == abi::Storage::Static && declared.space == abi::Space::Constant;
    region.is_written |= !is_fixed && (declared.is_written || kernel.code().writes_anywhere);
    region.was_defined = argument.memory->shadow().is_defined();
    if (region.is_written || !region.was_defined || !kernel.loose_objects.empty())
        argument.memory->shadow().reserve(argument.memory->size());
}

std::shared_ptr<Memory> Bindings::static_memory(const abi::Object& declared) {
    if (const auto given = launch.variables.find(declared.symbol); given != launch.variables.end())
        return given->second;
    std::shared_ptr<Memory>& memory = launch.program->state().statics[declared.symbol];
    if (memory)
        return memory;
    memory = Memory::allocate(declared.size, {.name = declared.name});
    std::memcpy(memory->data(), declared.initial_bytes.data(), declared.initial_bytes.size());
    for (const abi::Relocation& relocation : declared.relocations) {
        const std::uint64_t address =
            static_memory(declaration(relocation.object))->shadow().address + relocation.offset;
        std::memcpy(memory->data() + relocation.at, &address, sizeof address);
    }
    memory->host_wrote(0, declared.size);
    return memory;
}

std::uint32_t Bindings::adopt(std::shared_ptr<Memory> memory) {
    BoundObject bound{.storage = abi::Storage::Buffer};
    bound.view.space = static_cast<std::int64_t>(abi::Space::Global);
    const std::uint64_t size = memory->size();
    bind_memory(bound, {.memory = std::move(memory), .size = size}, declaration(objects.size()));
    objects.push_back(bound);
    return objects.size() - 1;
}

} // namespace gridsan::runtime
