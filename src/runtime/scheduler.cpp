#include "runtime/scheduler.h"

#include "runtime/vector/group_runs.h"
#include "support/settings.h"
#include "support/worker_pool.h"

#include <algorithm>
#include <span>

namespace gridsan::runtime {
namespace {

using Verdict = Attempt::Verdict;

/// A launch with less work than this is over before a second thread wakes up.
constexpr std::uint64_t least_parallel_instructions = 50'000;
/// Loop iterations that the exact tier spends on a work-item that is known to run out of them, to find the loop.
constexpr std::uint64_t steps_to_name_loop = 1 << 16;
constexpr unsigned most_mixed_tries = 3;
/// A few milliseconds in the exact tier.
constexpr std::uint64_t most_traced_work = 300'000;

unsigned worker_count() {
    return settings().threads != 0 ? settings().threads : core_count();
}

class Scheduler {
public:
    explicit Scheduler(Bindings& bindings)
        : bindings_(bindings), kernel_(bindings.kernel), code_(kernel_.code()), grid_(bindings.launch.grid),
          runs_(code_.sees_groups ? GroupRuns() : choose_group_runs(grid_)),
          shape_{.tier = abi::Tier::Vector,
                 .has_pointer_offsets = bindings.has_pointer_offsets,
                 .has_idle_lanes = runs_.row_lanes != 0,
                 .loose_objects = kernel_.loose_objects} {
        std::ranges::copy(grid_.local, shape_.local_size.begin());
        if (shape_.has_idle_lanes)
            shape_.local_size[0] = runs_.row_lanes;
    }

