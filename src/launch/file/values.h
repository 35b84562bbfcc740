#pragma once

#include "launch/file/launch_file.h"

/// A launch file's numbers, lists and tables as a kernel's types. Each function refuses what does not fit.
namespace gridsan::launch {

/// A whole number. Those past TOML's 63 bits are written in quotes.
WideInteger read_integer(const Node& node);
/// The same, within the range of `scalar`, whose upper end is moved up by `slack`.
WideInteger read_integer(const Node& node, abi::Scalar scalar, int slack = 0);
/// A number that does not overflow `scalar`.
double read_real(const Node& node, abi::Scalar scalar);

/// The name of a member in a table: its own, or its position if it has none.
std::string member_key(const abi::Type& type, const abi::Type::Member& member);

void append_scalar(const Node& node, abi::Scalar scalar, std::vector<std::byte>& bytes);
/// Padding is zero.
void append_value(const Node& node, const abi::Type& type, std::vector<std::byte>& bytes);

/// The bytes of `{ raw-bytes = "HEX" }`, of which there must be `size`. Nothing for any other node.
std::optional<std::vector<std::byte>> read_raw_bytes(const Node& node, std::size_t size);
std::string raw_bytes_text(std::span<const std::byte> bytes);

} // namespace gridsan::launch
