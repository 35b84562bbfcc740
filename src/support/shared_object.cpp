#include "support/shared_object.h"

#include "support/error.h"
#include "support/settings.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <link.h>

#include <atomic>

namespace gridsan {
namespace {

/// The loader returns the old object for a name that it has seen, and descriptor numbers come round again. So each
/// load spells the path in a new way, with its serial number in binary as "/." and "//".
std::string unique_spelling(const std::string& absolute_path) {
    static std::atomic<std::uint64_t> loads = 0;
    std::string prefix;
    for (std::uint64_t serial = loads++; serial != 0; serial >>= 1)
        prefix += serial % 2 != 0 ? "/." : "//";
    return prefix + absolute_path;
}

void* open_library(const char* name) {
    void* handle = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    if (handle == nullptr)
        throw Error(std::string("cannot load compiled code: ") + dlerror());
    return handle;
}

} // namespace

SharedObject::SharedObject(std::string_view image)
    : file_(memory_file(image)), handle_(open_library(unique_spelling(file_.path()).c_str())) {
    if (!settings().breaks)
        file_ = Descriptor();
}

SharedObject::~SharedObject() {
    dlclose(handle_);
}

void* SharedObject::symbol(const char* name) const {
    return dlsym(handle_, name);
}

std::vector<std::string> c_runtime_libraries() {
    std::vector<std::string> paths;
    for (const char* name : {LIBM_SO, LIBGCC_S_SO, LIBC_SO}) {
        link_map* library = nullptr;
        dlinfo(open_library(name), RTLD_DI_LINKMAP, static_cast<void*>(&library));
        paths.emplace_back(library->l_name);
    }
    return paths;
}

} // namespace gridsan
