#include "support/user_files.h"

#include "support/error.h"

#include <fmt/core.h>

#include <cerrno>
#include <cstring>
#include <fstream>

namespace gridsan {
namespace {

Error user_file_error(std::string_view action, const std::filesystem::path& path, std::string_view reason) {
    return Error(fmt::format("cannot {} {}: {}", action, path.string(), reason));
}

} // namespace

std::uint64_t user_file_size(const std::filesystem::path& path) {
    std::error_code error;
    const std::uint64_t size = std::filesystem::file_size(path, error);
    if (error)
        throw user_file_error("read", path, error == std::errc::not_supported ? "Not a regular file" : error.message());
    return size;
}

std::string read_user_file(const std::filesystem::path& path, std::uint64_t max_bytes) {
    const std::uint64_t size = user_file_size(path);
    if (size > max_bytes)
        throw user_file_error("read", path, fmt::format("it is larger than the limit of {} MiB", max_bytes >> 20));
    std::string text(size, '\0');
    read_user_file_part(path, 0, std::as_writable_bytes(std::span(text)));
    return text;
}

void read_user_file_part(const std::filesystem::path& path, std::uint64_t offset, std::span<std::byte> bytes) {
    std::ifstream file(path, std::ios::binary);
    file.seekg(static_cast<std::streamoff>(offset));
    if (!file.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(bytes.size())))
        throw user_file_error("read", path, file.eof() ? "it ends too soon" : std::strerror(errno));
}

bool create_user_folder(const std::filesystem::path& path) {
    std::error_code error;
    const bool is_new = std::filesystem::create_directories(path, error);
    if (error)
        throw user_file_error("create the folder", path, error.message());
    return is_new;
}

void write_user_file(const std::filesystem::path& path, std::initializer_list<std::string_view> parts) {
    std::ofstream file(path, std::ios::binary);
    for (const std::string_view part : parts)
        file << part;
    file.close();
    if (!file)
        throw user_file_error("write", path, std::strerror(errno));
}

} // namespace gridsan
