// Some drivers count a context's queues, programs and buffers among its references. The guard's must not show.
#pragma once

#include "guard/driver.h"

#include <memory>

namespace gridsan::guard {

cl_uint hidden_references(cl_context context);

/// An object that the guard keeps in the program's context.
template <class Object>
struct Own {
    Object object;
    std::shared_ptr<void> concealment;

    [[nodiscard]] auto get() const { return object.get(); }
};

/// These throw Error.
Own<Queue> create_timed_queue(cl_context context, cl_device_id device);
Own<Buffer> create_buffer(cl_context context, std::size_t size, void* contents = nullptr);
Own<Program> build_source(cl_context context, cl_device_id device, const std::string& source,
                          const std::string& options);
Own<Program> build_binary(cl_context context, cl_device_id device, const std::string& binary);
Kernel create_kernel(cl_program program, const std::string& name);

} // namespace gridsan::guard
