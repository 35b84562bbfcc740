#include "opencl/api/enqueue.h"
#include "opencl/checks/hazards.h"
#include "support/pages.h"

#include <bit>

using namespace gridsan::opencl;

namespace {

Place svm_bytes(const Context& context, const void* pointer, size_t size) {
    Place place(context, pointer, Region::linear(0, size));
    require(place.allocation != nullptr, CL_INVALID_VALUE,
            "the pointer is not into a live clSVMAlloc allocation of this context");
    return place;
}

} // namespace

void* clSVMAlloc(cl_context handle, cl_svm_mem_flags flags, size_t size, cl_uint alignment) {
    return enter_creating(__func__, nullptr, [&] {
        constexpr cl_svm_mem_flags fine_grain = CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS;
        Context& context = Context::from(handle);
        if ((flags & fine_grain) != 0)
            refuse(CL_INVALID_VALUE, "the device has only coarse-grained shared virtual memory", Blame::Warning);
        require(flags == 0 || flags == CL_MEM_READ_WRITE || flags == CL_MEM_READ_ONLY || flags == CL_MEM_WRITE_ONLY,
                CL_INVALID_VALUE, "{:#x} are no flags for shared virtual memory", flags);
        require(alignment == 0 || (std::has_single_bit(alignment) && alignment <= gridsan::page_bytes),
                CL_INVALID_VALUE, "the alignment {} is not a power of two up to {}", alignment, gridsan::page_bytes);
        return context.allocate_svm(size, kernel_access(flags));
    });
}

void clSVMFree(cl_context context, void* pointer) {
    enter_traced(__func__, [&] {
        if (pointer)
            check_unused(*Context::from(context).take_svm(pointer));
    });
}

cl_int clEnqueueSVMFree(cl_command_queue queue, cl_uint count, void** pointers,
                        void(CL_CALLBACK* free_them)(cl_command_queue, cl_uint, void**, void*), void* user_data,
                        cl_uint wait_count, const cl_event* wait_list, cl_event* event) {
    return enter_traced(__func__, [&] {
        const Enqueue call(queue, wait_count, wait_list, event);
        require_list(pointers, count, "svm_pointers");
        const auto command = std::make_shared<Command>(CL_COMMAND_SVM_FREE);
        if (free_them) {
            command->action = [=, &past = command->past, list = std::vector(pointers, pointers + count)]() mutable {
                enter("clEnqueueSVMFree", [&] { host_learns_of(past); });
                free_them(queue, count, list.data(), user_data);
            };
        } else {
            for (const void* pointer : std::span(pointers, count)) {
                if (!pointer)
                    continue;
                auto allocation = call.context().take_svm(pointer);
                const Touch whole{.region = Region::linear(0, allocation->memory->size()), .writes = true};
                command->uses.push_back({std::move(allocation), nullptr, whole, true});
            }
        }
        call.submit(command);
    });
}

cl_int clEnqueueSVMMemcpy(cl_command_queue queue, cl_bool is_blocking, void* target, const void* source, size_t size,
                          cl_uint wait_count, const cl_event* wait_list, cl_event* event) {
    return enter_traced(__func__, [&] {
        const Enqueue call(queue, wait_count, wait_list, event);
        const Region bytes = Region::linear(0, size);
        call.submit(
            copy_command(CL_COMMAND_SVM_MEMCPY, {call.context(), source, bytes}, {call.context(), target, bytes}),
            is_blocking);
    });
}

cl_int clEnqueueSVMMemFill(cl_command_queue queue, void* target, const void* pattern, size_t pattern_size, size_t size,
                           cl_uint wait_count, const cl_event* wait_list, cl_event* event) {
    return enter_traced(__func__, [&] {
        const Enqueue call(queue, wait_count, wait_list, event);
        call.submit(fill_command(CL_COMMAND_SVM_MEMFILL, {call.context(), target, Region::linear(0, size)},
                                 checked_pattern(pattern, pattern_size, reinterpret_cast<size_t>(target), size)));
    });
}

cl_int clEnqueueSVMMap(cl_command_queue queue, cl_bool is_blocking, cl_map_flags flags, void* pointer, size_t size,
                       cl_uint wait_count, const cl_event* wait_list, cl_event* event) {
    return enter_traced(__func__, [&] {
        const Enqueue call(queue, wait_count, wait_list, event);
        call.map(CL_COMMAND_SVM_MAP, svm_bytes(call.context(), pointer, size), flags, is_blocking);
    });
}

cl_int clEnqueueSVMUnmap(cl_command_queue queue, void* pointer, cl_uint wait_count, const cl_event* wait_list,
                         cl_event* event) {
    return enter_traced(__func__, [&] {
        const Enqueue call(queue, wait_count, wait_list, event);
        call.unmap(CL_COMMAND_SVM_UNMAP, svm_bytes(call.context(), pointer, 0), pointer);
    });
}

cl_int clEnqueueSVMMigrateMem(cl_command_queue queue, cl_uint count, const void** pointers, const size_t* sizes,
                              cl_mem_migration_flags flags, cl_uint wait_count, const cl_event* wait_list,
                              cl_event* event) {
    return enter_traced(__func__, [&] {
        const Enqueue call(queue, wait_count, wait_list, event);
        require(count > 0 && pointers, CL_INVALID_VALUE, "the list of pointers is empty");
        for (cl_uint i = 0; i < count; ++i)
            svm_bytes(call.context(), pointers[i], sizes ? sizes[i] : 0);
        call.submit(migrate_command(CL_COMMAND_SVM_MIGRATE_MEM, flags));
    });
}
