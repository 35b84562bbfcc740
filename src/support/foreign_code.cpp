#include "support/foreign_code.h"

#include "support/error.h"

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

namespace gridsan {

void* library_symbol(const std::string& library, const char* name) {
    void* handle = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
    return handle ? dlsym(handle, name) : nullptr;
}

void make_writable(void* data, std::size_t size) {
    const std::size_t lead = reinterpret_cast<std::uintptr_t>(data) % sysconf(_SC_PAGESIZE);
    if (mprotect(static_cast<char*>(data) - lead, lead + size, PROT_READ | PROT_WRITE) != 0)
        throw_system_error("cannot change a library's data");
}

} // namespace gridsan
