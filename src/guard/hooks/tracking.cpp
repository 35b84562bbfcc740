#include "guard/hooks/hooks.h"
#include "guard/launches/flights.h"

#include <cstring>

namespace gridsan::guard {
namespace {

/// Up to this size, data from the host is told apart by its bytes, so that sending the same again changes nothing.
constexpr std::size_t max_compared_bytes = 4096;

std::uint64_t new_contents() {
    static std::atomic<std::uint64_t> serial;
    return ++serial;
}

template <class Record, auto retain, auto release>
void count_references(Api& table) {
    follow<retain>(table, [](cl_int, auto handle) { Registry<Record>::get().retain(handle); });
    // The record goes first: once the driver has let go, another thread may get the same handle.
    table.*release = [](auto handle) {
        const auto last = Registry<Record>::get().release(handle);
        if constexpr (std::is_same_v<Record, MemoryRecord>)
            if (last)
                last->is_released = true;
        if constexpr (std::is_same_v<Record, QueueRecord>)
            if (last)
                land_flights(CL_SUCCESS, handle);
        return call<release>(handle);
    };
}

void add_memory(cl_mem memory) {
    if (!memory)
        return;
    const auto record = std::make_shared<MemoryRecord>();
    record->handle = memory;
    record->size = info<std::size_t, &Api::clGetMemObjectInfo>(memory, CL_MEM_SIZE);
    record->offset = info<std::size_t, &Api::clGetMemObjectInfo>(memory, CL_MEM_OFFSET);
    record->created = HostTrace::capture();
    record->parent =
        Registry<MemoryRecord>::get().find(info<cl_mem, &Api::clGetMemObjectInfo>(memory, CL_MEM_ASSOCIATED_MEMOBJECT));
    if (record->parent && record->parent->parent) { // an image on a sub-buffer
        record->offset = record->parent->offset;
        record->parent = std::shared_ptr(record->parent->parent);
    }
    std::size_t property_bytes = 0;
    call<&Api::clGetMemObjectInfo>(memory, CL_MEM_PROPERTIES, 0, nullptr, &property_bytes);
    record->is_imported = property_bytes > sizeof(cl_mem_properties);
    record->contents = new_contents();
    Registry<MemoryRecord>::get().add(memory, record);
}

void note_host_data(cl_mem memory, std::uint64_t contents) {
    if (const auto record = Registry<MemoryRecord>::get().find(memory))
        record->whole().contents = contents;
}

std::shared_ptr<ProgramRecord> new_program_record(cl_program program, HostTrace created) {
    auto record = std::make_shared<ProgramRecord>();
    record->handle = program;
    record->created = std::move(created);
    return record;
}

void add_kernel(cl_kernel kernel, cl_program program) {
    if (!kernel)
        return;
    KernelRecord record{Registry<ProgramRecord>::get().find(program),
                        text_info<&Api::clGetKernelInfo>(kernel, CL_KERNEL_FUNCTION_NAME)};
    if (!record.program)
        record.program = new_program_record(program, {});
    record.history = &record.program->history(record.name);
    record.arguments.values.resize(info<cl_uint, &Api::clGetKernelInfo>(kernel, CL_KERNEL_NUM_ARGS));
    Registry<KernelRecord>::get().add(kernel, std::make_shared<KernelRecord>(std::move(record)));
}

void note_argument(cl_int answer, cl_kernel kernel, cl_uint index, Argument::Kind kind, std::size_t size,
                   const void* value) {
    const auto record = answer == CL_SUCCESS ? Registry<KernelRecord>::get().find(kernel) : nullptr;
    if (!record || index >= record->arguments.values.size())
        return;
    Argument& argument = record->arguments.values[index] = {kind, size};
    if (value)
        argument.bytes.assign(static_cast<const char*>(value), size);
    if (const void* handle = nullptr; kind == Argument::Kind::Bytes && size == sizeof handle) {
        std::memcpy(static_cast<void*>(&handle), argument.bytes.data(), size);
        argument.memory = Registry<MemoryRecord>::get().find(handle);
    }
}

template <auto... creators>
void track_memory(Api& table) {
    (follow<creators>(table, [](cl_mem memory, auto...) { add_memory(memory); }), ...);
    count_references<MemoryRecord, &Api::clRetainMemObject, &Api::clReleaseMemObject>(table);
}

template <auto... writers>
void track_host_data(Api& table) {
    (follow<writers>(table,
                     [](cl_int, cl_command_queue, cl_mem memory, auto...) { note_host_data(memory, new_contents()); }),
     ...);
    const auto hash = [](const void* data, std::size_t size) {
        return std::hash<std::string_view>()({static_cast<const char*>(data), size});
    };
    using Hash = decltype(hash);
    follow<&Api::clEnqueueWriteBuffer>(table, [](cl_int answer, cl_command_queue, cl_mem memory, cl_bool,
                                                 std::size_t offset, std::size_t size, const void* data, auto...) {
        if (answer == CL_SUCCESS)
            note_host_data(memory, size <= max_compared_bytes ? Hash()(data, size) + offset : new_contents());
    });
    follow<&Api::clEnqueueFillBuffer>(
        table, [](cl_int answer, cl_command_queue, cl_mem memory, const void* pattern, std::size_t size, auto...) {
            if (answer == CL_SUCCESS)
                note_host_data(memory, Hash()(pattern, size));
        });
}

template <auto... creators>
void track_programs(Api& table) {
    (follow<creators>(table,
                      [](cl_program program, auto...) {
                          if (program)
                              Registry<ProgramRecord>::get().add(program,
                                                                 new_program_record(program, HostTrace::capture()));
                      }),
     ...);
    // Kernels may be created from the build's callback, so the old build's record has to go before it.
    table.clBuildProgram = [](cl_program program, auto... arguments) {
        if (const auto old = Registry<ProgramRecord>::get().find(program))
            Registry<ProgramRecord>::get().replace(program, new_program_record(program, old->created));
        return call<&Api::clBuildProgram>(program, arguments...);
    };
    count_references<ProgramRecord, &Api::clRetainProgram, &Api::clReleaseProgram>(table);
}

void track_kernels(Api& table) {
    using Kind = Argument::Kind;
    follow<&Api::clCreateKernel>(table,
                                 [](cl_kernel kernel, cl_program program, auto...) { add_kernel(kernel, program); });
    table.clCreateKernelsInProgram = [](cl_program program, cl_uint capacity, cl_kernel* kernels, cl_uint* count_ret) {
        cl_uint own_count = 0;
        cl_uint* count = count_ret ? count_ret : &own_count;
        const cl_int answer = call<&Api::clCreateKernelsInProgram>(program, capacity, kernels, count);
        for (cl_uint index = 0; answer == CL_SUCCESS && kernels && index < *count; ++index)
            add_kernel(kernels[index], program);
        return answer;
    };
    follow<&Api::clCloneKernel>(table, [](cl_kernel clone, cl_kernel original, cl_int*) {
        if (const auto record = Registry<KernelRecord>::get().find(original); record && clone)
            Registry<KernelRecord>::get().add(clone, std::make_shared<KernelRecord>(*record));
    });
    follow<&Api::clSetKernelArg>(
        table, [](cl_int answer, cl_kernel kernel, cl_uint index, std::size_t size, const void* value) {
            note_argument(answer, kernel, index, value ? Kind::Bytes : Kind::NoValue, size, value);
        });
    follow<&Api::clSetKernelArgSVMPointer>(
        table, [](cl_int answer, cl_kernel kernel, cl_uint index, const void* pointer) {
            note_argument(answer, kernel, index, Kind::SvmPointer, sizeof pointer, static_cast<const void*>(&pointer));
        });
    follow<&Api::clSetKernelExecInfo>(
        table, [](cl_int answer, cl_kernel kernel, cl_kernel_exec_info name, std::size_t size, const void* value) {
            if (const auto record = Registry<KernelRecord>::get().find(kernel); record && answer == CL_SUCCESS)
                record->arguments.exec_info[name].assign(static_cast<const char*>(value), size);
        });
    count_references<KernelRecord, &Api::clRetainKernel, &Api::clReleaseKernel>(table);
}

template <auto... creators>
void track_queues(Api& table) {
    (follow<creators>(table,
                      [](cl_command_queue queue, auto...) {
                          if (queue)
                              Registry<QueueRecord>::get().add(queue, std::make_shared<QueueRecord>(queue));
                      }),
     ...);
    count_references<QueueRecord, &Api::clRetainCommandQueue, &Api::clReleaseCommandQueue>(table);
}

} // namespace

void install_tracking_hooks(Api& table) {
    track_memory<&Api::clCreateBuffer, &Api::clCreateBufferWithProperties, &Api::clCreateSubBuffer, &Api::clCreateImage,
                 &Api::clCreateImageWithProperties, &Api::clCreateImage2D, &Api::clCreateImage3D,
                 &Api::clCreateFromGLBuffer, &Api::clCreateFromGLTexture>(table);
    track_host_data<&Api::clEnqueueWriteBufferRect, &Api::clEnqueueWriteImage, &Api::clEnqueueUnmapMemObject>(table);
    track_programs<&Api::clCreateProgramWithSource, &Api::clCreateProgramWithBinary, &Api::clCreateProgramWithIL,
                   &Api::clCreateProgramWithBuiltInKernels, &Api::clLinkProgram>(table);
    track_kernels(table);
    track_queues<&Api::clCreateCommandQueue, &Api::clCreateCommandQueueWithProperties>(table);
    count_references<SlicedEventRecord, &Api::clRetainEvent, &Api::clReleaseEvent>(table);
}

} // namespace gridsan::guard
