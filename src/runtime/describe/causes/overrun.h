#pragma once

#include "runtime/describe/causes/inquiry.h"

namespace gridsan::runtime {

/// An id or a loop counter that an offset grows with.
struct Stride {
    enum class Kind : std::uint8_t { GlobalId, GroupId, LocalId, Counter };

    Kind kind{};
    std::uint32_t index = 0; ///< The axis, or the counter's term.
    std::int64_t bytes = 0;
    std::int64_t extent = 0; ///< How many values get past the guards; 0 if that is unknown.
    std::uint32_t guard = 0; ///< That sets the extent.
};

/// An access outside an object or member array. Sizes and offsets are in bytes.
struct Overrun {
    Overrun(const Inquiry& inquiry, const Fault& fault);

    [[nodiscard]] std::int64_t count() const { return size / element; }
    /// In elements.
    [[nodiscard]] std::int64_t excess_elements() const { return (excess + element - 1) / element; }
    /// "`a` holds 100 elements"
    [[nodiscard]] std::string holding() const;
    /// The limit that alone caps the offset, and how far past the end it lets an access go.
    [[nodiscard]] std::optional<std::pair<Limit, std::int64_t>> capping_limit() const;

    const Inquiry& inquiry;
    const Fault& fault;
    bool is_member = false;
    bool is_local = false;
    std::string name;
    std::int64_t size = 0;
    std::int64_t element = 1;
    std::uint32_t term = 0; ///< Of the offset.
    Linear offset;
    std::vector<Limit> limits;
    std::vector<Stride> strides; ///< Smallest first. Only those that are positive.
    bool is_before = false;
    std::int64_t excess = 0; ///< How far it strays, at most, on the side of its first fault.
};

/// For local memory that is too small for the work-group.
Diagnosis group_too_large(const Overrun& overrun);

// Each gives nothing unless the evidence fits. explain_overrun tries them in this order.
Explanation explain_index_overflow(const Overrun& overrun);
Explanation explain_raced_index(const Overrun& overrun);
Explanation explain_inclusive_test(const Overrun& overrun);
Explanation explain_unchecked_slot(const Overrun& overrun);
Explanation explain_element_size(const Overrun& overrun);
Explanation explain_negative_remainder(const Overrun& overrun);
Explanation explain_index_from_data(const Overrun& overrun);
Explanation explain_global_id_in_local(const Overrun& overrun);
Explanation explain_wrong_stride(const Overrun& overrun);
Explanation explain_surplus_items(const Overrun& overrun);
Explanation explain_edge(const Overrun& overrun);
Explanation explain_loose_limit(const Overrun& overrun);
Explanation explain_last_items(const Overrun& overrun);
Explanation explain_one_too_far(const Overrun& overrun);
Explanation explain_unbounded_counter(const Overrun& overrun);

} // namespace gridsan::runtime
