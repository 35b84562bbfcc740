#include "runtime/exact/exact_worker.h"
#include "runtime/memory/addresses.h"
#include "runtime/print/format.h"

#include <cstdio>
#include <cstring>

namespace gridsan::runtime {

void ExactWorker::serve_calls() {
    using Call = abi::ExactCall;
    serve<&ExactWorker::on_load>(Call::Load);
    serve<&ExactWorker::on_store>(Call::Store);
    serve<&ExactWorker::on_atomic>(Call::Atomic);
    serve<&ExactWorker::on_reset>(Call::Reset);
    serve<&ExactWorker::on_use>(Call::Use);
    serve<&ExactWorker::on_zero_divisor>(Call::ZeroDivisor);
    serve<&ExactWorker::on_decode>(Call::Decode);
    serve<&ExactWorker::on_fence>(Call::Fence);
    serve<&ExactWorker::on_peek>(Call::Peek);
    serve<&ExactWorker::on_async_copy>(Call::AsyncCopy);
    serve<&ExactWorker::on_async_wait>(Call::AsyncWait);
    serve<&ExactWorker::on_image_fault>(Call::ImageFault);
    serve<&ExactWorker::on_print_word>(Call::PrintWord);
    serve<&ExactWorker::on_print>(Call::Print);
    serve<&ExactWorker::on_host_address>(Call::HostAddress);
    serve<&ExactWorker::on_pause>(Call::Pause);
}

void ExactWorker::on_load() {
    memory_.load(places[0], code_->sites[places[0].site].size);
}

void ExactWorker::on_store() {
    memory_.store(places[0], code_->sites[places[0].site].size);
}

void ExactWorker::on_atomic() {
    memory_.atomic(places[0]);
}

void ExactWorker::on_reset() {
    memory_.reset(words[0]);
}

void ExactWorker::on_use() {
    const auto site = static_cast<std::uint32_t>(words[0]);
    if (code_->sites[site].kind == abi::SiteKind::MissingReturn) {
        group_.note({.kind = FaultKind::MissingReturn, .site = site});
        group_.has_garbage_barrier = true;
        return;
    }
    items_[group_.current().item].garbage_branches += code_->sites[site].kind == abi::SiteKind::Branch;
    memory_.use(site, words[1]);
}

void ExactWorker::on_zero_divisor() {
    group_.note({.kind = FaultKind::ZeroDivisor, .site = static_cast<std::uint32_t>(words[0])});
}

std::uint32_t ExactWorker::object_at(std::uint64_t address) {
    const std::uint64_t tag = tag_of(address);
    if (tag >= first_variable_tag && tag - first_variable_tag < code_->objects.size())
        return common.objects[tag - first_variable_tag].address == address_of_tag(tag) ? tag - first_variable_tag : 0;

    // Of several views of one allocation, the one that holds the address, or else that it has strayed from.
    std::uint32_t strayed_from = 0;
    for (std::uint32_t object = 1; object < code_->objects.size(); ++object) {
        const abi::ObjectView& view = common.objects[object];
        if (view.address != 0 && address - view.address < view.size)
            return object;
        if (tag >= first_allocation_tag && tag == tag_of(view.address) &&
            (strayed_from == 0 || (view.address <= address && view.address > common.objects[strayed_from].address)))
            strayed_from = object;
    }
    if (strayed_from != 0 || address < page_bytes)
        return strayed_from;

    std::shared_ptr<Memory> memory = find_allocation(address);
    if (!memory || bindings_->objects.size() == abi::max_objects)
        return 0;
    // What the launch finds only now cannot be taken back.
    if (is_speculative_) {
        needs_final_run_ = group_.has_garbage_barrier = true;
        return 0;
    }
    const auto [entry, is_new] = adopted_.try_emplace(memory.get());
    if (is_new) {
        entry->second = bindings_->adopt(std::move(memory));
        races_.add_regions();
        memory_.add_objects();
    }
    return entry->second;
}

void ExactWorker::on_decode() {
    words[0] = object_at(words[0]);
}

void ExactWorker::on_fence() {
    group_.ordering.fence(words[0], static_cast<int>(words[1]), static_cast<int>(words[2]));
}

void ExactWorker::on_peek() {
    const Offer offer = rendezvous_.peek(words[0] == GRIDSAN_SCOPE_SUB_GROUP, words[1]);
    std::memcpy(value.data(), &offer.bits, sizeof offer.bits);
    std::memcpy(poison.data(), &offer.poison, sizeof offer.poison);
    origin = group_.has_diverged ? abi::reported_origin : offer.origin;
}

void ExactWorker::on_async_copy() {
    const AsyncCopies::Request request{.site = places[0].site,
                                       .objects = {places[0].object, places[1].object},
                                       .offsets = {places[0].offset, places[1].offset},
                                       .strides = {words[1], words[2]},
                                       .count = words[0],
                                       .element_bytes = words[3],
                                       .event = words[4]};
    const auto [event, is_first] = copies_.start(request);
    // A wild count must not take for ever: once past the larger object, every further element is the same fault.
    const std::uint64_t largest =
        std::max(common.objects[request.objects[0]].size, common.objects[request.objects[1]].size);
    const std::uint64_t count = is_first ? std::min(request.count, largest + abi::max_local_bytes) : 0;
    for (std::uint64_t element = 0; element < count; ++element) {
        for (std::size_t side = 0; side < places.size(); ++side)
            places[side].offset = request.offsets[side] + element * request.strides[side] * request.element_bytes;
        memory_.load(places[1], request.element_bytes, true);
        memory_.store(places[0], request.element_bytes, true);
    }
    words[0] = event;
}

void ExactWorker::on_async_wait() {
    copies_.wait(words[0], words[1]);
}

void ExactWorker::on_image_fault() {
    const auto [site, object, x, y, z, flags, blame] = words;
    const auto key = image_fault(site, object, common.objects[object].address != 0, flags);
    if (blame != 0 || !key)
        return;
    Fault& fault = group_.note(*key);
    if (fault.count == 1)
        fault.pixel = {static_cast<std::int32_t>(x), static_cast<std::int32_t>(y), static_cast<std::int32_t>(z)};
}

void ExactWorker::on_print_word() {
    print_words_.push_back(words[0]);
}

std::optional<std::string> ExactWorker::string_at(std::uint64_t address) {
    const std::uint32_t object = object_at(address);
    const auto bytes = memory_.bytes_from(object, address - common.objects[object].address);
    const auto end = std::ranges::find(bytes, std::byte{0});
    if (end == bytes.end())
        return std::nullopt;
    return std::string(reinterpret_cast<const char*>(bytes.data()), end - bytes.begin());
}

void ExactWorker::on_print() {
    const auto format = string_at(words[1]);
    const auto text =
        format ? format_printf(*format, print_words_, [&](std::uint64_t at) { return string_at(at); }) : std::nullopt;
    print_words_.clear();
    if (!text)
        group_.note({.kind = FaultKind::BadPrint, .site = static_cast<std::uint32_t>(words[0])});
    else if (limits_.breakpoint == nullptr)
        std::fwrite(text->data(), 1, text->size(), stdout);
    words[0] = text ? 0 : -1;
}

void ExactWorker::on_host_address() {
    words[0] = reinterpret_cast<std::uintptr_t>(memory_.bytes_from(words[0], 0).data()) + words[1];
}

void ExactWorker::on_pause() {
    words[0] = limits_.breakpoint->stops(group_.current(), *this);
}

} // namespace gridsan::runtime
