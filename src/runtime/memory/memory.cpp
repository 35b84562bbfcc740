#include "runtime/memory/memory.h"

#include "abi/device_limits.h"
#include "runtime/describe/undefined_values.h"
#include "runtime/memory/addresses.h"
#include "runtime/memory/shadow.h"

#include <algorithm>
#include <cstring>
#include <map>

#if __has_feature(thread_sanitizer)
extern "C" void AnnotateBenignRaceSized(const char* file, int line, const volatile void* at, std::size_t size,
                                        const char* description);
#endif

namespace gridsan::runtime {
namespace {

/// Groups run side by side, so a racy kernel really races on its memory until Speculation takes the try back.
void exempt_from_thread_sanitizer([[maybe_unused]] const void* at, [[maybe_unused]] std::size_t size) {
#if __has_feature(thread_sanitizer)
    AnnotateBenignRaceSized(__FILE__, __LINE__, at, size, "a kernel's memory");
#endif
}

} // namespace

void Memory::Shadow::reserve(std::size_t size) {
    for (Pages* pages : {&marks, &origins}) {
        if (pages->size() >= size + bytes_per_origin)
            continue;
        pages->reserve(size + bytes_per_origin);
        exempt_from_thread_sanitizer(pages->data(), pages->size());
    }
}

void Memory::Shadow::reset(std::uint8_t new_blank) {
    if (has_marks.exchange(false))
        marks.clear();
    if (has_origins.exchange(false))
        origins.clear();
    blank = new_blank;
    defined_prefix = 0;
}

void Memory::Shadow::add_author(Author author) {
    std::erase_if(authors, [&](const Author& earlier) {
        return earlier.recording->kernel().name == author.recording->kernel().name;
    });
    authors.push_back(std::move(author));
}

void Memory::Shadow::settle(std::size_t size) {
    if (!has_marks)
        return;
    const auto is_written = [&](std::uint64_t from) {
        const auto* first = marks.data<std::uint8_t>() + from;
        return *first == blank && std::memcmp(first, first + 1, std::min(page_bytes, size - from) - 1) == 0;
    };
    // Only a store of an undefined value, which leaves an origin, can take a byte's definition away again.
    const bool trusts_prefix = !has_origins || defined_prefix == 0;
    while (defined_prefix < size && is_written(defined_prefix))
        defined_prefix += page_bytes;
    if (defined_prefix < size)
        return;
    if (trusts_prefix)
        reset(0);
    defined_prefix = 0;
}

Memory::Memory(void* data, std::size_t size, Description description)
    : data_(static_cast<std::byte*>(data)), size_(size), description_(std::move(description)),
      shadow_(std::make_unique<Shadow>()) {}

Memory::~Memory() {
    if (owns_address_)
        unregister_allocation(shadow_->address);
}

std::shared_ptr<Memory> Memory::stand_in() const {
    auto copy = allocate(size_, {.name = description_.name});
    unregister_allocation(std::exchange(copy->shadow_->address, shadow_->address));
    copy->owns_address_ = false;
    if (!shadow_->is_untouched())
        copy->copy_from(0, *this, 0, size_);
    copy->shadow_->authors.clear();
    return copy;
}

std::shared_ptr<Memory> Memory::borrow(void* data, std::size_t size, Description description) {
    std::shared_ptr<Memory> memory(new Memory(data, size, std::move(description)));
    exempt_from_thread_sanitizer(data, size);
    memory->shadow_->blank = 0;
    memory->shadow_->address = register_allocation(memory);
    return memory;
}

std::shared_ptr<Memory> Memory::allocate(std::size_t size, Description description) {
    if (size > abi::max_allocation_bytes)
        throw std::bad_alloc();
    // The spare byte keeps a pointer just past the end from being the start of another allocation.
    Pages pages(size + 1, Pages::Use::Dense);
    auto memory = borrow(pages.data(), size, std::move(description));
    memory->shadow_->owned_data = std::move(pages);
    memory->shadow_->blank = all_undefined;
    return memory;
}

void Memory::host_wrote(std::size_t offset, std::size_t size) {
    if (const auto& race = shadow_->race; race && offset < race->end && race->begin < offset + size)
        shadow_->race.reset();
    shadow_->is_as_authored = false;
    if (size == size_) {
        shadow_->authors.clear();
        return shadow_->reset(0);
    }
    if (size == 0 || shadow_->is_defined())
        return;
    shadow_->reserve(size_);
    std::memset(shadow_->marks.data() + offset, shadow_->blank, size);
    shadow_->has_marks = true;
    shadow_->settle(size_);
}

void Memory::host_wrote_all_but(std::span<const std::uint8_t> unwritten_bits) {
    shadow_->reset(all_undefined);
    shadow_->reserve(size_);
    std::ranges::transform(unwritten_bits, shadow_->marks.data<std::uint8_t>(), std::bit_not<std::uint8_t>());
    shadow_->has_marks = true;
    shadow_->settle(size_);
}

std::vector<std::uint8_t> Memory::unwritten_bits() const {
    std::vector<std::uint8_t> bits(size_, shadow_->blank);
    const auto* origins = shadow_->has_origins ? shadow_->origins.data<abi::Origin>() : nullptr;
    for (std::size_t byte = 0; shadow_->has_marks && byte < size_; ++byte) {
        const bool is_reported = origins != nullptr && origins[byte / bytes_per_origin] == abi::reported_origin;
        bits[byte] = is_reported ? 0 : shadow_->marks.data<std::uint8_t>()[byte] ^ shadow_->blank;
    }
    return bits;
}

void Memory::host_read(std::size_t offset, std::size_t size, const HostTrace& where) {
    if (!shadow_->has_origins)
        return;
    const auto* marks = shadow_->marks.data<std::uint8_t>();
    const auto* origins = shadow_->origins.data<abi::Origin>();
    std::map<abi::Origin, UndefinedReadback> readbacks;
    for (std::size_t word = offset / bytes_per_origin; word * bytes_per_origin < offset + size; ++word) {
        if (origins[word] < abi::first_interned_origin)
            continue;
        const std::size_t end = std::min((word + 1) * bytes_per_origin, offset + size);
        for (std::size_t byte = std::max(word * bytes_per_origin, offset); byte < end; ++byte) {
            if (marks[byte] == shadow_->blank)
                continue;
            UndefinedReadback& readback = readbacks.try_emplace(origins[word], UndefinedReadback{byte}).first->second;
            readback.last_byte = byte;
            ++readback.bytes;
        }
    }
    for (const auto& [origin, readback] : readbacks)
        report_readback(origin, readback, *this, where);
}

void Memory::copy_from(std::size_t offset, const Memory& source, std::size_t source_offset, std::size_t size) {
    std::memmove(data_ + offset, source.data_ + source_offset, size);
    Shadow& from = source.shadow();
    if (from.is_defined())
        return host_wrote(offset, size);
    if (size == 0 || (from.is_untouched() && shadow_->is_untouched()))
        return;
    shadow_->is_as_authored = false;
    for (const Author& author : std::vector(from.authors))
        shadow_->add_author({author.recording, author.memory, true});
    from.reserve(source.size_);
    shadow_->reserve(size_);
    auto* marks = shadow_->marks.data<std::uint8_t>() + offset;
    std::memmove(marks, from.marks.data() + source_offset, size);
    if (from.blank != shadow_->blank)
        std::transform(marks, marks + size, marks, std::bit_not<std::uint8_t>());
    shadow_->has_marks = true;
    shadow_->defined_prefix = 0;

    if (from.has_origins || shadow_->has_origins) {
        for (std::size_t byte = 0; byte < size; ++byte)
            if (marks[byte] != shadow_->blank)
                shadow_->origins.data<abi::Origin>()[(offset + byte) / bytes_per_origin] =
                    from.origins.data<abi::Origin>()[(source_offset + byte) / bytes_per_origin];
        shadow_->has_origins = true;
    }
}

} // namespace gridsan::runtime
