#include "runtime/attempt.h"

#include "runtime/exact/exact_worker.h"
#include "runtime/progress/launch_watch.h"
#include "runtime/vector/vector_worker.h"
#include "support/settings.h"
#include "support/worker_pool.h"

namespace gridsan::runtime {
namespace {

using Verdict = Attempt::Verdict;

/// A thread's two tiers, kept between launches with the memory that they have warmed up.
struct Workers {
    ExactWorker exact;
    VectorWorker vector;
};

/// Runs of groups that one worker starts on, and that the others help with once their own are done.
struct alignas(64) Share {
    std::atomic<std::uint64_t> next;
    std::uint64_t end = 0;
};

struct SharedRun {
    Bindings& bindings;
    const Plan& plan;
    Speculation* speculation;
    std::vector<Share> shares;
    std::uint64_t runs_across = 0; ///< In the first dimension.
    std::uint64_t groups = 0;
    std::uint64_t chunk = 1;
    std::atomic<bool> stop = false;
};

/// One worker's part of an attempt.
class Shift {
public:
    Shift(SharedRun& run, Workers& workers, Attempt& result, Pulse& pulse)
        : run_(run), plan_(run.plan), grid_(run.bindings.launch.grid), counts_(group_counts(grid_)), workers_(workers),
          result_(result), pulse_(pulse) {
        pulse.earlier_faults = &result.faults;
    }

    void work(std::size_t own_share) {
        for (std::size_t turn = 0; turn < run_.shares.size(); ++turn) {
            Share& share = run_.shares[(own_share + turn) % run_.shares.size()];
            for (std::uint64_t first; (first = share.next.fetch_add(run_.chunk)) < share.end;) {
                const bool goes_on = run_chunk(first, std::min(first + run_.chunk, share.end));
                if (uses_exact_) {
                    result_.faults.absorb(workers_.exact.faults());
                    result_.exact_work = workers_.exact.work();
                }
                if (!goes_on)
                    return;
            }
        }
        const bool has_other_histories = plan_.workers > 1 || has_retired_ || (uses_exact_ && uses_vector_);
        if (has_other_histories && !(retire_exact() && retire_vector()))
            end(Verdict::Conflict);
    }

private:
    bool end(Verdict verdict, std::uint64_t group = 0) {
        result_.verdict = verdict;
        result_.group = group;
        run_.stop = true;
        return false;
    }

    bool run_chunk(std::uint64_t first, std::uint64_t end) {
        Extent id = coordinates(first, {run_.runs_across, counts_[1], counts_[2]});
        id[0] *= plan_.run_length;
        std::uint64_t group = linear_index(id, counts_);
        for (std::uint64_t index = first; index < end; ++index) {
            const std::uint64_t count = std::min(plan_.run_length, counts_[0] - id[0]);
            if (run_.stop.load(std::memory_order_relaxed) || !run_groups(group, id, count))
                return false;
            group += count;
            id[0] += count - 1;
            for (std::size_t axis = 0; axis < id.size() && ++id[axis] == counts_[axis]; ++axis)
                id[axis] = 0;
        }
        return true;
    }

    [[nodiscard]] bool suits_vector_tier(std::uint64_t first, const Extent& id, std::uint64_t count) const {
        if (plan_.vector == nullptr)
            return false;
        const Extent size = size_of_group(grid_, id);
        const auto exact = std::ranges::lower_bound(plan_.exact_groups, first);
        return (size[0] == grid_.local[0] || plan_.vector->request.has_idle_lanes) && size[1] == grid_.local[1] &&
               size[2] == grid_.local[2] && (exact == plan_.exact_groups.end() || *exact >= first + count);
    }

    bool run_groups(std::uint64_t first, const Extent& id, std::uint64_t count) {
        if (suits_vector_tier(first, id, count)) {
            pulse_.begin_groups(first, std::exchange(groups_run_, groups_run_ + count));
            return run_vector(first, id, count);
        }
        for (std::uint64_t group = first; group < first + count; ++group) {
            pulse_.begin_groups(group, groups_run_++);
            if (!run_exact(group))
                return false;
        }
        return true;
    }

    bool retire_exact() {
        has_retired_ |= uses_exact_;
        return !uses_exact_ || workers_.exact.races().retire();
    }

    bool retire_vector() {
        has_retired_ |= uses_vector_;
        return !uses_vector_ || workers_.vector.retire();
    }

