// The guard is loaded like a driver, but has no objects of its own. It puts hooks into the real drivers' dispatch
// tables, so every handle that the program sees, and every extension function, is the vendor's.
#include "findings/reporter.h"
#include "guard/driver.h"
#include "guard/hooks/hooks.h"
#include "guard/installed_drivers.h"
#include "support/foreign_code.h"
#include "support/immortal.h"

#include <fmt/core.h>

#include <algorithm>

namespace gridsan::guard {
namespace {

struct GuardedDrivers {
    std::vector<decltype(&clGetExtensionFunctionAddress)> lookups;
    std::vector<cl_platform_id> platforms;
    std::size_t offered = 0; ///< How many of them ocl-icd would have listed.

    GuardedDrivers() {
        add_all(drivers_variable);
        offered = platforms.size();
        add_all(extra_drivers_variable);
    }

    void add_all(const char* variable) {
        for (const std::string& library : libraries_in_variable(variable)) {
            try {
                add(library);
            } catch (const std::exception& error) {
                findings::report_failure(fmt::format("cannot guard the driver {}: {}", library, error.what()));
            }
        }
    }

    void add(const std::string& library) {
        const auto lookup = reinterpret_cast<decltype(&clGetExtensionFunctionAddress)>(
            library_symbol(library, "clGetExtensionFunctionAddress"));
        const auto list =
            lookup ? reinterpret_cast<clIcdGetPlatformIDsKHR_fn>(lookup("clIcdGetPlatformIDsKHR")) : nullptr;
        cl_uint count = 0;
        if (!list || list(0, nullptr, &count) != CL_SUCCESS || count == 0)
            return; // as loaders do, since many machines have drivers for hardware that they lack
        std::vector<cl_platform_id> found(count);
        list(count, found.data(), nullptr);
        lookups.push_back(lookup);
        for (cl_platform_id platform : found) {
            if (std::ranges::count(platforms, platform) != 0)
                continue;
            platforms.push_back(platform);
            intercept(platform, install_hooks);
        }
    }
};

const GuardedDrivers& guarded_drivers() {
    return immortal<GuardedDrivers>();
}

} // namespace
} // namespace gridsan::guard

/// Khronos's loader, which the CUDA toolkit ships, opens the real drivers itself. It finds no clIcdGetPlatformIDsKHR
/// here, and so lists each platform once. ocl-icd opens only the guard, and falls back on the exported symbol.
[[gnu::visibility("default")]] void* clGetExtensionFunctionAddress(const char* function) {
    const auto& lookups = gridsan::guard::guarded_drivers().lookups;
    const std::string_view name = function ? function : "";
    if (name.starts_with("clIcd") || name == "clGetPlatformInfo")
        return nullptr;
    for (const auto lookup : lookups)
        if (void* found = lookup(function))
            return found;
    return nullptr;
}

[[gnu::visibility("default")]] cl_int clIcdGetPlatformIDsKHR(cl_uint capacity, cl_platform_id* platforms,
                                                             cl_uint* count_ret) {
    const auto& drivers = gridsan::guard::guarded_drivers();
    const auto found = std::span(drivers.platforms).first(drivers.offered);
    if (platforms)
        std::copy_n(found.begin(), std::min<std::size_t>(capacity, found.size()), platforms);
    if (count_ret)
        *count_ret = found.size();
    return found.empty() ? CL_PLATFORM_NOT_FOUND_KHR : CL_SUCCESS;
}

[[gnu::visibility("default")]] cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info name,
                                                        std::size_t capacity, void* value, std::size_t* size_ret) {
    return gridsan::guard::call<&cl_icd_dispatch::clGetPlatformInfo>(platform, name, capacity, value, size_ret);
}
