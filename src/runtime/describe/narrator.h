#pragma once

#include "findings/finding.h"
#include "findings/wording.h"
#include "runtime/bindings.h"
#include "runtime/faults.h"

namespace gridsan::runtime {

/// Faults that are one mistake; the first is the one to show.
using Mistake = std::span<const Fault>;

/// Puts the parts of one launch into the user's words.
class Narrator {
public:
    Narrator(const Bindings& bindings, std::uint64_t launch_number);

    /// A finding at the first fault's site, with its work-item, its callers and the count of all.
    /// The message gets " in kernel `k`" appended.
    [[nodiscard]] findings::Finding begin(findings::Kind kind, Mistake mistake, std::string_view message) const;
    [[nodiscard]] findings::Finding begin_at(abi::Span span, findings::Kind kind, Mistake mistake,
                                             std::string_view message) const;

    [[nodiscard]] const abi::Site& site(std::uint32_t index) const { return code.sites[index]; }
    [[nodiscard]] SourceLocation locate(std::uint32_t site) const {
        return bindings.kernel.locate(code.sites[site].span);
    }
    /// Adds a related place, unless the finding shows that already.
    static void relate(findings::Finding& finding, SourceLocation location, std::string note);

    /// "group (1, 0)"
    [[nodiscard]] std::string group(std::uint64_t index) const;
    /// "work-item (3, 0) of group (1, 0)"
    [[nodiscard]] std::string item(ItemId id) const;
    /// "work-items 50..63" or "work-items (70..79, 0..49)"
    [[nodiscard]] std::string items(const std::array<Interval<std::uint64_t>, 3>& ids) const;
    /// "`frames`", or a description if it has no name.
    [[nodiscard]] std::string name(std::uint32_t object) const;
    /// "local array", "buffer" and the like.
    [[nodiscard]] std::string noun(std::uint32_t object) const;
    /// "read", "write", "atomic read" or "atomic update".
    [[nodiscard]] std::string_view access(std::uint32_t site, bool is_write) const;
    /// In which units to count an access to an object; 1 for bytes.
    [[nodiscard]] std::uint64_t element_size(std::uint32_t object) const;
    /// "element 8" or "elements 7200..9599".
    [[nodiscard]] static std::string elements(Interval<std::int64_t> offsets, std::uint32_t size,
                                              std::uint64_t element);
    /// "element 8 of `a`", or just the name of a single value.
    [[nodiscard]] std::string element(std::uint32_t object, std::int64_t offset, std::uint32_t size) const;
    /// Says how large an object is and where it was made.
    void add_object_note(findings::Finding& finding, std::uint32_t object) const;

    const Bindings& bindings;
    const abi::KernelCode& code;
    const Grid& grid;
    const findings::Terms& terms;
    std::uint64_t launch_number;
};

// Each has a file of its own.
findings::Finding describe_bad_access(const Narrator& narrator, Mistake mistake);
findings::Finding describe_race(const Narrator& narrator, Mistake mistake);
findings::Finding describe_undefined_use(const Narrator& narrator, Mistake mistake);
findings::Finding describe_divergence(const Narrator& narrator, Mistake mistake);
findings::Finding describe_async_copy(const Narrator& narrator, Mistake mistake);
findings::Finding describe_endless_loop(const Narrator& narrator, Mistake mistake);

/// "`a`, `b` and `c`"
std::string quoted_names(const std::vector<std::string>& names);

/// "file:line:column", as part of an identity.
std::string identity_of(const SourceLocation& location);

} // namespace gridsan::runtime
