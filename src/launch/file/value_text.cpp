#include "launch/file/value_text.h"

#include "launch/data/scalars.h"
#include "launch/file/toml.h"
#include "launch/file/values.h"

#include <fmt/format.h>

#include <cstring>
#include <numeric>
#include <utility>

namespace gridsan::launch {
namespace {

using ValueBytes = std::span<const std::byte>;

constexpr std::uint64_t longest_spelled_array = 256;

ValueBytes bytes_after(ValueBytes bytes, std::uint64_t offset) {
    return bytes.subspan(std::min<std::uint64_t>(offset, bytes.size()));
}

template <typename T>
T load_or_zero(ValueBytes bytes) {
    T value(0);
    if (bytes.size() >= sizeof value)
        std::memcpy(&value, bytes.data(), sizeof value);
    return value;
}

std::string scalar_text(abi::Scalar scalar, ValueBytes bytes) {
    return with_scalar_type(scalar, [&]<typename T>() -> std::string {
        if constexpr (std::is_same_v<T, bool>) {
            return fmt::to_string(load_or_zero<std::uint8_t>(bytes) != 0);
        } else if constexpr (std::is_integral_v<T>) {
            const std::string digits = std::to_string(load_or_zero<T>(bytes));
            return std::in_range<std::int64_t>(load_or_zero<T>(bytes)) ? digits : toml_string(digits);
        } else {
            const auto real = static_cast<double>(load_or_zero<T>(bytes));
            const std::string digits =
                scalar == abi::Scalar::Double ? fmt::to_string(real) : fmt::to_string(static_cast<float>(real));
            return digits.find_first_not_of("-0123456789") == std::string::npos ? digits + ".0" : digits;
        }
    });
}

std::string list_text(std::uint64_t count, std::uint64_t stride, ValueBytes bytes, const auto& item_text) {
    std::vector<std::string> items;
    for (std::uint64_t index = 0; index < count && count <= longest_spelled_array; ++index)
        items.push_back(item_text(bytes_after(bytes, index * stride)));
    return fmt::format("[{}]", fmt::join(items, ", "));
}

std::string array_text(const abi::Type& element, std::span<const std::uint64_t> extents, ValueBytes bytes) {
    if (extents.empty())
        return value_text(element, bytes);
    const auto inner = extents.subspan(1);
    return list_text(extents.front(), std::accumulate(inner.begin(), inner.end(), element.size, std::multiplies{}),
                     bytes, [&](ValueBytes item) { return array_text(element, inner, item); });
}

} // namespace

std::string value_text(const abi::Type& type, std::span<const std::byte> bytes) {
    const auto lane_text = [&](ValueBytes lane) { return scalar_text(type.scalar, lane); };
    if (type.scalar != abi::Scalar::None)
        return type.lanes == 1 ? lane_text(bytes)
                               : list_text(type.lanes, scalar_info(type.scalar).bytes, bytes, lane_text);
    std::vector<std::string> members;
    for (const auto& member : type.members) {
        members.push_back(fmt::format("{} = {}", toml_key(member_key(type, member)),
                                      array_text(member.type, member.extents, bytes_after(bytes, member.offset))));
        if (type.is_union)
            break;
    }
    return fmt::format("{{ {} }}", fmt::join(members, ", "));
}

} // namespace gridsan::launch
