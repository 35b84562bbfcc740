#include "launch/file/samplers.h"

#include <fmt/core.h>

namespace gridsan::launch {
namespace {

/// In the order of abi::SamplerModes::addressing.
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
    abi::SamplerModes modes;
    if (address)
        modes.addressing = address->choice(address_modes());
    if (normalized)
        modes.is_normalized = normalized->boolean();
    if (const std::string mode = address_modes()[modes.addressing]; !modes.is_normalized && mode.ends_with("repeat"))
        table.place.refuse(fmt::format("address \"{}\" needs normalized coordinates", mode));
    if (filter)
        modes.is_linear = filter->choice(filter_modes()) != 0;
    return modes.flags();
}

std::string sampler_text(const abi::SamplerModes& modes) {
    return fmt::format(R"({{ address = "{}", filter = "{}", normalized = {} }})", address_modes().at(modes.addressing),
                       filter_modes()[modes.is_linear ? 1 : 0], modes.is_normalized);
}

} // namespace gridsan::launch
