#include "support/shared_log.h"

#include "support/descriptor.h"
#include "support/error.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <fstream>

namespace gridsan {

SharedLog::SharedLog(std::string path, void* memory, std::size_t memory_size)
    : path_(std::move(path)), memory_(memory), memory_size_(memory_size), read_offset_(memory_size) {}

SharedLog::~SharedLog() {
    munmap(memory_, memory_size_);
    if (owns_file_)
        unlink(path_.c_str());
}

std::unique_ptr<SharedLog> SharedLog::create(std::size_t memory_size) {
    const auto folder = std::filesystem::absolute(std::filesystem::temp_directory_path());
    std::string path = folder / "gridsan-XXXXXX";
    const Descriptor file(mkstemp(path.data()));
    // Taking the space now means that a full disk cannot fault a store to the memory.
    if (file)
        errno = posix_fallocate(file.number(), 0, static_cast<off_t>(memory_size));
    auto log = file && errno == 0 ? open(path, memory_size) : nullptr;
    if (!log) {
        if (file)
            unlink(path.c_str());
        throw_system_error("cannot create a file in " + folder.string());
    }
    log->owns_file_ = true;
    return log;
}

std::unique_ptr<SharedLog> SharedLog::open(const std::string& path, std::size_t memory_size) {
    const Descriptor file(::open(path.c_str(), O_RDWR | O_CLOEXEC));
    struct stat status{};
    if (fstat(file.number(), &status) != 0 || static_cast<std::size_t>(status.st_size) < memory_size)
        return nullptr;
    void* memory = mmap(nullptr, memory_size, PROT_READ | PROT_WRITE, MAP_SHARED, file.number(), 0);
    if (memory == MAP_FAILED)
        return nullptr;
    return std::unique_ptr<SharedLog>(new SharedLog(path, memory, memory_size));
}

bool SharedLog::append(std::string_view line) const {
    const Descriptor file(::open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
    return file && file.write_all(line);
}

std::vector<std::string> SharedLog::read_new_lines() {
    std::ifstream file(path_, std::ios::binary);
    file.seekg(static_cast<std::streamoff>(read_offset_));
    std::vector<std::string> lines;
    for (std::string line; std::getline(file, line) && !file.eof();) {
        read_offset_ += line.size() + 1;
        lines.push_back(std::move(line));
    }
    return lines;
}

} // namespace gridsan
