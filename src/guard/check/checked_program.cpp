#include "guard/check/checked_program.h"

#include "abi/encoding.h"
#include "abi/execution.h"
#include "abi/gpu_layout.h"
#include "abi/kernel_code.h"
#include "opencl/sources/source_files.h"
#include "runtime/code/compiler_client.h"
#include "support/error.h"

#include <algorithm>

namespace gridsan::guard {

CheckedProgram::CheckedProgram(cl_context context, cl_device_id device, const std::string& source,
                               const std::string& options, const HostTrace& created)
    : context_(context), device_(device) {
    const opencl::Recipe recipe{{{opencl::name_for_source(source), source, options}}, abi::BuildProduct::Executable};
    program_ = std::make_shared<runtime::Program>(opencl::build_from(recipe), opencl::requests_of(recipe),
                                                  opencl::relocator_for(recipe, created));
}

std::size_t CheckedProgram::kernel_index(const std::string& name) const {
    const auto& kernels = program_->info().kernels;
    const std::size_t index = std::ranges::find(kernels, name, &abi::Kernel::name) - kernels.begin();
    if (program_->built().status != abi::BuildStatus::Built)
        throw Error("gridsan's compiler refuses its program: " +
                    std::string(opencl::first_error_in(program_->built().log)));
    if (index == kernels.size())
        throw Error("only the vendor's compiler sees it");
    return index;
}

CheckedProgram::Entry CheckedProgram::kernel(const std::string& name, const runtime::Extent& local_size) {
    const std::size_t index = kernel_index(name);
    const std::lock_guard lock(mutex_);
    const auto [entry, is_new] = variants_.try_emplace({index, local_size});
    Variant& variant = entry->second;
    if (is_new) {
        abi::KernelRequest request{static_cast<std::uint32_t>(index), abi::Tier::Ptx};
        std::ranges::copy(local_size, request.local_size.begin());
        try {
            variant.program =
                build_binary(context_, device_, runtime::kernel_image(program_->built().unit, abi::encode(request)));
        } catch (const Error& error) {
            variant.failure = error.what();
        }
    }
    if (!variant.program.object)
        throw Error(variant.failure);
    return {index, create_kernel(variant.program.get(), abi::entry_symbol)};
}

Own<Buffer> CheckedProgram::take_log() {
    const std::lock_guard lock(mutex_);
    if (blank_logs_.empty())
        return create_buffer(context_, sizeof(GridsanGpuLog), std::make_unique<GridsanGpuLog>().get());
    Own<Buffer> log = std::move(blank_logs_.back());
    blank_logs_.pop_back();
    return log;
}

void CheckedProgram::give_back(Own<Buffer> log) {
    const std::lock_guard lock(mutex_);
    blank_logs_.push_back(std::move(log));
}

std::shared_ptr<CheckedProgram> checked_program_for(const Launch& launch, cl_context context) {
    ProgramRecord& record = *launch.program;
    const auto& source = record.source(launch.device);
    if (source.text.empty())
        throw Error("its program was linked or made from a binary");
    const std::lock_guard lock(record.mutex);
    auto& checked = record.checked[launch.device];
    if (!checked)
        checked = std::make_shared<CheckedProgram>(context, launch.device, source.text, source.options, record.created);
    return checked;
}

} // namespace gridsan::guard
