#include "runtime/describe/mistakes.h"

#include "runtime/memory/origins.h"

#include <algorithm>
#include <numeric>

namespace gridsan::runtime {
namespace {

/// Faults that share a tie are one mistake.
using Tie = std::tuple<FaultKind, std::uint64_t, std::uint64_t>;

/// Whether a fault leaves part of an object unwritten when it is read, so that such reads are no further finding.
bool explains_undefined_reads(const Bindings& bindings, const Fault& fault, std::uint32_t object) {
    const bool is_local = bindings.objects[object].is_local();
    switch (fault.key.kind) {
    case FaultKind::Race: return fault.key.object == object && fault.key.scope != RaceScope::Unfenced;
    case FaultKind::OutsideObject:
    case FaultKind::OutsideMember:
        return fault.key.object == object && fault.key.is_write &&
               bindings.objects[object].storage != abi::Storage::Buffer;
    case FaultKind::Divergence:
    case FaultKind::CopyMismatch:
    case FaultKind::CopyNotByAll:
    case FaultKind::CopyUsedEarly: return is_local;
    default: return false;
    }
}

std::vector<Tie> ties_of(const Narrator& narrator, const Fault& fault) {
    const FaultKey& key = fault.key;
    const auto line = [&](std::uint32_t site) { return narrator.site(site).span.line; };
    switch (key.kind) {
    case FaultKind::Race: {
        if (key.scope == RaceScope::Unfenced)
            return {{key.kind, 2, fault.race.barrier_site}};
        // One missing barrier makes every access after it race with every access before it.
        const bool is_local = narrator.bindings.objects[key.object].is_local();
        return {{key.kind, is_local, line(key.site)}, {key.kind, is_local, line(key.detail)}};
    }
    case FaultKind::UndefinedUse:
        return {{key.kind, 0, story_of(narrator.bindings, key.detail).source.id}, {key.kind, 1, line(key.site)}};
    case FaultKind::OutOfScope: {
        // Each call of a function has its own object for one variable. A temporary has no declaration.
        const std::uint32_t declared = narrator.bindings.declaration(key.object).declared.line;
        return {{key.kind, declared, declared != 0 ? 0 : line(key.site)}};
    }
    case FaultKind::NoObject:
    case FaultKind::Forbidden: return {{key.kind, key.object, key.object != 0 ? 0 : line(key.site)}};
    case FaultKind::OutsideObject:
    case FaultKind::OutsideMember: return {{FaultKind::OutsideObject, key.object, line(key.site)}};
    case FaultKind::CopyUsedEarly: return {{key.kind, 0, line(key.detail)}};
    case FaultKind::Hang:
    case FaultKind::OverBudget: return {{key.kind, 0, key.detail}};
    default: return {{key.kind, key.object, line(key.site)}};
    }
}

bool is_overrun(const Fault& fault) {
    return fault.key.kind <= FaultKind::OutsideImage;
}

/// Whether only work-items that `overrun` has shown to lie beyond the data take part in `fault`.
bool is_by_surplus_items(const Fault& fault, const Fault& overrun, const Diagnosis& diagnosis) {
    return diagnosis.cause.id == "grid-exceeds-data" && overrun.global_ids[0].low != 0 &&
           std::ranges::equal(fault.global_ids, overrun.global_ids, [](const auto& inner, const auto& outer) {
               return inner.low >= outer.low && inner.high <= outer.high;
           });
}

bool accounts_for(const DiagnosedMistake& known, const DiagnosedMistake& other) {
    const Diagnosis& diagnosis = *known.diagnosis;
    const Fault& theirs = other.faults.front();
    if (is_overrun(theirs) && diagnosis.runaway_sites.contains(theirs.key.site))
        return true;
    if (is_overrun(theirs) ? !is_overrun(known.faults.front()) : theirs.key.kind != known.faults.front().key.kind)
        return false;
    if (other.diagnosis && !diagnosis.root.empty() && other.diagnosis->root == diagnosis.root)
        return true;
    return diagnosis.blames_size && theirs.first_offset >= 0 &&
           std::ranges::any_of(known.faults, [&](const Fault& own) {
               return own.key.object == theirs.key.object || is_by_surplus_items(theirs, own, diagnosis);
           });
}

/// Work-items that should not run, or that run past the end of their row, meet those whose places they stray into.
bool is_spilt_race(const Fault& race, const DiagnosedMistake& overrun) {
    if (race.key.kind != FaultKind::Race || race.key.scope == RaceScope::Unfenced || !overrun.diagnosis)
        return false;
    return std::ranges::any_of(overrun.faults, [&](const Fault& own) {
        return own.key.site == (race.key.is_write ? race.key.site : race.key.detail) &&
               (overrun.diagnosis->spills_into_rows ||
                is_by_surplus_items(race, overrun.faults.front(), *overrun.diagnosis));
    });
}

void drop_spilt_races(std::vector<DiagnosedMistake>& mistakes) {
    for (const DiagnosedMistake& overrun : mistakes)
        for (DiagnosedMistake& other : mistakes)
            if (&other != &overrun &&
                std::ranges::all_of(other.faults, [&](const Fault& race) { return is_spilt_race(race, overrun); }))
                other.faults.clear();
}

} // namespace

void drop_follow_ons(const Bindings& bindings, std::vector<Fault>& faults) {
    std::set<std::uint64_t> explained;
    for (std::uint32_t object = 0; object < bindings.objects.size(); ++object)
        if (std::ranges::any_of(faults,
                                [&](const Fault& fault) { return explains_undefined_reads(bindings, fault, object); }))
            explained.insert(source_id(bindings, object));
    std::ranges::for_each(explained, mark_explained);

    std::set<std::uint32_t> copies_used_early;
    for (const Fault& fault : faults)
        if (fault.key.kind == FaultKind::CopyUsedEarly)
            copies_used_early.insert(fault.key.detail);
    std::erase_if(faults, [&](const Fault& fault) {
        if (fault.key.kind != FaultKind::UndefinedUse)
            return fault.key.kind == FaultKind::CopyNotAwaited && copies_used_early.contains(fault.key.site);
        const std::uint64_t source = story_of(bindings, fault.key.detail).source.id;
        mark_explained(source);
        return explained.contains(source);
    });
}

std::vector<DiagnosedMistake> group_into_mistakes(const Narrator& narrator, std::vector<Fault> faults) {
    // Union-find, with the earliest fault as each set's root.
    std::vector<std::size_t> parents(faults.size());
    std::iota(parents.begin(), parents.end(), 0);
    const auto root_of = [&](std::size_t index) {
        while (parents[index] != index)
            index = parents[index] = parents[parents[index]];
        return index;
    };
    std::map<Tie, std::size_t> holders;
    for (std::size_t index = 0; index < faults.size(); ++index) {
        for (const Tie& tie : ties_of(narrator, faults[index])) {
            const std::size_t holder = root_of(holders.try_emplace(tie, index).first->second);
            const std::size_t own = root_of(index);
            parents[std::max(holder, own)] = std::min(holder, own);
        }
    }
    std::vector<DiagnosedMistake> mistakes(faults.size());
    for (std::size_t index = 0; index < faults.size(); ++index)
        mistakes[root_of(index)].faults.push_back(std::move(faults[index]));
    std::erase_if(mistakes, [](const auto& mistake) { return mistake.faults.empty(); });
    return mistakes;
}

void merge_by_cause(std::vector<DiagnosedMistake>& mistakes) {
    for (DiagnosedMistake& known : mistakes) {
        for (DiagnosedMistake& other : mistakes) {
            if (&other == &known || !known.diagnosis || other.faults.empty() || !accounts_for(known, other))
                continue;
            std::ranges::move(other.faults, std::back_inserter(known.faults));
            other = {};
        }
    }
    drop_spilt_races(mistakes);
    std::erase_if(mistakes, [](const auto& mistake) { return mistake.faults.empty(); });
}

} // namespace gridsan::runtime
