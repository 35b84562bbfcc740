#include "runtime/exact/race_checker.h"

namespace gridsan::runtime {
namespace {

std::uint64_t history_bytes(std::uint32_t /*region*/, std::uint64_t bytes) {
    return (bytes + History::word_bytes - 1) / History::word_bytes * sizeof(History::Word);
}

void summarise(const History& history, const History::Word* words, std::uint64_t bytes, std::uint32_t granule,
               PageSummary& summary) {
    for (std::uint64_t byte = 0, bit = 0; byte < bytes; byte += granule, ++bit) {
        for (const PastAccess past : history.accesses(words[byte / History::word_bytes])) {
            const std::uint64_t touches = past.bytes >> (byte % History::word_bytes) & 1;
            summary.plain[bit / 64] |= (past.is_atomic() ? 0 : touches) << (bit % 64);
            summary.atomic[bit / 64] |= (past.kind == AccessKind::Read ? 0 : touches) << (bit % 64);
        }
    }
}

} // namespace

RaceChecker::RaceChecker(RunningGroup& group, AsyncCopies& copies)
    : group_(group), copies_(copies),
      pages_(history_bytes, [this](const TouchedPages::Page& page, PageSummary& summary) {
          summarise(global_, reinterpret_cast<const History::Word*>(page.cells), page.bytes,
                    bindings_->regions[page.region].granule, summary);
      }) {}

void RaceChecker::begin_launch(const Bindings& bindings, Speculation* speculation) {
    const abi::KernelCode& code = bindings.kernel.code();
    const bool has_finer_order = code.synchronises || std::ranges::any_of(code.suspensions, [](const auto& suspension) {
                                     return suspension.is_sub_group && suspension.kind == abi::SuspensionKind::Barrier;
                                 });
    bindings_ = &bindings;
    peers_ = has_finer_order ? 16 : 3;
    crossed_groups = false;
    pages_.begin(bindings, speculation);
    forget();
}

void RaceChecker::forget() {
    pages_.drop();
    global_.reset(peers_);
    local_.reset(peers_);
    local_words_.assign(bindings_->local_bytes / History::word_bytes, {});
}

bool RaceChecker::retire() {
    const bool agrees = pages_.retire();
    global_.reset(peers_);
    group_.ordering.forget_groups();
    return agrees;
}

void RaceChecker::save(std::uint32_t region, std::uint64_t begin, std::uint32_t size) {
    pages_.cells(region, begin / page_bytes, true);
    pages_.cells(region, (begin + size - 1) / page_bytes, true);
}

void RaceChecker::note(const Access& access, PastAccess past, Order order) {
    const bool is_same_group = group_.ordering.is_of_this_group(past);
    const bool writes = access.kind == AccessKind::Write || access.kind == AccessKind::AtomicWrite;
    FaultKey key{FaultKind::Race, access.site, access.object, static_cast<std::uint32_t>(past.site), writes};
    key.scope = order == Order::Unfenced ? RaceScope::Unfenced
                : is_same_group          ? RaceScope::SameGroup
                                         : RaceScope::AcrossGroups;
    if (is_same_group && past.actor == PastAccess::copy_actor && copies_.has_started(past))
        key.kind = FaultKind::CopyUsedEarly;
    crossed_groups |= !is_same_group;
    Fault& fault = group_.note(key, access.offset, access.size);
    fault.differing_item_bits |= past.actor ^ group_.current().item;
    if (fault.count == 1)
        fault.race = {{group_.ordering.group_of(past), static_cast<std::uint32_t>(past.actor)},
                      past.writes(),
                      group_.barrier_site};
}

template <bool is_local>
bool RaceChecker::check_word(History::Word& word, const Access& access, PastAccess now, unsigned changed) {
    Ordering& ordering = group_.ordering;
    // A lone work-item's copies cannot overtake its own earlier accesses.
    const std::uint32_t actor = group_.items() == 1 ? 0 : now.actor;
    const auto order_of = [&](PastAccess past, bool is_conflict) {
        if (past.actor == PastAccess::copy_actor && ordering.is_of_this_group(past)) [[unlikely]]
            return (access.is_by_copy && past.time == now.time) || copies_.is_done(past) ? Order::Before
                                                                                         : Order::Unordered;
        return ordering.order_of(past, actor, is_local, is_conflict);
    };
    std::optional<std::pair<PastAccess, Order>> worst;
    (is_local ? local_ : global_).record(word, now, changed, order_of, [&](PastAccess past, Order order) {
        if (!worst || order >= worst->second)
            worst = {past, order};
    });
    if (worst) [[unlikely]]
        note(access, worst->first, worst->second);
    return worst && worst->second == Order::Unordered;
}

bool RaceChecker::check(const Access& access) {
    const BoundObject& object = bindings_->objects[access.object];
    const bool writes = access.new_bytes != nullptr;
    PastAccess now{.time = group_.ordering.now(),
                   .actor = access.is_by_copy ? PastAccess::copy_actor : group_.current().item,
                   .kind = access.kind,
                   .site = access.site};
    bool races = false;
    for (std::uint32_t done = 0; done < access.size;) {
        const std::uint64_t at = object.begin + access.offset + done;
        const std::uint32_t skipped = at % History::word_bytes;
        const std::uint32_t length = std::min<std::uint32_t>(History::word_bytes - skipped, access.size - done);
        now.bytes = ((1U << length) - 1) << skipped;
        unsigned changed = 0;
        for (std::uint32_t byte = 0; writes && byte < length; ++byte)
            changed |= (access.old_bytes[done + byte] != access.new_bytes[done + byte]) << (skipped + byte);
        if (object.is_local()) {
            races |= check_word<true>(local_words_[at / History::word_bytes], access, now, changed);
        } else {
            auto* words = reinterpret_cast<History::Word*>(pages_.cells(object.region, at / page_bytes, writes));
            races |= check_word<false>(words[at % page_bytes / History::word_bytes], access, now, changed);
        }
        done += length;
    }
    return races;
}

} // namespace gridsan::runtime
