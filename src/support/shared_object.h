#pragma once

#include "support/descriptor.h"

#include <string>
#include <string_view>
#include <vector>

namespace gridsan {

/// A shared object loaded from memory. Each has variables of its own, even if another has the same bytes.
class SharedObject {
public:
    /// Throws Error.
    explicit SharedObject(std::string_view image);
    SharedObject(const SharedObject&) = delete;
    SharedObject& operator=(const SharedObject&) = delete;
    ~SharedObject();

    /// Null if there is none.
    [[nodiscard]] void* symbol(const char* name) const;

private:
    Descriptor file_; ///< Stays open only for a debugger, which may come later and open it by name.
    void* handle_;
};

/// The paths of the libraries that compiled C code may call: maths, the compiler's support routines and libc.
std::vector<std::string> c_runtime_libraries();

} // namespace gridsan
