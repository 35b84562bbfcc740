// Accesses that are wrong wherever they land: no memory, the wrong kind of memory, or the wrong alignment.
#include "runtime/describe/causes/inquiry.h"

#include <fmt/core.h>

namespace gridsan::runtime {
namespace {

Explanation explain_missing_object(const Inquiry& inquiry, const Fault& fault) {
    const std::uint32_t object = fault.key.object;
    if (object == 0)
        return std::nullopt;
    const std::string name = inquiry.name(object);
    if (inquiry.bindings.objects[object].was_freed)
        return Diagnosis{{"released-buffer",
                          fmt::format("the host released the buffer behind {} after setting the argument, and a kernel "
                                      "does not keep its arguments alive",
                                      name),
                          "release the buffer after the launch has been enqueued, or set the argument again"}};
    const auto binding = inquiry.bindings.kernel.info().parameters[object - 1].binding;
    return Diagnosis{
        {"unbound-argument",
         binding ? fmt::format("the host binds nothing at index {}, where the kernel expects {}", *binding, name)
                 : fmt::format("the host passes null for {} (argument {}), and the kernel uses it all the same", name,
                               object - 1),
         binding ? fmt::format("bind it at index {} before the dispatch, or correct the index in the kernel", *binding)
                 : "pass a buffer, or test the pointer before using it"}};
}

Explanation explain_forbidden(const Inquiry& inquiry, const Fault& fault) {
    const BoundObject& bound = inquiry.bindings.objects[fault.key.object];
    const std::string name = inquiry.name(fault.key.object);
    if (inquiry.bindings.declaration(fault.key.object).space == abi::Space::Constant)
        return Diagnosis{{"wrong-access",
                          fmt::format("{} is in constant memory, which a cast cannot make writable", name),
                          fmt::format("declare it as {} memory", inquiry.terms.global)}};
    if (bound.storage != abi::Storage::Buffer)
        return std::nullopt;
    const std::string& host_name = inquiry.bindings.regions[bound.region].memory->description().name;
    const std::string_view access = fault.key.is_write ? "read-only" : "write-only";
    return Diagnosis{
        {"wrong-access",
         fmt::format("this launch binds a {} {}{} to {}, which the kernel {}; some drivers ignore the flag, and "
                     "others give wrong data",
                     access, inquiry.noun(fault.key.object),
                     host_name.empty() || "`" + host_name + "`" == name ? "" : " `" + host_name + "`", name,
                     fault.key.is_write ? "writes" : "reads"),
         fmt::format("create it as read-write{}, or check the order of the arguments",
                     inquiry.either(" (CL_MEM_READ_WRITE)", ""))}};
}

Explanation explain_misalignment(const Inquiry& inquiry, const Fault& fault) {
    const abi::Site& site = inquiry.site(fault.key.site);
    const abi::Type& type = inquiry.code.types[site.type];
    const BoundObject& bound = inquiry.bindings.objects[fault.key.object];
    const std::uint32_t alignment = site.strictest_alignment();
    const std::uint64_t past = site.misalignment(bound.begin + fault.first_offset);
    const std::string where =
        fmt::format("the address is {} past a multiple of {}", findings::counted(past, "byte"), alignment);
    if (const std::uint64_t start = bound.begin + bound.view.pointer_offset; start % alignment == past)
        return Diagnosis{{"misaligned-offset",
                          fmt::format("the host binds {} at byte {} of its buffer, so {}",
                                      inquiry.name(fault.key.object), start, where),
                          fmt::format("bind it at a multiple of {}", alignment)}};

    const abi::Type& declared = inquiry.code.types[inquiry.bindings.declaration(fault.key.object).type];
    if (declared.name.empty() || (declared.name == type.name && site.vector_alignment == 1))
        return std::nullopt;
    const std::string arguments = inquiry.arguments_in(inquiry.step(fault.key.site).offset);
    std::string fix =
        fmt::format("keep the offset a multiple of {} bytes, or put the value together from smaller parts", alignment);
    if (site.vector_alignment > 1)
        fix = fmt::format("keep the offset a multiple of {} bytes, or index the elements with no cast", alignment);
    else if (type.lanes > 1)
        fix = inquiry.bindings.kernel.language() == abi::Language::Metal
                  ? fmt::format("cast to packed_{}, which needs only the alignment of its elements", type.name)
                  : fmt::format("use {}{}, which needs only the alignment of the elements",
                                fault.key.is_write ? "vstore" : "vload", type.lanes);
    return Diagnosis{
        {"misaligned-cast",
         fmt::format("a pointer to `{}` is cast to a type that needs {}-byte alignment, and {}{}; some GPUs tolerate "
                     "that, while others fault or round the address down",
                     declared.name, alignment, where, bracketed(arguments)),
         fix}};
}

} // namespace

Explanation explain_pointer(const Inquiry& inquiry, const Fault& fault) {
    switch (fault.key.kind) {
    case FaultKind::NoObject: return explain_missing_object(inquiry, fault);
    case FaultKind::Forbidden: return explain_forbidden(inquiry, fault);
    default: return explain_misalignment(inquiry, fault);
    }
}

} // namespace gridsan::runtime
