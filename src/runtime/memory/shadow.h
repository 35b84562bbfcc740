#pragma once

#include "abi/execution.h"
#include "runtime/memory/memory.h"
#include "runtime/replay/recording.h"
#include "support/pages.h"
#include "support/source_location.h"

#include <atomic>
#include <optional>

namespace gridsan::runtime {

inline constexpr std::uint8_t all_undefined = 0xff;
inline constexpr std::size_t bytes_per_origin = 4;

/// A race whose outcome an allocation still holds.
struct PastRace {
    std::uint64_t launch = 0;
    std::string kernel;
    std::string name; ///< Of the buffer in that kernel, quoted.
    SourceLocation write;
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
};

/// What is known of an allocation's bytes.
///
/// A byte's undefined bits are `marks[i] ^ blank`. Both a fresh allocation (blank is all ones) and a wholly written one
/// (blank is zero) thus have only zero marks, which take no memory.
struct Memory::Shadow {
    std::uint64_t address = 0; ///< Of the first byte, as kernels see it.
    std::uint8_t blank = all_undefined;
    std::atomic<bool> has_marks = false;
    std::atomic<bool> has_origins = false;
    Pages marks;
    Pages origins;                    ///< For each word, where its undefined bits came from; 0 if never written.
    std::uint64_t defined_prefix = 0; ///< So many leading bytes are known to be defined.
    std::optional<PastRace> race;

    // For Recorder.
    std::vector<Author> authors; ///< The latest launch of each kernel, the last at the back.
    bool is_as_authored = false; ///< Nothing has written it since the last of them.
    bool has_new_origins = false;

    Pages owned_data;
    /// Kept between launches so that their pages stay mapped; see Speculation.
    Pages page_states, saved_data, saved_marks, saved_origins, summaries;

    [[nodiscard]] bool is_defined() const { return blank == 0 && !has_marks.load(std::memory_order_relaxed); }
    [[nodiscard]] bool is_untouched() const { return blank != 0 && !has_marks.load(std::memory_order_relaxed); }

    void reserve(std::size_t size);
    /// Drops the marks if every one of `size` bytes has become defined.
    void settle(std::size_t size);
    void reset(std::uint8_t new_blank);
    void add_author(Author author);
};

inline void raise(std::atomic<bool>& flag) {
    if (!flag.load(std::memory_order_relaxed))
        flag.store(true, std::memory_order_relaxed);
}

} // namespace gridsan::runtime
