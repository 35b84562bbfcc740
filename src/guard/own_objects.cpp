#include "guard/own_objects.h"

#include "support/error.h"
#include "support/immortal.h"

#include <functional>
#include <map>
#include <mutex>

namespace gridsan::guard {
namespace {

struct HiddenReferences {
    std::mutex mutex;
    std::map<cl_context, cl_int> counts;

    cl_int add(cl_context context, cl_int change) {
        const std::lock_guard lock(mutex);
        const cl_int count = counts[context] += change;
        if (count == 0)
            counts.erase(context);
        return count;
    }
};

/// Runs `create`. The references that it adds to the context are hidden for as long as the result lives.
std::shared_ptr<void> hide_references(cl_context context, const std::function<void()>& create) {
    const auto count = [&] { return info<cl_int, &Api::clGetContextInfo>(context, CL_CONTEXT_REFERENCE_COUNT); };
    const cl_int before = count();
    create();
    const cl_int added = count() > before ? 1 : 0;
    immortal<HiddenReferences>().add(context, added);
    return {context, [added](cl_context hidden) { immortal<HiddenReferences>().add(hidden, -added); }};
}

/// Calls a function that returns a new object, and has its status as the last parameter.
template <class Object, auto function, class... Arguments>
Own<Object> create_own(const char* name, cl_context context, Arguments... arguments) {
    Own<Object> own;
    cl_int status = CL_SUCCESS;
    own.concealment =
        hide_references(context, [&] { own.object = Object(call<function>(context, arguments..., &status)); });
    expect_success(status, name);
    return own;
}

Own<Program> build_own(Own<Program> program, cl_device_id device, const std::string& options) {
    if (call<&Api::clBuildProgram>(program.get(), 1, &device, options.c_str(), nullptr, nullptr) != CL_SUCCESS) {
        const std::string log = text_info<&Api::clGetProgramBuildInfo>(program.get(), device, CL_PROGRAM_BUILD_LOG);
        throw Error("the driver did not build gridsan's version of it: " + log.substr(0, log.find('\n')));
    }
    return program;
}

} // namespace

cl_uint hidden_references(cl_context context) {
    return immortal<HiddenReferences>().add(context, 0);
}

Own<Queue> create_timed_queue(cl_context context, cl_device_id device) {
    return create_own<Queue, &Api::clCreateCommandQueue>("clCreateCommandQueue", context, device,
                                                         CL_QUEUE_PROFILING_ENABLE);
}

Own<Buffer> create_buffer(cl_context context, std::size_t size, void* contents) {
    const cl_mem_flags flags = contents != nullptr ? CL_MEM_COPY_HOST_PTR : 0;
    return create_own<Buffer, &Api::clCreateBuffer>("clCreateBuffer", context, flags, size, contents);
}

Own<Program> build_source(cl_context context, cl_device_id device, const std::string& source,
                          const std::string& options) {
    const char* text = source.c_str();
    return build_own(
        create_own<Program, &Api::clCreateProgramWithSource>("clCreateProgramWithSource", context, 1, &text, nullptr),
        device, options);
}

Own<Program> build_binary(cl_context context, cl_device_id device, const std::string& binary) {
    const auto* bytes = reinterpret_cast<const unsigned char*>(binary.c_str());
    const std::size_t size = binary.size();
    return build_own(create_own<Program, &Api::clCreateProgramWithBinary>("clCreateProgramWithBinary", context, 1,
                                                                          &device, &size, &bytes, nullptr),
                     device, "");
}

Kernel create_kernel(cl_program program, const std::string& name) {
    cl_int status = CL_SUCCESS;
    Kernel kernel(call<&Api::clCreateKernel>(program, name.c_str(), &status));
    expect_success(status, "clCreateKernel");
    return kernel;
}

} // namespace gridsan::guard
