// Races: first those that no barrier could cure, because work-items should not share the place at all.
#include "runtime/describe/causes/inquiry.h"

#include <fmt/core.h>

namespace gridsan::runtime {
namespace {

using abi::Op;

/// The axes, as bits, in which the two sides of a race have different global ids.
unsigned differing_axes(const Inquiry& inquiry, const Fault& fault) {
    const Extent one = global_id(inquiry.grid, fault.first);
    const Extent other = global_id(inquiry.grid, fault.race.other);
    unsigned axes = 0;
    for (std::size_t axis = 0; axis < one.size(); ++axis)
        axes |= unsigned{one[axis] != other[axis]} << axis;
    return axes;
}

std::string pair_of(const Inquiry& inquiry, const Fault& fault) {
    return fmt::format("{} and {}", inquiry.item(fault.race.other), inquiry.item(fault.first));
}

std::string element_of(const Inquiry& inquiry, const Fault& fault) {
    return inquiry.element(fault.key.object, fault.first_offset, fault.size);
}

/// The read whose value the store at `site` updates, as in `a[i] += x` or `if (x > a[i]) a[i] = x`.
std::optional<std::uint32_t> updated_read(const Inquiry& inquiry, std::uint32_t site) {
    const abi::Step& store = inquiry.step(site);
    if (inquiry.site(site).kind != abi::SiteKind::Write)
        return std::nullopt;
    std::vector<std::uint32_t> sources{store.value};
    if (store.guard != 0 && inquiry.formulas.guards[store.guard].keeps == abi::no_loop)
        sources.push_back(inquiry.formulas.guards[store.guard].condition);
    std::optional<std::uint32_t> found;
    for (const std::uint32_t source : sources) {
        for (const std::uint32_t term : inquiry.algebra.inputs_of_kind(source, Op::Read)) {
            const std::uint32_t read = inquiry.algebra.term(term).index;
            if (inquiry.step(read).object != store.object)
                continue;
            if (!inquiry.algebra.is_same(inquiry.step(read).offset, store.offset))
                return std::nullopt; // It combines elements, as a reduction or a sort does.
            found = found.value_or(read);
        }
    }
    return found;
}

/// Stores under one test of memory, such as a depth test, race for one reason.
std::string root_of_store(const Inquiry& inquiry, std::uint32_t site) {
    const std::uint32_t guard = inquiry.step(site).guard;
    const auto reads = inquiry.algebra.inputs_of_kind(inquiry.formulas.guards[guard].condition, Op::Read);
    const bool tests_shared = std::ranges::any_of(reads, [&](std::uint32_t read) {
        return inquiry.bindings.declaration(inquiry.step(inquiry.algebra.term(read).index).object).is_written;
    });
    return tests_shared ? fmt::format("guard {}", guard) : "";
}

/// Whether a store walks over an array in just the same way, with the same values, for every work-item.
bool repeats_whole_job(const Inquiry& inquiry, std::uint32_t site) {
    const abi::Step& store = inquiry.step(site);
    if (store.loop == abi::no_loop || inquiry.algebra.inputs_of_kind(store.offset, Op::Carried).empty())
        return false;
    std::vector<std::uint32_t> terms{store.offset, store.value};
    for (const std::uint32_t guard : inquiry.guards(store.guard))
        if (guard > inquiry.formulas.loops[store.loop].entry)
            terms.push_back(inquiry.formulas.guards[guard].condition);
    return std::ranges::none_of(terms, [&](std::uint32_t term) {
        const Inputs inputs = inquiry.algebra.inputs(term, true);
        const auto reads_local = [&](std::uint32_t input) {
            const abi::Term& read = inquiry.algebra.term(input);
            return read.op == Op::Read && inquiry.bindings.objects[inquiry.step(read.index).object].is_local();
        };
        return inputs.varies_in_group() || inputs.group_axes != 0 || std::ranges::any_of(inputs.terms, reads_local);
    });
}

Explanation explain_unused_id(const Inquiry& inquiry, const Fault& fault) {
    Inputs used;
    for (const std::uint32_t query : inquiry.formulas.queries) {
        const Inputs inputs = inquiry.algebra.inputs(query, false);
        used.local_axes |= inputs.local_axes;
        used.group_axes |= inputs.group_axes;
    }
    const std::string_view item = inquiry.terms.item;
    const std::string_view global_id = inquiry.either("get_global_id", "thread_position_in_grid");
    const unsigned axes = differing_axes(inquiry, fault);
    if ((used.local_axes | used.group_axes) == 0) {
        // A lone update of a counter is meant to be shared.
        if (inquiry.code.loops.empty() &&
            (updated_read(inquiry, fault.key.site) || updated_read(inquiry, fault.key.detail)))
            return std::nullopt;
        return Diagnosis{
            {"id-unused",
             fmt::format("the kernel never reads its {}, so all {} do the whole job, on the same addresses",
                         inquiry.either("work-item id", "thread position"),
                         findings::counted(volume(inquiry.grid.global), item)),
             fmt::format("give each {} its own part, chosen by {}, in place of a loop over everything", item,
                         global_id)},
            {},
            "id"};
    }
    if ((axes & (used.local_axes | used.group_axes)) == 0)
        return Diagnosis{
            {"id-unused",
             fmt::format("the launch is {}, but the kernel never reads its id in dimension {}, so {} do the same work",
                         extent_text(inquiry.grid, inquiry.grid.global), std::countr_zero(axes),
                         pair_of(inquiry, fault)),
             "use the id of every dimension in the index, or launch with fewer dimensions"},
            {},
            "id"};
    if (const std::uint32_t store = fault.key.is_write ? fault.key.site : fault.key.detail;
        updated_read(inquiry, store) && repeats_whole_job(inquiry, store))
        return Diagnosis{{"id-unused",
                          fmt::format("neither the address nor the value on line {} depends on an id, so every {} "
                                      "repeats the whole loop, on the same elements",
                                      inquiry.line_of(store), item),
                          fmt::format("replace the loop by {}", global_id)},
                         {},
                         "id"};
    if (used.group_axes == 0 && fault.key.scope == RaceScope::AcrossGroups &&
        inquiry.algebra.inputs(inquiry.step(fault.key.site).offset, false).local_axes != 0)
        return Diagnosis{
            {"id-unused",
             fmt::format("the kernel reads only its position within the group, so all {} work on the same part of {}",
                         findings::counted(volume(group_counts(inquiry.grid)), inquiry.terms.group),
                         inquiry.name(fault.key.object)),
             fmt::format("index with {}", global_id)},
            {},
            "id"};
    return std::nullopt;
}

Explanation explain_lost_update(const Inquiry& inquiry, const Fault& fault) {
    for (const auto [store, other] :
         {std::pair(fault.key.site, fault.key.detail), std::pair(fault.key.detail, fault.key.site)}) {
        const auto read = updated_read(inquiry, store);
        if (!read || (other != store && other != *read && !inquiry.step(other).atomic_operation &&
                      inquiry.site(other).span != inquiry.site(store).span))
            continue;
        const abi::Scalar scalar = inquiry.code.types[inquiry.site(store).type].scalar;
        const bool is_float = scalar >= abi::Scalar::Half;
        const std::string_view operation =
            inquiry.either(is_float ? "a loop around atomic_cmpxchg on the float's bits"
                                    : "an atomic function (atomic_add, atomic_inc, atomic_max, atomic_or)",
                           is_float ? "atomic_fetch_add_explicit on an atomic_float"
                                    : "an atomic type and a function such as atomic_fetch_add_explicit");
        return Diagnosis{
            {"needs-atomic",
             fmt::format("{} both update {}: each reads the old value and then stores a new one, so updates get lost",
                         pair_of(inquiry, fault), element_of(inquiry, fault)),
             fmt::format("use {}, or give each {} its own element and combine them afterwards", operation,
                         fault.key.scope == RaceScope::AcrossGroups ? inquiry.terms.group : inquiry.terms.item)},
            {},
            root_of_store(inquiry, store)};
    }
    return std::nullopt;
}

Explanation explain_shared_destination(const Inquiry& inquiry, const Fault& fault) {
    if (fault.key.site != fault.key.detail || fault.key.scope != RaceScope::SameGroup ||
        updated_read(inquiry, fault.key.site))
        return std::nullopt;
    const abi::Step& step = inquiry.step(fault.key.site);
    const Inputs inputs = inquiry.algebra.inputs(step.offset, true);
    const std::string both =
        fmt::format("{} store different values to {}", pair_of(inquiry, fault), element_of(inquiry, fault));
    const std::string_view item = inquiry.terms.item;
    if (!inputs.is_foreign && (inputs.local_axes & differing_axes(inquiry, fault)) == 0)
        return Diagnosis{
            {"id-unused",
             fmt::format("the address does not depend on the id that tells them apart, so {}, and any one may win",
                         both),
             fmt::format("put the {}'s id in the index, let only one {} store, or make the variable private", item,
                         item)}};
    const Linear& offset = inquiry.algebra.linear(step.offset);
    // A stride that changes from one iteration to the next hands elements on between work-items, as in a tree.
    if (std::ranges::any_of(offset.others,
                            [&](const auto& part) {
                                return !inquiry.algebra.step_of(part.first) &&
                                       !inquiry.algebra.inputs_of_kind(part.first, Op::Carried).empty();
                            }) &&
        inquiry.algebra.inputs_of_kind(step.offset, Op::Read).empty())
        return std::nullopt;
    const bool is_data = std::ranges::any_of(
        offset.others, [&](const auto& part) { return inquiry.algebra.term(part.first).op == Op::Read; });
    return Diagnosis{
        {"overlapping-writes",
         fmt::format("{}, since {}; no barrier can decide who wins", both,
                     is_data ? "the data that their indices come from repeats a value"
                             : "the index gives both the same place"),
         is_data ? "make the indices unique, or settle the winner with an atomic function"
                 : fmt::format("give each {} places of its own; check the stride and the length of a row", item)},
        {},
        root_of_store(inquiry, fault.key.site)};
}

Diagnosis explain_across_groups(const Inquiry& inquiry, const Fault& fault) {
    const std::string_view group = inquiry.terms.group;
    const bool both_write = fault.key.is_write && fault.race.other_writes;
    const std::uint32_t write = fault.key.is_write ? fault.key.site : fault.key.detail;
    const bool is_in_place = std::ranges::any_of(
        inquiry.algebra.inputs_of_kind(inquiry.step(write).value, Op::Read),
        [&](std::uint32_t read) { return inquiry.step(inquiry.algebra.term(read).index).object == fault.key.object; });
    const std::uint32_t other = fault.key.is_write ? fault.key.detail : fault.key.site;
    // A read behind a barrier is meant to see the new values.
    const bool awaits_write = std::ranges::any_of(inquiry.code.suspensions, [&](const abi::Suspension& barrier) {
        const std::uint32_t order = inquiry.step(barrier.site).order;
        return barrier.kind == abi::SuspensionKind::Barrier && inquiry.step(write).order < order &&
               order < inquiry.step(other).order;
    });
    const std::string_view fix =
        both_write && fault.key.site == fault.key.detail
            ? "give each group its own place, and combine the results in a second launch or with atomics"
        : is_in_place && !both_write && !awaits_write
            ? "write the results to a second buffer, and swap the two between launches"
            : "split the kernel in two at this point: only the end of a launch orders groups";
    return {{"across-groups",
             fmt::format("{} is written by one {} and {} by another; a {} orders only its own group, and groups run in "
                         "any order, so this can work by luck",
                         element_of(inquiry, fault), group, both_write ? "changed" : "read", inquiry.terms.barrier),
             std::string(fix)}};
}

Diagnosis explain_wrong_fence(const Inquiry& inquiry, const Fault& fault) {
    const std::uint32_t object = fault.key.object;
    const std::string_view space =
        inquiry.bindings.objects[object].is_local() ? inquiry.terms.local : inquiry.terms.global;
    return {{"wrong-fence",
             fmt::format(
                 "{} makes the {}s wait, but its flags omit {} memory, where {} is; many GPUs fence everything anyway",
                 inquiry.cite(inquiry.site(fault.race.barrier_site - 1).span), inquiry.terms.item, space,
                 inquiry.name(object)),
             fmt::format("add {} to its flags", inquiry.fence_for(object))},
            {},
            fmt::format("fence {}", fault.race.barrier_site)};
}

} // namespace

Explanation explain_race(const Inquiry& inquiry, Mistake mistake) {
    const Fault& first = mistake.front();
    if (first.key.scope == RaceScope::Unfenced)
        return explain_wrong_fence(inquiry, first);
    const auto is_copy = [&](std::uint32_t site) { return inquiry.site(site).kind == abi::SiteKind::Call; };
    const auto across =
        std::ranges::find(mistake, RaceScope::AcrossGroups, [](const Fault& fault) { return fault.key.scope; });
    if (!is_copy(first.key.site) && !is_copy(first.key.detail)) {
        if (Explanation found = explain_unused_id(inquiry, first))
            return found;
        for (const auto explain : {explain_lost_update, explain_shared_destination})
            for (const Fault& fault : mistake)
                if (Explanation found = explain(inquiry, fault))
                    return found;
    }
    return across != mistake.end() ? explain_across_groups(inquiry, *across)
                                   : explain_missing_barrier(inquiry, mistake, first);
}

} // namespace gridsan::runtime
