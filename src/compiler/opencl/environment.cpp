#include "compiler/opencl/environment.h"

#include "abi/opencl_features.h"

namespace gridsan::compiler {
namespace {

constexpr const char* opencl_prelude_path = "/<gridsan>/prelude.h";

#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wc23-extensions"
constexpr char clang_base_header[] = {
#embed GRIDSAN_OPENCL_BASE_HEADER
    , '\0'};
#pragma clang diagnostic pop

// Clang declares a builtin when the macro of its extension is defined, and for SPIR its header would define them all.
constexpr std::string_view opencl_prelude = R"(#pragma clang system_header
#undef __SPIR
#undef __SPIR__
#undef __SPIR64
#undef __SPIR64__
#define __OPENCL_VERSION__ 300
#define __IMAGE_SUPPORT__ 1
#define cl_khr_integer_dot_product 1
#define __opencl_c_integer_dot_product_input_4x8bit 1
#define __opencl_c_integer_dot_product_input_4x8bit_packed 1
#define cl_khr_subgroup_shuffle 1
#define cl_khr_subgroup_shuffle_relative 1
#if __OPENCL_C_VERSION__ == 120
#define cl_khr_subgroups 1
#endif
#if __OPENCL_C_VERSION__ == 300
#define __opencl_c_atomic_scope_all_devices 1
#define __opencl_c_atomic_scope_device 1
#define __opencl_c_work_group_collective_functions 1
#endif
#include "opencl-c-base.h"
#undef __opencl_c_device_enqueue
#undef __opencl_c_pipes
)";

} // namespace

std::vector<std::string> opencl_environment_arguments() {
    std::string extensions = "-cl-ext=-all";
    for (const std::string_view name : abi::opencl_extensions)
        extensions.append(",+").append(name);
    for (const std::string_view name : abi::opencl_c_features)
        extensions.append(",+").append(name);
    return {extensions, "-fdeclare-opencl-builtins", "-include", opencl_prelude_path};
}

void add_opencl_headers(SourceFiles& files) {
    files.add(opencl_prelude_path, opencl_prelude);
    files.add("/<gridsan>/opencl-c-base.h", clang_base_header);
}

} // namespace gridsan::compiler
