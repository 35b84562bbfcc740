#include "opencl/checks/pending_transfers.h"

#include "findings/wording.h"
#include "opencl/checks/misuse.h"
#include "support/host_process.h"
#include "support/immortal.h"

#include <xxhash.h>

namespace gridsan::opencl {
namespace {

/// Beyond this, the oldest transfer is checked early.
constexpr std::size_t max_watched_transfers = 1024;

struct WatchedTransfer {
    std::shared_ptr<const Command> command;
    HostUse use;
    std::optional<std::uint64_t> digest;
};

struct WatchList {
    std::vector<WatchedTransfer> transfers;
};

void check_transfer(const WatchedTransfer& transfer) {
    const Region& addresses = transfer.use.addresses;
    const auto digest = digest_at(addresses);
    if (digest == transfer.digest)
        return;
    report_misuse(
        "pending-transfer", transfer.command->enqueued,
        {.message = fmt::format("the host {} the {} of a non-blocking {} before it has waited for it",
                                digest ? "changes or frees" : "frees",
                                transfer.use.is_written ? "destination" : "source", transfer.command->function),
         .label = findings::byte_size(addresses.bytes()),
         .notes = {{"noticed", fmt::format("in a later call of {}", Call::current().function())}},
         .cause = {{"missing-wait", "a device may do the transfer at any time until its event is complete",
                    "wait for its event before you touch that memory, or make the call blocking"}}});
}

template <class Predicate>
void settle_transfers_if(Predicate is_due) {
    std::erase_if(immortal<WatchList>().transfers, [&](const WatchedTransfer& transfer) {
        if (!is_due(transfer))
            return false;
        check_transfer(transfer);
        return true;
    });
}

} // namespace

void watch_transfer(const std::shared_ptr<Command>& command) {
    if (command->is_blocking)
        return;
    auto& transfers = immortal<WatchList>().transfers;
    for (const HostUse& use : command->host_uses) {
        if (transfers.size() == max_watched_transfers) {
            check_transfer(transfers.front());
            transfers.erase(transfers.begin());
        }
        transfers.push_back({command, use, digest_at(use.addresses)});
    }
}

void settle_known_transfers() {
    settle_transfers_if([](const WatchedTransfer& transfer) { return transfer.command->stamp.is_known_to_host(); });
}

void settle_transfers_at(const Region& addresses) {
    settle_transfers_if([&](const WatchedTransfer& transfer) { return transfer.use.addresses.overlaps(addresses); });
}

void settle_transfers_of(const Command& command) {
    settle_transfers_if([&](const WatchedTransfer& transfer) { return transfer.command.get() == &command; });
}

bool addresses_exist(const Region& addresses) {
    return is_readable(reinterpret_cast<const void*>(addresses.offset), addresses.end() - addresses.offset);
}

std::optional<std::uint64_t> digest_at(const Region& addresses) {
    if (!addresses_exist(addresses))
        return std::nullopt;
    std::uint64_t digest = 0;
    addresses.for_each_run([&](std::size_t address, std::size_t size) {
        digest = XXH3_64bits_withSeed(reinterpret_cast<const void*>(address), size, digest);
    });
    return digest;
}

} // namespace gridsan::opencl
