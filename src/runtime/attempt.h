#pragma once

#include "runtime/bindings.h"
#include "runtime/exact/breakpoint.h"
#include "runtime/speculation.h"

namespace gridsan::runtime {

/// How to run a launch's work-groups once.
struct Plan {
    const Variant* vector = nullptr;         ///< Null: every group runs in the exact tier.
    std::vector<std::uint64_t> exact_groups; ///< Sorted. These run in the exact tier anyway, as do ragged ones.
    std::uint64_t run_length = 1;            ///< So many neighbouring groups go together; see GroupRuns.
    unsigned workers = 1;
    bool keeps_one_history = false; ///< With one worker: never retire race cells, so that equal writes can be told.
    std::optional<std::uint64_t> only_group; ///< And the rest of its run.
    std::uint64_t exact_steps = 0;           ///< Loop iterations that a work-item may take in the exact tier.
    std::uint64_t exact_work = ~0ULL;        ///< Give up as soon as the whole launch looks like taking more.
    Breakpoint* breakpoint = nullptr; ///< For a kernel of the debug tier. The run ends with the group that stops.

    /// Whether every access meets every earlier one in the exact detector.
    [[nodiscard]] bool is_in_order() const { return vector == nullptr && workers == 1 && keeps_one_history; }
};

struct Attempt {
    /// Of several workers' verdicts, the last in this list counts.
    enum class Verdict {
        Finished,    ///< Unless there are suspects.
        TooMuchWork, ///< See Plan::exact_work.
        Slow,        ///< `group` has tried the vector tier's patience.
        OverBudget,  ///< `group` has run out of steps in the vector tier.
        Stopped,     ///< `group` hung or ran out of steps in the exact tier.
        Conflict,    ///< Two histories touched the same memory.
        MostlySuspect,
        Reclaimed,  ///< `group` is a region that needs cells; see Watch.
        NeedsOrder, ///< Only a final run in order will do.
    };

    Verdict verdict = Verdict::Finished;
    std::uint64_t group = 0;
    std::vector<std::uint64_t> suspects; ///< Groups that the vector tier gave up on.
    std::uint64_t undefined_reads = 0;   ///< How many of them read undefined bytes.
    FaultLog faults;
    std::uint64_t exact_work = 0;
};

/// Spreads the groups over the plan's workers. `speculation` may be null only if the plan is in order.
Attempt attempt(Bindings& bindings, const Plan& plan, Speculation* speculation);

} // namespace gridsan::runtime
