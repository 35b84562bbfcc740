// Why a loop never ends.
#include "runtime/describe/causes/inquiry.h"

#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <utility>

namespace gridsan::runtime {
namespace {

using abi::Op;

Diagnosis endless(std::string text, std::string fix) {
    return {{"endless-loop", std::move(text), std::move(fix)}};
}

Diagnosis unwritten_flag(const std::string& value) {
    return endless(
        value +
            ", and nothing in the kernel writes it; the host cannot be relied on to change a buffer during a launch",
        "end the launch, and start another once the value is ready");
}

/// Whether the atomic tries to take a lock, rather than only to look.
bool takes_lock(const Inquiry& inquiry, const abi::Step& step) {
    const std::uint32_t operation = step.atomic_operation.value_or(GRIDSAN_ATOMIC_LOAD);
    if (operation == GRIDSAN_ATOMIC_COMPARE_EXCHANGE)
        return inquiry.algebra.uniform_value(step.expected) &&
               inquiry.algebra.linear(step.expected) != inquiry.algebra.linear(step.value);
    return operation == GRIDSAN_ATOMIC_EXCHANGE ||
           (operation == GRIDSAN_ATOMIC_OR && inquiry.algebra.uniform_value(step.value) != 0);
}

Diagnosis explain_lock(const Inquiry& inquiry, const HangEvidence& evidence, const std::string& lock) {
    if (!evidence.was_changed_in_launch)
        return {{"lock-never-released",
                 fmt::format("the lock, {}, is already {} when the launch begins, and nobody holds it to release it",
                             lock, evidence.bits),
                 "set the lock to its free value before the launch"}};
    if (evidence.others_wait_at_barrier)
        return {
            {"lock-never-released",
             fmt::format("the lock, {}, is taken, and its holder waits at a barrier for the {}s that are spinning here",
                         lock, inquiry.terms.item),
             "release the lock before the barrier"}};
    return {{"lock-never-released",
             fmt::format(
                 "the lock, {}, is taken, and its holder has finished, or tries to take it again, without releasing it",
                 lock),
             "release the lock on every path, early returns included"}};
}

/// For a loop that keeps reading one place.
Explanation explain_wait(const Inquiry& inquiry, const Fault& fault) {
    const HangEvidence& evidence = fault.hang;
    const abi::Step& step = inquiry.step(evidence.site);
    const BoundObject& object = inquiry.bindings.objects[evidence.object];
    const std::string watched = inquiry.element(evidence.object, evidence.offset, 1);

    const bool is_nan =
        std::isnan(std::bit_cast<float>(static_cast<std::uint32_t>(evidence.bits))) && (evidence.bits & 0xfffff) == 0;
    if (step.atomic_operation == GRIDSAN_ATOMIC_COMPARE_EXCHANGE_FLOAT && is_nan)
        return endless(
            fmt::format("{} is NaN, and the exchange compares floats by value, so it never equals the expected value",
                        watched),
            "exchange the bits through atomic_uint, or keep NaN out of the data");
    if (takes_lock(inquiry, step))
        return explain_lock(inquiry, evidence, watched);
    const std::string value =
        fmt::format("{} stays {}", watched,
                    Algebra::sign_extend(evidence.bits, 8 * std::clamp(inquiry.site(evidence.site).size, 1U, 8U)));
    if (step.atomic_operation == GRIDSAN_ATOMIC_COMPARE_EXCHANGE && !inquiry.algebra.uniform_value(step.expected) &&
        !inquiry.algebra.is_same(step.expected, step.value))
        return is_nan ? endless(fmt::format("{} holds the bits of a NaN, which as a float never equals itself, so the "
                                            "exchange is retried for ever",
                                            watched),
                                "compare the bits, not the floats")
                      : endless(value + ", and the exchange keeps expecting another value",
                                "expect what the failed exchange returned");

    std::vector<std::uint32_t> writes = inquiry.code.loops[fault.key.detail].deciding_writes;
    std::erase(writes, evidence.site);
    if (writes.empty() && (step.is_volatile || step.atomic_operation))
        return unwritten_flag(value);
    if (!step.is_volatile && !step.atomic_operation && std::ranges::any_of(writes, [&](std::uint32_t site) {
            return inquiry.is_within(inquiry.step(site).loop, fault.key.detail);
        }))
        return endless(value + ": the loop's own writes no longer give it another value",
                       "if it is a flag, clear it in each iteration; else make every iteration change it");
    const auto outside = std::ranges::find_if(writes, [&](std::uint32_t site) {
        return !inquiry.is_within(inquiry.step(site).loop, fault.key.detail) && inquiry.step(site).order != 0;
    });
    if (outside == writes.end() || object.storage == abi::Storage::Private)
        return std::nullopt;

    Diagnosis found = endless(
        fmt::format("{}: every {} that could change it has finished or is waiting too", value, inquiry.terms.item),
        "check the value that the loop waits for, and that it is stored before its writer waits too");
    if (!object.is_local() && evidence.groups_remain)
        found.cause = {"waits-for-other-group",
                       fmt::format("{} until a later {} writes it, and {} does not promise to run that group while "
                                   "this one waits; it works only while all {} groups fit on the GPU at once",
                                   value, inquiry.terms.group, inquiry.either("OpenCL", "Metal"),
                                   findings::thousands(volume(group_counts(inquiry.grid)))),
                       "split the kernel into two launches at the wait, or number the groups by an atomic counter and "
                       "wait only for lower numbers"};
    else if (evidence.others_wait_at_barrier)
        found = endless(fmt::format("{}: the other {}s wait at a barrier for this one, so none of them can change it",
                                    value, inquiry.terms.item),
                        "store the value before the barrier, or wait for it after the barrier");
    found.places.push_back({inquiry.locate(*outside), "the write that it waits for"});
    return found;
}

/// The value that a variable settles at, if its updates can be followed.
std::optional<std::int64_t> resting_value(const Algebra& algebra, std::uint32_t variable, ItemId item) {
    constexpr int most_steps = 130;
    const abi::Term& term = algebra.term(variable);
    auto value = algebra.value(term.operands[0], {item});
    for (int step = 0; value && step < most_steps; ++step) {
        const auto next = algebra.value(term.operands[1], {.item = item, .given = {{variable, *value}}});
        if (std::exchange(value, next) == next)
            return next;
    }
    return std::nullopt;
}

Explanation explain_counter(const Inquiry& inquiry, const Fault& fault, std::uint32_t test, std::uint32_t variable,
                            const std::string& name) {
    const Algebra& algebra = inquiry.algebra;
    const abi::Term& counter = algebra.term(variable);
    const abi::Term& comparison = algebra.term(inquiry.formulas.guards[test].condition);
    const auto step = algebra.step_of(variable);
    if (!step || comparison.op < Op::Equal)
        return std::nullopt;
    const std::string cited = inquiry.cite_guard(test);
    const std::uint32_t bound_term =
        comparison.operands[algebra.inputs(comparison.operands[0], false).terms.contains(variable)];
    const auto number = [&](std::uint32_t term, const char* otherwise) {
        const auto value = algebra.value(term, {.item = fault.first, .wraps = false});
        return value ? std::to_string(*value) : otherwise;
    };
    if (*step == 0) {
        const std::string arguments = inquiry.arguments_in(counter.operands[1]);
        return endless(fmt::format("{} moves in steps of 0{}, so {} never changes", name, bracketed(arguments), cited),
                       "make the step at least 1");
    }
    if (std::abs(*step) > 1 &&
        (comparison.op <= Op::NotEqual || fault.hang.proof == HangEvidence::Proof::ExitOutOfReach))
        return endless(
            fmt::format("{} goes from {} in steps of {}, so it passes over {} and wraps round without ending {}", name,
                        number(counter.operands[0], "its start"), *step, number(bound_term, "the bound"), cited),
            "use a signed counter, and compare it with < or >");
    if (comparison.op == Op::LessOrEqual && algebra.value(bound_term, {fault.first}) == 0 && *step < 0)
        return endless(
            fmt::format("{} is compared as unsigned, so {} is always true, and it wraps round after 0", name, cited),
            "use a signed counter");
    if (counter.bits < 32 || fault.hang.proof == HangEvidence::Proof::ExitOutOfReach)
        return endless(
            fmt::format("{} has {} bits, so it wraps round before it gets past {}, and {} never ends the loop", name,
                        counter.bits, number(bound_term, "the bound"), cited),
            "use a wider type for the counter, or correct the bound");
    return std::nullopt;
}

Explanation explain_variable(const Inquiry& inquiry, const Fault& fault, std::uint32_t test, std::uint32_t variable) {
    const Algebra& algebra = inquiry.algebra;
    const abi::Term& term = algebra.term(variable);
    const std::string name = term.name.empty() ? "the loop's variable" : "`" + term.name + "`";
    const std::string cited = inquiry.cite_guard(test);
    const abi::Term& update = algebra.term(algebra.core_of(term.operands[1]));
    if (Explanation found = explain_counter(inquiry, fault, test, variable, name))
        return found;
    if (term.is_float && (update.op == Op::Add || update.op == Op::Subtract) && update.operands[0] == variable &&
        algebra.inputs_of_kind(update.operands[1], Op::Carried).empty())
        return endless(fmt::format("{} is a floating-point counter, and its step is lost in rounding (a {} cannot "
                                   "count past {} by 1), so it stops short of ending {}",
                                   name,
                                   term.bits == 16   ? "half"
                                   : term.bits == 32 ? "float"
                                                     : "double",
                                   findings::thousands(1ULL << (term.bits == 16   ? 11
                                                                : term.bits == 32 ? 24
                                                                                  : 53)),
                                   cited),
                       "count with an integer, and compute the value from that");
    if (term.is_float)
        return endless(fmt::format("{} stops changing, or goes round in a cycle, without ending {}; rounding or a NaN "
                                   "can keep it from converging",
                                   name, cited),
                       "limit the number of iterations, and use a tolerance that the type can reach");
    if (update.op == Op::Read)
        return endless(fmt::format("{} follows links through {}, and they form a cycle, so {} never ends the loop",
                                   name, inquiry.name(inquiry.step(update.index).object), cited),
                       "repair the links, or limit the number of steps");
    if (const auto rest = resting_value(algebra, variable, fault.first))
        return endless(fmt::format("{} comes to {} and stays there, which does not end {}", name, *rest, cited),
                       "correct its first value or the test, so that the update can end the loop");
    return std::nullopt;
}

Diagnosis explain_no_exit(const abi::Loop& loop) {
    if (loop.tests_unsigned_sign)
        return endless(fmt::format("`{0}` is unsigned, so it is never below 0: it wraps round to its largest value, "
                                   "and the loop has no exit",
                                   loop.always_in_range),
                       fmt::format("make `{0}` signed, or test with `{0}-- > 0`", loop.always_in_range));
    if (!loop.always_in_range.empty())
        return endless(fmt::format("the type of `{}` is too narrow to get past the bound, so it wraps round first",
                                   loop.always_in_range),
                       fmt::format("give `{}` a wider type", loop.always_in_range));
    return endless("the loop's test is always true, and no break or return in it can be reached",
                   "update what the loop tests, or add a way out");
}

Diagnosis explain_loop(const Inquiry& inquiry, const Fault& fault) {
    const abi::Loop& loop = inquiry.code.loops[fault.key.detail];
    if (fault.hang.proof == HangEvidence::Proof::NoExit)
        return explain_no_exit(loop);
    const std::vector<std::uint32_t>& tests = inquiry.formulas.loops[fault.key.detail].tests;
    std::vector<std::uint32_t> conditions;
    std::ranges::transform(tests, std::back_inserter(conditions),
                           [&](std::uint32_t test) { return inquiry.formulas.guards[test].condition; });
    if (Explanation found = explain_by_earlier_race(inquiry, conditions, "what ends the loop"))
        return *found;

    const auto variables_in = [&](std::uint32_t term) {
        std::vector<std::uint32_t> variables = inquiry.algebra.inputs_of_kind(term, Op::Carried);
        std::erase_if(variables,
                      [&](std::uint32_t variable) { return inquiry.algebra.term(variable).index != fault.key.detail; });
        return variables;
    };
    const std::vector<std::uint32_t> in_address =
        fault.hang.object != 0 ? variables_in(inquiry.step(fault.hang.site).offset) : std::vector<std::uint32_t>();
    if (fault.hang.object != 0 && in_address.empty())
        if (Explanation found = explain_wait(inquiry, fault))
            return *found;
    for (std::size_t index = 0; index < tests.size(); ++index)
        for (const std::uint32_t variable : inquiry.algebra.inputs(conditions[index], true).terms)
            if (const abi::Term& term = inquiry.algebra.term(variable);
                term.op == Op::Carried && term.index == fault.key.detail)
                if (Explanation found = explain_variable(inquiry, fault, tests[index], variable))
                    return *found;

    const std::string test = tests.empty() ? "the loop's test" : inquiry.cite_guard(tests.front());
    if (!loop.deciding_arrays.empty())
        return endless(fmt::format("{} and the loop's variables come back to the same state without ending {}",
                                   inquiry.name(loop.deciding_arrays.front()), test),
                       "check the data that it walks for a cycle, or limit the number of steps");
    if (loop.deciding_writes.empty() && !loop.deciding_reads.empty() &&
        inquiry.step(loop.deciding_reads.front()).is_volatile)
        return unwritten_flag(inquiry.name(inquiry.step(loop.deciding_reads.front()).object) + " keeps its value");
    if (loop.deciding_variables.empty())
        return endless(fmt::format("on the path that it takes, nothing in the loop changes the outcome of {}", test),
                       "update what the loop tests in every iteration");
    if (!in_address.empty())
        return endless(fmt::format("the loop visits the same elements of {} again and again, and none of them ends {}",
                                   inquiry.name(fault.hang.object), test),
                       "stop once every element has been tried");
    return endless(fmt::format("{} to the same values without ending {}: some path through the body makes no progress",
                               quoted_names(loop.deciding_variables) +
                                   (loop.deciding_variables.size() == 1 ? " returns" : " return"),
                               test),
                   "make every path, `continue` included, bring the loop nearer to its end");
}

} // namespace

Explanation explain_hang(const Inquiry& inquiry, const Fault& fault) {
    Diagnosis found = explain_loop(inquiry, fault);
    for (const Fault& other : inquiry.faults)
        if (other.key.kind <= FaultKind::OutsideMember)
            for (const auto [term, coefficient] : inquiry.algebra.linear(inquiry.step(other.key.site).offset).others)
                if (inquiry.algebra.step_of(term).value_or(0) != 0 &&
                    inquiry.algebra.term(term).index == fault.key.detail)
                    found.runaway_sites.insert(other.key.site);
    return found;
}

} // namespace gridsan::runtime
