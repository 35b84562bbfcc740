#include "opencl/objects/context.h"

#include "findings/reporter.h"
#include "launch/capture/capture_writer.h"
#include "opencl/checks/leaks.h"
#include "opencl/objects/device.h"

namespace gridsan::opencl {

Context::Context(const cl_context_properties* list) : properties(copy_properties(list)) {
    for (std::size_t i = 0; i + 1 < properties.size(); i += 2) {
        if (properties[i] == CL_CONTEXT_PLATFORM)
            require(reinterpret_cast<cl_platform_id>(properties[i + 1]) == the_platform(), CL_INVALID_PLATFORM,
                    "CL_CONTEXT_PLATFORM is not the device's platform");
        else if (properties[i] != CL_CONTEXT_INTEROP_USER_SYNC)
            refuse(CL_INVALID_PROPERTY, fmt::format("the device has no context property {:#x}", properties[i]),
                   Blame::Warning);
    }
    findings::mark_device_used();
    prepare_leak_report();
    launch::enable_capture();
}

Context::~Context() {
    report_svm_leaks(*this);
}

void Context::require_same(const Context& owner, const Object& object) const {
    require(&owner == this, CL_INVALID_CONTEXT, "the {} belongs to another context", object.kind().noun);
}

void* Context::allocate_svm(std::size_t size, abi::Access access) {
    auto allocation = Allocation::make(size, /*is_shared_virtual=*/true);
    allocation->svm_access = access;
    std::byte* start = allocation->memory->data();
    svm.emplace(start, std::move(allocation));
    return start;
}

std::shared_ptr<Allocation> Context::take_svm(const void* pointer) {
    auto node = svm.extract(static_cast<const std::byte*>(pointer));
    require(!node.empty(), CL_INVALID_VALUE,
            "the pointer did not come from clSVMAlloc in this context, or has already been freed");
    return std::move(node.mapped());
}

SvmPlace Context::find_svm(const void* pointer) const {
    const auto* byte = static_cast<const std::byte*>(pointer);
    const auto next = svm.upper_bound(byte);
    if (next == svm.begin())
        return {};
    const auto& [start, allocation] = *std::prev(next);
    const std::size_t offset = byte - start;
    return offset < allocation->memory->size() ? SvmPlace{allocation, offset} : SvmPlace{};
}

} // namespace gridsan::opencl
