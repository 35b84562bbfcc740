#include "launch/file/samplers.h"

#include <fmt/core.h>

namespace gridsan::launch {
namespace {

constexpr std::uint32_t normalized_flag = 1;
constexpr std::uint32_t address_flags = 0xe;
constexpr std::uint32_t nearest_flag = 0x10;

/// A mode's flag is twice its position.
std::vector<std::string> address_modes() {
    return {"none", "clamp-to-edge", "clamp-to-zero", "repeat", "mirrored-repeat"};
}

std::vector<std::string> filter_modes() {
    return {"nearest", "linear"};
}

} // namespace

std::uint32_t read_sampler(const Node& table) {
    if (!table.is<Node::Table>())
        table.refuse_as_not(R"(a sampler such as { address = "repeat", filter = "linear", normalized = true })");
    table.allow_only({"address", "filter", "normalized"});
    const Node* address = table.find("address");
    const Node* filter = table.find("filter");
    const Node* normalized = table.find("normalized");
    const std::size_t mode = address ? address->choice(address_modes()) : (default_sampler & address_flags) >> 1;
    const bool is_normalized = !normalized || normalized->boolean();
    if (!is_normalized && address_modes()[mode].ends_with("repeat"))
        table.place.refuse(fmt::format("address \"{}\" needs normalized coordinates", address_modes()[mode]));
    return (is_normalized ? normalized_flag : 0) | mode << 1 |
           nearest_flag << (filter ? filter->choice(filter_modes()) : 0);
}

std::string sampler_text(std::uint32_t flags) {
    return fmt::format(R"({{ address = "{}", filter = "{}", normalized = {} }})",
                       address_modes().at((flags & address_flags) >> 1),
                       filter_modes()[(flags & nearest_flag) != 0 ? 0 : 1], (flags & normalized_flag) != 0);
}

} // namespace gridsan::launch
