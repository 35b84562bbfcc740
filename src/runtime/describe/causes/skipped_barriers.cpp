// Why some work-items do not reach a barrier.
#include "runtime/describe/causes/inquiry.h"

#include <fmt/core.h>

namespace gridsan::runtime {
namespace {

using Absence = DivergenceEvidence::Absence;

bool is_uneven(const Inquiry& inquiry, std::uint32_t guard) {
    const Inputs inputs = inquiry.algebra.inputs(inquiry.formulas.guards[guard].condition, true);
    return inputs.varies_in_group() || std::ranges::any_of(inputs.terms, [&](std::uint32_t term) {
               return inquiry.algebra.term(term).op == abi::Op::Merge;
           });
}

/// Of some guards, the one that `item` is known to fail, or else the first that may differ within a group; 0 if none.
std::uint32_t failed_guard(const Inquiry& inquiry, std::span<const std::uint32_t> guards, ItemId item) {
    std::uint32_t suspect = 0;
    for (const std::uint32_t index : guards) {
        const abi::Guard& guard = inquiry.formulas.guards[index];
        const auto outcome = inquiry.algebra.value(guard.condition, {item});
        if (outcome && (*outcome != 0) != guard.holds)
            return index;
        if (!outcome && suspect == 0 && is_uneven(inquiry, index))
            suspect = index;
    }
    return suspect;
}

/// "work-items 8..15 of group 0 wait", with a count instead if their ids form no box.
std::string absentees(const Inquiry& inquiry, const Fault& fault, std::string_view verb) {
    const DivergenceEvidence& evidence = fault.divergence;
    std::uint64_t box = 1;
    for (const auto [low, high] : evidence.absent_ids)
        box *= high - low + 1;
    const std::uint32_t absent = evidence.expected - evidence.arrived;
    return fmt::format("{} of {} {}{}",
                       box == absent ? inquiry.items(evidence.absent_ids)
                                     : findings::counted(absent, inquiry.terms.item),
                       inquiry.group(fault.first.group), verb, absent == 1 ? "s" : "");
}

std::string with_arguments(const Inquiry& inquiry, std::uint32_t guard) {
    const std::string arguments = inquiry.arguments_in(inquiry.formulas.guards[guard].condition);
    return inquiry.cite_guard(guard) + bracketed(arguments);
}

constexpr std::string_view outcome = "some GPUs carry on without them, and others hang";

Diagnosis early_return(const Inquiry& inquiry, const Fault& fault, std::uint32_t guard) {
    return {{"early-exit",
             fmt::format("{} on line {}{}, while the rest wait at the barrier; {}", absentees(inquiry, fault, "return"),
                         inquiry.line_of(fault.divergence.other_site),
                         guard != 0 ? " because of " + with_arguments(inquiry, guard) : "", outcome),
             fmt::format("keep every {} going until the last barrier: guard its loads and stores instead of returning",
                         inquiry.terms.item)},
            {},
            fmt::format("return {}", fault.divergence.other_site)};
}

Diagnosis uneven_loop(const Inquiry& inquiry, const Fault& fault, std::uint32_t test) {
    const std::uint32_t loop = inquiry.formulas.guards[test].keeps;
    const std::vector<std::uint32_t>& nest = inquiry.code.suspensions[fault.key.detail].loops;
    const std::size_t depth = std::min<std::size_t>(std::ranges::find(nest, loop) - nest.begin(), nest.size() - 1);
    const std::uint64_t passes = fault.divergence.iterations[depth];
    return {
        {"uneven-loop",
         fmt::format("{} differs within the group: {} the loop after {} at the barrier, while the rest come to "
                     "it once more; {}",
                     with_arguments(inquiry, test), absentees(inquiry, fault, "leave"),
                     findings::counted(passes, "stop"), outcome),
         fmt::format("give the loop a bound that is the same for the whole {}, and guard the work inside it instead",
                     inquiry.terms.group)},
        {{inquiry.place(inquiry.formulas.guards[test].span), "this ends the loop sooner for some"}},
        fmt::format("loop {}", loop)};
}

Diagnosis skipped_branch(const Inquiry& inquiry, const Fault& fault, std::uint32_t guard) {
    const DivergenceEvidence& evidence = fault.divergence;
    const bool other_barrier = evidence.absence == Absence::OtherBarrier;
    const std::string fate = other_barrier ? fmt::format("on line {} instead, which is another barrier",
                                                         inquiry.line_of(evidence.other_site))
                             : evidence.absence == Absence::Finished ? "it for good"
                                                                     : "it in this iteration";
    return {{evidence.absence == Absence::Finished && evidence.iterations.empty() ? "early-exit" : "divergent-branch",
             fmt::format("the barrier depends on {}, so only {} of {} reach it, and {} {}; {}",
                         with_arguments(inquiry, guard), evidence.arrived,
                         findings::counted(evidence.expected, inquiry.terms.item),
                         absentees(inquiry, fault, other_barrier ? "wait" : "skip"), fate, outcome),
             fmt::format("move the barrier out of the branch, so that the whole {} makes the same call; it is a "
                         "meeting point, not just a memory fence",
                         inquiry.terms.group)},
            {{inquiry.place(inquiry.formulas.guards[guard].span), "this differs within the group"}},
            fmt::format("guard {}", guard)};
}

} // namespace

Explanation explain_divergence(const Inquiry& inquiry, const Fault& fault) {
    std::vector<std::uint32_t> branches = inquiry.guards(inquiry.step(fault.key.site).guard);
    if (fault.divergence.absence == Absence::Returned) {
        std::ranges::reverse(branches);
        return early_return(inquiry, fault, failed_guard(inquiry, branches, fault.first));
    }
    std::erase_if(branches, [&](std::uint32_t guard) { return inquiry.formulas.guards[guard].keeps != abi::no_loop; });
    std::vector<std::uint32_t> tests;
    for (const std::uint32_t loop : inquiry.code.suspensions[fault.key.detail].loops)
        tests.insert(tests.begin(), inquiry.formulas.loops[loop].tests.begin(),
                     inquiry.formulas.loops[loop].tests.end());

    const std::uint32_t branch = failed_guard(inquiry, branches, fault.first);
    const std::uint32_t test = failed_guard(inquiry, tests, fault.first);
    if (branch != 0 && (test == 0 || inquiry.algebra.value(inquiry.formulas.guards[branch].condition, {fault.first})))
        return skipped_branch(inquiry, fault, branch);
    if (test != 0 && (branch == 0 || fault.divergence.absence != Absence::OtherIteration))
        return uneven_loop(inquiry, fault, test);
    return std::nullopt;
}

} // namespace gridsan::runtime
