#pragma once

#include "runtime/speculation.h"

namespace gridsan::runtime {

/// One worker's race cells for global memory, made for each page as it is first touched.
class TouchedPages {
public:
    struct Page {
        const std::byte* cells;
        std::uint32_t region;
        std::uint64_t offset; ///< In the region.
        std::uint64_t bytes;
    };
    /// Fills a summary from the cells of a page that is being retired.
    using Summariser = std::function<void(const Page&, PageSummary&)>;
    /// The size of the cells for so many bytes of that region.
    using Sizer = std::function<std::uint64_t(std::uint32_t region, std::uint64_t bytes)>;

    TouchedPages(Sizer sizer, Summariser summariser) : sizer_(std::move(sizer)), summariser_(std::move(summariser)) {}

    /// `speculation` is null for a run that is final.
    void begin(const Bindings& bindings, Speculation* speculation);
    /// Makes room for regions that the bindings have adopted.
    void add_regions();

    /// Zeroed at first.
    std::byte* cells(std::uint32_t region, std::uint64_t page, bool writes) {
        const std::uintptr_t entry = tables_[region].data<std::uintptr_t>()[page];
        if (writes ? (entry & is_saved) == 0 : entry == 0) [[unlikely]]
            return touch(region, page, writes);
        return reinterpret_cast<std::byte*>(entry & ~is_saved);
    }

    /// Whether the cells have outgrown the processor's cache, so that it pays to retire them.
    [[nodiscard]] bool is_full() const { return used_bytes_ > budget_; }
    /// Merges every page into the speculation and forgets it. False on a conflict.
    bool retire();
    /// Forgets every page.
    void drop();

private:
    static constexpr std::uintptr_t is_saved = 1;

    std::byte* touch(std::uint32_t region, std::uint64_t page, bool writes);
    std::byte* allocate(std::uint64_t size);
    [[nodiscard]] std::uint64_t bytes_in(std::uint32_t region, std::uint64_t page) const;

    Sizer sizer_;
    Summariser summariser_;
    const Bindings* bindings_ = nullptr;
    Speculation* speculation_ = nullptr;
    std::vector<Pages> tables_;
    std::vector<std::pair<std::uint32_t, std::uint64_t>> touched_;
    std::vector<Pages> chunks_;
    std::uint64_t used_bytes_ = 0;
    std::uint64_t budget_ = 0;
};

} // namespace gridsan::runtime