    Attempt run() {
        std::uint64_t& work_so_far = kernel_.exact_work[shape_.local_size];
        Attempt result = choose(work_so_far);
        work_so_far += result.exact_work;
        return result;
    }

private:
    /// About half of what compiling for the vector tier costs, in the exact tier's units of work.
    [[nodiscard]] std::uint64_t compile_cost() const { return 1'000'000 + 1'000 * code_.instructions; }

    [[nodiscard]] Plan in_order() const { return {.keeps_one_history = true, .exact_steps = settings().max_steps}; }

    [[nodiscard]] Plan in_parallel() const {
        const bool is_tiny =
            code_.loops.empty() && volume(grid_.global) < least_parallel_instructions / code_.instructions;
        const std::uint64_t groups = is_tiny && settings().tier == "auto" ? 1 : volume(group_counts(grid_));
        return {.workers = static_cast<unsigned>(std::min<std::uint64_t>(worker_count(), groups)),
                .exact_steps = settings().max_steps};
    }

    /// Takes the try back unless `is_kept` accepts it.
    template <class Accept>
    Attempt speculate(const Plan& plan, Accept is_kept) {
        Speculation speculation(bindings_);
        Attempt result = attempt(bindings_, plan, &speculation);
        was_kept_ = is_kept(result);
        if (!was_kept_)
            speculation.undo();
        return result;
    }

    /// Keeps a try whose outcome is the same for any number of workers.
    Attempt speculate(const Plan& plan) {
        return speculate(plan, [&](const Attempt& result) {
            if (!result.suspects.empty())
                return false;
            if (plan.workers == 1)
                return result.verdict == Verdict::Finished || result.verdict == Verdict::Stopped;
            return result.verdict == Verdict::Finished && (result.faults.empty() || !code_.depends_on_order);
        });
    }

    Attempt choose(std::uint64_t work_so_far) {
        const bool is_automatic = settings().tier == "auto";
        const bool is_heavy = work_so_far + volume(grid_.global) * code_.sites.size() > 8 * compile_cost();
        // Output cannot be taken back, and whether a wait ends must not depend on which groups happen to run together.
        if (code_.prints || code_.may_wait)
            return run_in_order(is_heavy);
        if (bindings_.launch.footprints != nullptr)
            if (auto result = run_traced())
                return std::move(*result);
        if (is_automatic && work_so_far < compile_cost() && !kernel_.has_vector(shape_)) {
            Plan trial = in_order();
            trial.exact_work = compile_cost() - work_so_far;
            if (Attempt result = speculate(trial); was_kept_)
                return result;
        }
        if (settings().tier != "exact" && fits_vector_tier())
            if (auto result = run_vector_tier())
                return std::move(*result);
        if (!needs_order_)
            if (auto result = run_exact_tier())
                return std::move(*result);
        return run_in_order(is_heavy);
    }

    std::optional<Attempt> run_traced() {
        Plan plan = in_order();
        plan.exact_work = most_traced_work;
        bindings_.footprints.resize(1 + bindings_.launch.arguments.size());
        Attempt result = speculate(plan);
        auto footprints = std::exchange(bindings_.footprints, {});
        if (!was_kept_)
            return std::nullopt;
        footprints.erase(footprints.begin());
        std::ranges::for_each(footprints, &Footprint::tidy);
        *bindings_.launch.footprints = std::move(footprints);
        return result;
    }

    Attempt run_in_order(bool is_heavy) {
        if (is_heavy)
            kernel_.optimise_exact();
        return attempt(bindings_, in_order(), nullptr);
    }

    /// Its ids have 32 bits, and it takes each object's start to be aligned.
    bool fits_vector_tier() {
        for (std::size_t axis = 0; axis < grid_.global.size(); ++axis)
            if (std::max(grid_.offset[axis], grid_.global[axis]) >= 1U << 30)
                return false;
        for (std::size_t object = 0; object < code_.objects.size(); ++object)
            if (bindings_.objects[object].region != BoundObject::no_region &&
                bindings_.objects[object].begin % code_.objects[object].alignment != 0)
                return false;
        return !kernel_.waits_within_groups && kernel_.vector(shape_).entry != nullptr;
    }

    std::optional<Attempt> run_exact_tier() {
        Plan plan = in_parallel();
        plan.exact_work = kernel_.has_optimised_exact() ? ~0ULL : 8 * compile_cost();
        Attempt result = speculate(plan);
        if (result.verdict == Verdict::TooMuchWork) {
            kernel_.optimise_exact();
            result = speculate(in_parallel());
        }
        return was_kept_ ? std::optional(std::move(result)) : std::nullopt;
    }

    std::optional<Attempt> run_vector_tier() {
        Plan plan = kernel_.needs_one_history ? in_order() : in_parallel();
        plan.vector = &kernel_.vector(shape_);
        plan.run_length = runs_.groups;
        for (unsigned mixed_tries = 0; mixed_tries < most_mixed_tries;) {
            Attempt result = speculate(plan);
            if (was_kept_) {
                kernel_.needs_one_history = plan.keeps_one_history;
                return result;
            }
            mixed_tries += result.verdict == Verdict::Finished;
            if (!revise(plan, result))
                break;
        }
        return std::nullopt;
    }

    /// False if the vector tier is of no use for this launch.
    bool revise(Plan& plan, const Attempt& failed) {
        const auto run_exactly = [&](std::span<const std::uint64_t> groups) {
            plan.exact_groups.insert(plan.exact_groups.end(), groups.begin(), groups.end());
            std::ranges::sort(plan.exact_groups);
        };
        if (loosen(failed)) {
            plan.vector = &kernel_.vector(shape_);
            return plan.vector->entry != nullptr;
        }
        switch (failed.verdict) {
        case Verdict::Finished:
            // Which groups go wrong may depend on who reaches an atomic first.
            if (code_.depends_on_order && plan.workers > 1)
                plan.workers = 1;
            else
                run_exactly(failed.suspects);
            return true;
        case Verdict::Slow:
            if (const Verdict probed = probe(failed.group); probed != Verdict::Stopped) {
                // If the slower tier gets through, a lane was waiting for one that only runs after it.
                kernel_.waits_within_groups = probed == Verdict::Finished;
                kernel_.patience *= kernel_.waits_within_groups ? 1 : 4;
                return !kernel_.waits_within_groups;
            }
            [[fallthrough]];
        case Verdict::OverBudget:
            if (failed.verdict == Verdict::OverBudget)
                plan.exact_steps = std::min(plan.exact_steps, steps_to_name_loop);
            run_exactly({&failed.group, 1});
            [[fallthrough]];
        case Verdict::Stopped:
            // Only the first group that stops is reported, after all before it.
            if (failed.verdict == Verdict::Stopped)
                run_exactly(failed.suspects);
            plan.workers = 1;
            return true;
        case Verdict::Reclaimed: kernel_.regions_with_cells.insert(failed.group); return true;
        case Verdict::Conflict:
            if (use_cells_everywhere())
                return true;
            needs_order_ = plan.keeps_one_history || !plan.exact_groups.empty();
            plan.workers = 1;
            plan.keeps_one_history = true;
            return !needs_order_;
        case Verdict::NeedsOrder: needs_order_ = true; return false;
        default: return false;
        }
    }

    /// Kernels may compute with undefined values and then drop them. If that keeps many groups out of the vector tier,
    /// it pays to compile a variant that follows such values.
    bool loosen(const Attempt& failed) {
        constexpr std::uint64_t exact_slowdown = 64;
        const std::uint64_t exact_items = failed.undefined_reads * volume(grid_.local);
        if (failed.undefined_reads * exact_slowdown < volume(group_counts(grid_)) ||
            (settings().tier == "auto" &&
             exact_items * code_.instructions + kernel_.exact_work[shape_.local_size] < compile_cost()))
            return false;
        std::vector<std::uint32_t> loose;
        for (std::uint32_t index = 0; index < code_.objects.size(); ++index) {
            const BoundObject& object = bindings_.objects[index];
            const bool has_gaps =
                object.region != BoundObject::no_region && !bindings_.regions[object.region].was_defined;
            if (object.is_local() || (has_gaps && code_.objects[index].is_read) ||
                std::ranges::count(shape_.loose_objects, index) != 0)
                loose.push_back(index);
        }
        if (loose == shape_.loose_objects)
            return false;
        shape_.loose_objects = kernel_.loose_objects = loose;
        return true;
    }

    /// Claims cannot tell a read from a write, so their conflicts prove nothing. False if there were none.
    bool use_cells_everywhere() {
        bool used_claims = false;
        for (std::uint32_t region = 0; region < bindings_.regions.size(); ++region)
            used_claims |= bindings_.regions[region].is_written && kernel_.regions_with_cells.insert(region).second;
        return used_claims;
    }

    /// Gives one run of groups to the exact tier for a while, which can prove a hang.
    Verdict probe(std::uint64_t group) {
        Plan plan = in_order();
        plan.only_group = group;
        plan.run_length = runs_.groups;
        plan.exact_work = kernel_.patience / 2;
        return speculate(plan, [](const Attempt&) { return false; }).verdict;
    }

    Bindings& bindings_;
    Kernel& kernel_;
    const abi::KernelCode& code_;
    const Grid& grid_;
    const GroupRuns runs_;
    abi::KernelRequest shape_;
    bool was_kept_ = false;
    bool needs_order_ = false;
};

} // namespace

std::mutex& device_turn() {
    static auto* const turn = new std::mutex;
    return *turn;
}

Attempt schedule(Bindings& bindings) {
    return Scheduler(bindings).run();
}

} // namespace gridsan::runtime
