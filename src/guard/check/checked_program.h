#pragma once

#include "guard/records.h"
#include "runtime/launch.h"

#include <map>
#include <mutex>

namespace gridsan::guard {

/// A program as gridsan's own compiler builds it, and its checked kernels for one NVIDIA GPU. Thread-safe.
class CheckedProgram {
public:
    CheckedProgram(cl_context context, cl_device_id device, const std::string& source, const std::string& options,
                   const HostTrace& created);

    /// Throws Error with the reason if gridsan's compiler has no such kernel.
    [[nodiscard]] std::size_t kernel_index(const std::string& name) const;

    struct Entry {
        std::size_t index; ///< Into the program's kernels.
        Kernel kernel;
    };
    /// A new kernel object. Compiles on the first use of each local size. Throws Error with the reason.
    Entry kernel(const std::string& name, const runtime::Extent& local_size);

    [[nodiscard]] const std::shared_ptr<runtime::Program>& program() const { return program_; }

    /// A log of zeros. One that is still blank after its launch is given back for the next.
    Own<Buffer> take_log();
    void give_back(Own<Buffer> log);

private:
    struct Variant {
        Own<Program> program;
        std::string failure;
    };

    cl_context context_;
    cl_device_id device_;
    std::shared_ptr<runtime::Program> program_;
    std::mutex mutex_;
    std::map<std::pair<std::size_t, runtime::Extent>, Variant> variants_;
    std::vector<Own<Buffer>> blank_logs_;
};

/// Builds it on first use. Throws Error if there is no source.
std::shared_ptr<CheckedProgram> checked_program_for(const Launch& launch, cl_context context);

} // namespace gridsan::guard
