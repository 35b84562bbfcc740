#include "support/descriptor.h"

#include "support/error.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>

namespace gridsan {

Descriptor::~Descriptor() {
    if (number_ >= 0)
        close(number_);
}

std::optional<std::string> Descriptor::read_all(std::uint64_t max_bytes) const {
    struct stat status{};
    if (fstat(number_, &status) != 0 || !S_ISREG(status.st_mode) || std::cmp_greater(status.st_size, max_bytes))
        return std::nullopt;
    std::string bytes(status.st_size, '\0');
    for (std::size_t done = 0; done < bytes.size();) {
        const ssize_t count = TEMP_FAILURE_RETRY(pread(number_, &bytes[done], bytes.size() - done, done));
        if (count <= 0)
            return std::nullopt;
        done += count;
    }
    return bytes;
}

bool Descriptor::write_all(std::string_view bytes) const {
    while (!bytes.empty()) {
        const ssize_t count = TEMP_FAILURE_RETRY(write(number_, bytes.data(), bytes.size()));
        if (count <= 0)
            return false;
        bytes.remove_prefix(count);
    }
    return true;
}

std::string Descriptor::path() const {
    // A debugger would take "self" to mean itself.
    std::error_code error;
    return "/proc" / std::filesystem::read_symlink("/proc/self", error) / "fd" / std::to_string(number_);
}

Descriptor open_for_reading(const std::string& path) {
    return Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
}

Descriptor memory_file(std::string_view content) {
    Descriptor file(memfd_create("gridsan", MFD_CLOEXEC));
    if (!file || !file.write_all(content))
        throw_system_error("cannot create a file in memory");
    return file;
}

std::string capture_standard_output(const std::function<void()>& action) {
    struct Restorer {
        Descriptor original{dup(STDOUT_FILENO)};
        ~Restorer() { dup2(original.number(), STDOUT_FILENO); }
    };
    const Descriptor captured = memory_file("");
    std::fflush(stdout);
    const Restorer restorer;
    dup2(captured.number(), STDOUT_FILENO);
    action();
    return captured.read_all().value();
}

} // namespace gridsan
