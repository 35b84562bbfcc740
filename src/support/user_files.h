#pragma once

#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

/// Files that the user names. Every function throws Error with the path and the system's reason.
namespace gridsan {

/// Refuses anything but a regular file.
std::uint64_t user_file_size(const std::filesystem::path& path);

std::string read_user_file(const std::filesystem::path& path, std::uint64_t max_bytes);

/// Fills `bytes` from the file, starting at `offset`.
void read_user_file_part(const std::filesystem::path& path, std::uint64_t offset, std::span<std::byte> bytes);

/// Creates those on the way too. Returns whether it is new.
bool create_user_folder(const std::filesystem::path& path);

void write_user_file(const std::filesystem::path& path, std::initializer_list<std::string_view> parts);

} // namespace gridsan