    bool run_exact(std::uint64_t group) {
        ExactWorker& worker = workers_.exact;
        if (!std::exchange(uses_exact_, true))
            worker.begin_launch(run_.bindings, run_.speculation, plan_.workers > 1,
                                {plan_.exact_steps, plan_.exact_work, &run_.stop, &pulse_, plan_.breakpoint});
        const ExactWorker::Outcome outcome = worker.run_group(group);
        pulse_.offer_faults(worker.faults());
        if (plan_.breakpoint != nullptr)
            return outcome == ExactWorker::Outcome::Finished && !plan_.breakpoint->has_stopped();
        if ((run_.speculation != nullptr && worker.needs_final_run()) ||
            (!plan_.is_in_order() && worker.races().crossed_groups))
            return end(Verdict::NeedsOrder);
        if (outcome == ExactWorker::Outcome::Stopped)
            return end(Verdict::Stopped, group);
        const double projected = static_cast<double>(worker.work()) / groups_run_ * run_.groups;
        if (projected > static_cast<double>(plan_.exact_work))
            return end(Verdict::TooMuchWork);
        if (!plan_.keeps_one_history && worker.races().is_full() && !retire_exact())
            return end(Verdict::Conflict);
        return outcome == ExactWorker::Outcome::Finished;
    }

    bool run_vector(std::uint64_t group, const Extent& id, std::uint64_t count) {
        VectorWorker& worker = workers_.vector;
        if (!std::exchange(uses_vector_, true))
            worker.begin_launch(run_.bindings, *plan_.vector, *run_.speculation, plan_.workers > 1,
                                {settings().max_steps, run_.bindings.kernel.patience, &run_.stop, &pulse_});
        switch (worker.run_groups(id, count)) {
        case VectorWorker::Outcome::Finished: break;
        case VectorWorker::Outcome::Reclaimed: return end(Verdict::Reclaimed, worker.reclaimed_region());
        case VectorWorker::Outcome::Slow: return end(Verdict::Slow, group);
        case VectorWorker::Outcome::OverBudget: return end(Verdict::OverBudget, group);
        case VectorWorker::Outcome::Interrupted: return false;
        case VectorWorker::Outcome::UndefinedRead: result_.undefined_reads += count; [[fallthrough]];
        case VectorWorker::Outcome::Suspect:
            for (std::uint64_t index = 0; index < count; ++index)
                result_.suspects.push_back(group + index);
            pulse_.count_suspects(count);
            // Giving up is quick, so only a good part of the whole launch is evidence enough.
            if (result_.suspects.size() * plan_.workers > run_.groups / 2 + 1)
                return end(Verdict::MostlySuspect);
        }
        const bool retires = worker.is_out_of_tickets() || (!plan_.keeps_one_history && worker.is_full());
        return !retires || retire_vector() || end(Verdict::Conflict);
    }

    SharedRun& run_;
    const Plan& plan_;
    const Grid& grid_;
    Extent counts_;
    Workers& workers_;
    Attempt& result_;
    Pulse& pulse_;
    std::uint64_t groups_run_ = 0;
    bool uses_exact_ = false;
    bool uses_vector_ = false;
    bool has_retired_ = false;
};

} // namespace

Attempt attempt(Bindings& bindings, const Plan& plan, Speculation* speculation) {
    constexpr std::uint64_t chunks_per_share = 32;
    static auto* workers = new std::vector<std::unique_ptr<Workers>>;
    while (workers->size() < plan.workers)
        workers->push_back(std::make_unique<Workers>());

    SharedRun run{bindings, plan, speculation, std::vector<Share>(plan.workers)};
    const Extent counts = group_counts(bindings.launch.grid);
    run.runs_across = (counts[0] + plan.run_length - 1) / plan.run_length;
    run.groups = plan.only_group ? plan.run_length : volume(counts);
    const std::uint64_t runs = plan.only_group ? 1 : run.runs_across * counts[1] * counts[2];
    const std::uint64_t first_group = plan.only_group.value_or(0);
    const std::uint64_t first = first_group / counts[0] * run.runs_across + first_group % counts[0] / plan.run_length;
    const std::uint64_t per_share = (runs + plan.workers - 1) / plan.workers;
    run.chunk = std::max<std::uint64_t>(per_share / chunks_per_share, 1);
    for (std::size_t index = 0; index < run.shares.size(); ++index) {
        run.shares[index].next = first + index * per_share;
        run.shares[index].end = first + std::min((index + 1) * per_share, runs);
    }

    std::vector<Attempt> parts(plan.workers);
    AttemptWatch watch(bindings, plan, speculation);
    run_on_workers(plan.workers, bindings.kernel.stack_bytes(), [&](unsigned index) {
        Shift(run, *(*workers)[index], parts[index], watch.pulse(index)).work(index);
    });

    Attempt whole;
    for (Attempt& part : parts) {
        if (part.verdict > whole.verdict) {
            whole.verdict = part.verdict;
            whole.group = part.group;
        }
        whole.suspects.insert(whole.suspects.end(), part.suspects.begin(), part.suspects.end());
        whole.faults.absorb(part.faults);
        whole.undefined_reads += part.undefined_reads;
        whole.exact_work += part.exact_work;
    }
    watch.finish(whole);
    return whole;
}

} // namespace gridsan::runtime
