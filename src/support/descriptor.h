#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace gridsan {

/// Owns an open file descriptor, or none.
class Descriptor {
public:
    explicit Descriptor(int number = -1) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(other.release()) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor();

    explicit operator bool() const { return number_ >= 0; }
    [[nodiscard]] int number() const { return number_; }
    int release() { return std::exchange(number_, -1); }

    /// The whole of a regular file. Nothing for any other kind, for one larger than `max_bytes`, or on an error.
    [[nodiscard]] std::optional<std::string> read_all(std::uint64_t max_bytes = UINT64_MAX) const;
    [[nodiscard]] bool write_all(std::string_view bytes) const;

    /// A name under which this process, or its debugger, can open the same file.
    [[nodiscard]] std::string path() const;

private:
    int number_;
};

/// Never blocks, not even for a named pipe. Holds no descriptor on failure.
Descriptor open_for_reading(const std::string& path);

/// A file that is on no disk. Throws Error.
Descriptor memory_file(std::string_view content);

/// What `action` writes to the descriptor of standard output. No other thread may use that meanwhile.
std::string capture_standard_output(const std::function<void()>& action);

} // namespace gridsan
