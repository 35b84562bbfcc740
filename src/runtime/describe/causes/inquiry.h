#pragma once

#include "runtime/describe/causes/algebra.h"
#include "runtime/describe/narrator.h"

namespace gridsan::runtime {

/// A cause, and what it means for the launch's other faults.
struct Diagnosis {
    findings::Cause cause;
    std::vector<findings::Related> places;
    std::string root;              ///< Mistakes with one root, unless that is empty, are one mistake.
    bool blames_size = false;      ///< It explains every overrun of the same object.
    bool spills_into_rows = false; ///< Before it leaves the object, the access strays into other work-items' rows.
    std::set<std::uint32_t> runaway_sites; ///< Accesses whose index is the counter of an endless loop.
};

using Explanation = std::optional<Diagnosis>;

/// A guard that compares two integers, as `excess <= 0`.
struct Limit {
    Linear excess;
    bool is_inclusive = false; ///< The source lets the two sides be equal.
    std::uint32_t guard = 0;
};

/// " (text)", or nothing for none.
inline std::string bracketed(const std::string& text) {
    return text.empty() ? "" : " (" + text + ")";
}

/// The evidence about one launch, and the words to present it in.
class Inquiry : public Narrator {
public:
    Inquiry(const Narrator& narrator, const abi::Formulas& formulas, std::span<const Fault> faults)
        : Narrator(narrator), formulas(formulas), algebra(bindings, formulas), faults(faults) {}

    [[nodiscard]] const abi::Step& step(std::uint32_t site) const { return formulas.steps[site]; }
    /// From `innermost` outwards.
    [[nodiscard]] std::vector<std::uint32_t> guards(std::uint32_t innermost) const;
    [[nodiscard]] std::vector<Limit> limits(std::uint32_t site) const;
    [[nodiscard]] bool is_within(std::uint32_t loop, std::uint32_t outer) const;
    /// The scalar arguments that a term depends on, as "`n` is 3 and `k` is 0"; empty if there are none.
    [[nodiscard]] std::string arguments_in(std::uint32_t term) const;
    [[nodiscard]] bool is_an_argument(std::int64_t value) const;

    [[nodiscard]] SourceLocation place(abi::Span span) const;
    /// The source text in backquotes.
    [[nodiscard]] std::string quote(abi::Span span) const;
    [[nodiscard]] std::uint32_t line(abi::Span span) const { return formulas.lines[span.line].line; }
    [[nodiscard]] std::uint32_t line_of(std::uint32_t index) const { return line(site(index).span); }
    /// "`i < n` on line 4"
    [[nodiscard]] std::string cite(abi::Span span) const;
    [[nodiscard]] std::string cite_guard(std::uint32_t guard) const { return cite(formulas.guards[guard].span); }
    /// "`sizes[5]`", or the source text if the work-item's offset cannot be worked out.
    [[nodiscard]] std::string element_read(std::uint32_t read_site, ItemId item) const;
    /// Whichever suits the kernel's language.
    [[nodiscard]] std::string_view either(std::string_view opencl, std::string_view metal) const;
    /// A whole call that orders the memory of `object`.
    [[nodiscard]] std::string barrier_for(std::uint32_t object) const;
    [[nodiscard]] std::string_view fence_for(std::uint32_t object) const;

    const abi::Formulas& formulas;
    Algebra algebra;
    std::span<const Fault> faults; ///< All of the launch's.
};

// Each family has a file of its own.
Explanation explain_overrun(const Inquiry& inquiry, Mistake mistake);
Explanation explain_pixel(const Inquiry& inquiry, const Fault& fault);
Explanation explain_pointer(const Inquiry& inquiry, const Fault& fault);
Explanation explain_race(const Inquiry& inquiry, Mistake mistake);
Explanation explain_divergence(const Inquiry& inquiry, const Fault& fault);
Explanation explain_zero_divisor(const Inquiry& inquiry, const Fault& fault);
Explanation explain_async_copy(const Inquiry& inquiry, const Fault& fault);
Explanation explain_hang(const Inquiry& inquiry, const Fault& fault);
/// If one of these terms is computed from memory that an earlier launch raced on. `what` is, say, "the index".
Explanation explain_by_earlier_race(const Inquiry& inquiry, std::span<const std::uint32_t> terms,
                                    std::string_view what);

/// Where the missing barrier between the two sides of a race belongs, or what stands in its place.
Diagnosis explain_missing_barrier(const Inquiry& inquiry, Mistake mistake, const Fault& fault);

} // namespace gridsan::runtime
