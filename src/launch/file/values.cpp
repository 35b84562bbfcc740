#include "launch/file/values.h"

#include "launch/data/scalars.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <functional>
#include <limits>
#include <numeric>

namespace gridsan::launch {
namespace {

constexpr double largest_exact_integer = 0x1p53;
constexpr std::uint64_t max_value_bytes = 16ULL << 20;

std::optional<WideInteger> whole_number(const Node& node) {
    if (const auto* integer = std::get_if<std::int64_t>(&node.value))
        return *integer;
    if (const auto* real = std::get_if<double>(&node.value))
        if (std::trunc(*real) == *real && std::abs(*real) <= largest_exact_integer)
            return static_cast<WideInteger>(*real);
    if (node.is<std::string>()) {
        const std::string_view text = node.text();
        const bool is_hex = text.starts_with("0x");
        std::uint64_t number = 0;
        const auto [end, error] =
            std::from_chars(text.begin() + (is_hex ? 2 : 0), text.end(), number, is_hex ? 16 : 10);
        if (error == std::errc{} && end == text.end())
            return number;
    }
    return std::nullopt;
}

void store_scalar(const Node& node, abi::Scalar scalar, std::byte* at) {
    with_scalar_type(scalar, [&]<typename T>() {
        const T value = [&] {
            if constexpr (std::is_integral_v<T>)
                return static_cast<T>(read_integer(node, scalar));
            else
                return static_cast<T>(read_real(node, scalar));
        }();
        std::memcpy(at, &value, sizeof value);
    });
}

void store_value(const Node& node, const abi::Type& type, std::byte* at);

void store_array(const Node& node, const abi::Type& element, std::span<const std::uint64_t> extents, std::byte* at) {
    if (extents.empty()) {
        store_value(node, element, at);
        return;
    }
    const auto inner = extents.subspan(1);
    const std::uint64_t stride = std::accumulate(inner.begin(), inner.end(), element.size, std::multiplies{});
    for (const Node& item : node.list(extents.front(), extents.front())) {
        store_array(item, element, inner, at);
        at += stride;
    }
}

void store_struct(const Node& node, const abi::Type& type, std::byte* at) {
    const auto store_member = [&](const Node& value, const abi::Type::Member& member) {
        store_array(value, member.type, member.extents, at + member.offset);
    };
    // A wrapper around one array or vector, such as a matrix, is written as what it wraps.
    if (type.members.size() == 1 && !node.is<Node::Table>()) {
        store_member(node, type.members.front());
        return;
    }
    if (!node.is<Node::Table>())
        node.refuse_as_not(fmt::format("a table of the members of `{}`", type.name));

    std::vector<std::string> names;
    names.reserve(type.members.size());
    for (const auto& member : type.members)
        names.push_back(member_key(type, member));
    node.allow_only(names);
    if (type.is_union && node.entries().size() != 1)
        node.place.refuse(fmt::format("`{}` is a union, so give exactly one member", node.key));
    for (std::size_t i = 0; i < names.size(); ++i)
        if (!type.is_union || node.find(names[i]))
            store_member(node.require(names[i]), type.members[i]);
}

void store_value(const Node& node, const abi::Type& type, std::byte* at) {
    if (type.scalar == abi::Scalar::None) {
        if (type.members.empty())
            node.place.refuse(fmt::format("`{}` has type `{}`, which a launch file cannot give", node.key, type.name));
        store_struct(node, type, at);
    } else if (type.lanes == 1) {
        store_scalar(node, type.scalar, at);
    } else {
        for (const Node& lane : node.list(type.lanes, type.lanes)) {
            store_scalar(lane, type.scalar, at);
            at += scalar_info(type.scalar).bytes;
        }
    }
}

std::byte* grow_by(std::vector<std::byte>& bytes, std::size_t size) {
    bytes.resize(bytes.size() + size);
    return bytes.data() + bytes.size() - size;
}

} // namespace

std::string member_key(const abi::Type& type, const abi::Type::Member& member) {
    return member.name.empty() ? std::to_string(&member - type.members.data()) : member.name;
}

WideInteger read_integer(const Node& node) {
    const auto number = whole_number(node);
    if (!number)
        node.refuse_as_not("a whole number");
    return *number;
}

WideInteger read_integer(const Node& node, abi::Scalar scalar, int slack) {
    if (scalar == abi::Scalar::Bool && node.is<bool>())
        return node.boolean();
    const auto [least, most] = with_scalar_type(scalar, []<typename T>() -> std::pair<WideInteger, WideInteger> {
        if constexpr (std::is_integral_v<T>)
            return {std::numeric_limits<T>::min(), std::numeric_limits<T>::max()};
        return {};
    });
    const auto number = whole_number(node);
    if (!number || *number < least || *number > most + slack)
        node.refuse_as_not(
            fmt::format("a whole number from {} to {} ({})", least, most + slack, scalar_info(scalar).name));
    return *number;
}

double read_real(const Node& node, abi::Scalar scalar) {
    if (!node.is<double>() && !node.is<std::int64_t>())
        node.refuse_as_not("a number");
    const double real = node.is<double>() ? std::get<double>(node.value) : static_cast<double>(read_integer(node));
    const double stored =
        with_scalar_type(scalar, [&]<typename T>() { return static_cast<double>(static_cast<T>(real)); });
    if (std::isfinite(real) && !std::isfinite(stored))
        node.refuse_as_not(fmt::format("a number that a {} can hold", scalar_info(scalar).name));
    return real;
}

std::optional<std::vector<std::byte>> read_raw_bytes(const Node& node, std::size_t size) {
    const Node* raw = node.is<Node::Table>() ? node.find("raw-bytes") : nullptr;
    if (!raw)
        return std::nullopt;
    node.allow_only({"raw-bytes"});
    const std::string& digits = raw->text();
    if (digits.size() != 2 * size ||
        !std::ranges::all_of(digits, [](unsigned char digit) { return std::isxdigit(digit); }))
        raw->refuse_as_not(fmt::format("{} hexadecimal digits", 2 * size));
    std::vector<std::byte> bytes(size);
    for (std::size_t index = 0; index < size; ++index)
        std::from_chars(&digits[2 * index], &digits[2 * index + 2], reinterpret_cast<std::uint8_t&>(bytes[index]), 16);
    return bytes;
}

std::string raw_bytes_text(std::span<const std::byte> bytes) {
    return fmt::format(R"({{ raw-bytes = "{:02x}" }})", fmt::join(bytes, ""));
}

void append_scalar(const Node& node, abi::Scalar scalar, std::vector<std::byte>& bytes) {
    store_scalar(node, scalar, grow_by(bytes, scalar_info(scalar).bytes));
}

void append_value(const Node& node, const abi::Type& type, std::vector<std::byte>& bytes) {
    if (type.size > max_value_bytes - bytes.size())
        node.place.refuse(
            fmt::format("`{}` is larger than {} MiB, so it needs a buffer", node.key, max_value_bytes >> 20));
    store_value(node, type, grow_by(bytes, type.size));
}

} // namespace gridsan::launch
