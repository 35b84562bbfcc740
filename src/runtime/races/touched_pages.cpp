#include "runtime/races/touched_pages.h"

#include <cstring>

namespace gridsan::runtime {
namespace {

constexpr std::uint64_t chunk_bytes = 1 << 20;
constexpr std::uint64_t first_budget = 256 << 10;
constexpr std::size_t chunks_kept = 16;

} // namespace

void TouchedPages::begin(const Bindings& bindings, Speculation* speculation) {
    drop();
    bindings_ = &bindings;
    speculation_ = speculation;
    budget_ = first_budget;
    chunks_.resize(std::min(chunks_.size(), chunks_kept));
    add_regions();
}

void TouchedPages::add_regions() {
    tables_.resize(std::max(tables_.size(), bindings_->regions.size()));
    for (std::size_t index = 0; index < bindings_->regions.size(); ++index)
        if (const Region& region = bindings_->regions[index]; region.is_written)
            tables_[index].reserve((region.memory->size() / page_bytes + 1) * sizeof(std::uintptr_t));
}

std::uint64_t TouchedPages::bytes_in(std::uint32_t region, std::uint64_t page) const {
    return std::min(page_bytes, bindings_->regions[region].memory->size() - page * page_bytes);
}

std::byte* TouchedPages::allocate(std::uint64_t size) {
    constexpr std::uint64_t cache_line = 64;
    size = (size + cache_line - 1) / cache_line * cache_line;
    if (used_bytes_ % chunk_bytes + size > chunk_bytes)
        used_bytes_ += chunk_bytes - used_bytes_ % chunk_bytes;
    if (used_bytes_ / chunk_bytes == chunks_.size())
        chunks_.emplace_back(chunk_bytes);
    std::byte* cells = chunks_[used_bytes_ / chunk_bytes].data() + used_bytes_ % chunk_bytes;
    used_bytes_ += size;
    return static_cast<std::byte*>(std::memset(cells, 0, size));
}

std::byte* TouchedPages::touch(std::uint32_t region, std::uint64_t page, bool writes) {
    std::uintptr_t& entry = tables_[region].data<std::uintptr_t>()[page];
    if (entry == 0) {
        entry = reinterpret_cast<std::uintptr_t>(allocate(sizer_(region, bytes_in(region, page))));
        touched_.emplace_back(region, page);
    }
    if (writes) {
        if (speculation_ != nullptr)
            speculation_->save(region, page);
        entry |= is_saved;
    }
    return reinterpret_cast<std::byte*>(entry & ~is_saved);
}

bool TouchedPages::retire() {
    bool agrees = true;
    std::size_t seen_before = 0;
    for (const auto& [region, page] : touched_) {
        PageSummary summary{};
        summariser_({cells(region, page, false), region, page * page_bytes, bytes_in(region, page)}, summary);
        const Speculation::Merge merge = speculation_->merge(region, page, summary);
        agrees &= merge != Speculation::Merge::Conflict;
        seen_before += merge != Speculation::Merge::First;
    }
    // A kernel that keeps coming back to the same pages would spend its time making and retiring their cells.
    if (2 * seen_before > touched_.size())
        budget_ = 2 * std::max(budget_, used_bytes_);
    drop();
    return agrees;
}

void TouchedPages::drop() {
    for (const auto& [region, page] : touched_)
        tables_[region].data<std::uintptr_t>()[page] = 0;
    touched_.clear();
    used_bytes_ = 0;
}

} // namespace gridsan::runtime
