#pragma once

#include <cerrno>
#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>

namespace gridsan {

/// gridsan cannot do its job. The text is a whole message for the user.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Throws Error with `failure` and the reason in `errno`.
[[noreturn]] inline void throw_system_error(std::string_view failure) {
    const char* reason = std::strerror(errno);
    throw Error(std::string(failure) + ": " + reason);
}

} // namespace gridsan
