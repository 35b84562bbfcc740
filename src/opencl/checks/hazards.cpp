#include "opencl/checks/hazards.h"

#include "findings/reporter.h"
#include "findings/wording.h"
#include "opencl/checks/misuse.h"
#include "opencl/checks/pending_transfers.h"
#include "opencl/objects/allocation.h"
#include "support/host_process.h"

#include <algorithm>

namespace gridsan::opencl {
namespace {

const char* verb_for(const Touch& touch) {
    return touch.writes ? "writes" : "reads";
}

/// "kernel `blur` reads `image`".
std::string describe_use(const Command& command, const Use& use) {
    const char* unnamed = use.owner ? "a buffer" : "shared virtual memory";
    return fmt::format("{} {} {}", command.name(), verb_for(use.touch),
                       use.parameter.empty() ? unnamed : fmt::format("`{}`", use.parameter));
}

bool is_map_or_unmap(const Command& command) {
    return command.type == CL_COMMAND_MAP_BUFFER || command.type == CL_COMMAND_MAP_IMAGE ||
           command.type == CL_COMMAND_SVM_MAP || command.type == CL_COMMAND_UNMAP_MEM_OBJECT ||
           command.type == CL_COMMAND_SVM_UNMAP;
}

void report_mapped(const Command& command, const Use& use, const Mapping& mapping) {
    findings::Finding finding{
        .kernel = command.kernel,
        .message = fmt::format("{} while the host has it mapped for {}", describe_use(command, use),
                               mapping.writes() ? "writing" : "reading"),
        .notes = {allocation_note(*use.allocation)},
        .cause = {{"still-mapped", "mapped memory belongs to the host; a GPU may work on a separate copy of it",
                   "enqueue the unmap before this command"}}};
    add_related(finding.related, mapping.mapped_at(), "mapped here");
    report_misuse("mapped " + command.name(), command.enqueued, std::move(finding));
}

/// Calls `visit` with each open mapping that may conflict with a use.
template <class Visit>
void for_each_conflicting_mapping(const Use& use, Visit visit) {
    for (const auto& open : use.allocation->mappings)
        if (const auto mapping = open.lock())
            if (const auto conflict = conflict_between(use.touch, {mapping->region(), true, mapping->writes()});
                conflict != Conflict::None)
                visit(*mapping, conflict);
}

/// Returns whether there was a fault.
bool check_mappings(const Command& command, const Use& use) {
    bool is_faulty = false;
    for_each_conflicting_mapping(use, [&](const Mapping& mapping, Conflict conflict) {
        if (conflict == Conflict::Certain)
            report_mapped(command, use, mapping);
        else
            findings::remark(fmt::format("not checked: whether {} in the part that {} has mapped",
                                         describe_use(command, use), place_name(mapping.mapped_at())));
        is_faulty |= conflict == Conflict::Certain;
    });
    return is_faulty;
}

void report_unordered(const Command& command, const Use& use, const AccessHistory::Entry& earlier) {
    const bool is_one_queue = command.timeline == earlier.command->timeline;
    findings::Finding finding{
        .kernel = command.kernel,
        .message = fmt::format("{}, which {} {} {}, with no event between them", describe_use(command, use),
                               earlier.command->name(), verb_for(earlier.touch),
                               is_one_queue ? "in the same out-of-order queue" : "on another queue"),
        .notes = {allocation_note(*use.allocation)},
        .cause = {{"missing-event",
                   is_one_queue ? "an out-of-order queue may run its commands in any order, or at once"
                                : "queues run independently; neither the order of the calls nor a flush orders them",
                   "put the earlier command's event in this command's wait list, or wait for it on the host"}}};
    add_related(finding.related, earlier.command->enqueued, "the other command");
    const std::array names{command.name(), earlier.command->name()};
    const auto [first, second] = std::ranges::minmax(names);
    report_misuse(fmt::format("unordered {} {}", first, second), command.enqueued, std::move(finding));
}

/// Returns whether there was a fault.
bool judge_order(const Command& command, const Use& use, const AccessHistory::Verdict& verdict) {
    const auto& [conflict, earlier] = verdict;
    if (conflict == Conflict::Certain)
        report_unordered(command, use, earlier);
    else if (conflict == Conflict::Possible)
        findings::remark(fmt::format("not checked: whether {} at {} and {} at {} keep to different parts of one "
                                     "buffer; no event orders them",
                                     earlier.command->name(), place_name(earlier.command->enqueued), command.name(),
                                     place_name(command.enqueued)));
    return conflict == Conflict::Certain;
}

void require_host_memory(const Command& command, const Region& addresses) {
    if (addresses_exist(addresses))
        return;
    report_misuse("pending-transfer", command.enqueued,
                  {.kernel = command.kernel,
                   .message = fmt::format("the host memory of {} has been freed, or is smaller than {}", command.name(),
                                          findings::byte_size(addresses.end() - addresses.offset))});
    refuse_silently(CL_INVALID_VALUE);
}

/// Looks at the ends only, since this is done for every launch.
void require_borrowed_memory(const Command& command, const Allocation& allocation) {
    const auto& memory = *allocation.memory;
    if (is_readable(memory.data(), 1) && is_readable(memory.data() + memory.size() - 1, 1))
        return;
    report_misuse("freed-host-pointer", command.enqueued,
                  {.kernel = command.kernel,
                   .message = fmt::format("{} uses a CL_MEM_USE_HOST_PTR buffer whose host memory has been freed",
                                          command.name()),
                   .notes = {allocation_note(allocation)},
                   .cause = {{"host-memory-freed", "such a buffer lives in the host's memory, and makes no copy",
                              "keep the memory until the buffer is released, or use CL_MEM_COPY_HOST_PTR"}}});
    refuse_silently(CL_INVALID_MEM_OBJECT);
}

void judge_lost_writes(const Use& use) {
    std::erase_if(use.allocation->lost_writes, [&](const std::shared_ptr<Mapping>& mapping) {
        const bool is_read = use.touch.reads && use.touch.region.overlaps(mapping->region());
        if (is_read)
            mapping->report_lost_writes();
        return is_read || (use.touch.writes && use.touch.region.contains(mapping->region()));
    });
}

} // namespace

void prepare_memory(const Command& command) {
    for (const HostUse& use : command.host_uses) {
        require_host_memory(command, use.addresses);
        settle_transfers_of(command);
        if (use.is_written)
            settle_transfers_at(use.addresses);
    }
    const bool changes_mapping = is_map_or_unmap(command);
    for (const Use& use : command.uses) {
        Allocation& allocation = *use.allocation;
        if (use.touch.writes || changes_mapping)
            settle_transfers_at(allocation.addresses(use.touch.region));
        judge_lost_writes(use);
        if (changes_mapping)
            continue;
        if (allocation.is_borrowed)
            require_borrowed_memory(command, allocation);
        allocation.note_touched(use.touch.region);
        // The command sees what the host has stored so far, so that must not count as uninitialised as well.
        for_each_conflicting_mapping(use, [&](Mapping& mapping, Conflict) {
            mapping.publish_writes(*allocation.memory);
            mapping.expect_changes();
        });
    }
}

void check_conflicts(const std::shared_ptr<Command>& command) {
    bool is_reported = false;
    for (const Use& use : command->uses) {
        if (!use.touch.reads && !use.touch.writes)
            continue;
        const auto verdict = use.allocation->history.record({command, use.touch});
        is_reported =
            is_reported || (!use.may_be_mapped && check_mappings(*command, use)) || judge_order(*command, use, verdict);
    }
}

void check_unused(const Allocation& allocation) {
    const auto commands = allocation.history.commands();
    if (commands.empty())
        return;
    findings::Finding finding{.message = fmt::format("shared virtual memory is freed while {} may still be using it",
                                                     commands.back()->name()),
                              .notes = {allocation_note(allocation)},
                              .cause = {{"missing-wait", "clSVMFree does not wait for commands",
                                         "wait for the command first, or use clEnqueueSVMFree"}}};
    add_related(finding.related, commands.back()->enqueued, "enqueued here, and not waited for");
    report_misuse("freed-in-use", Call::current().trace(), std::move(finding));
}

} // namespace gridsan::opencl
