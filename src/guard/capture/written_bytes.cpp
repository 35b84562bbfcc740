#include "guard/capture/written_bytes.h"

#include "guard/hooks/hooks.h"

namespace gridsan::guard {
namespace {

void note_written_part(MemoryRecord& memory, std::size_t offset, std::size_t size) {
    MemoryRecord& whole = memory.whole();
    const std::lock_guard lock(whole.mutex);
    whole.touched.add({memory.offset + offset, memory.offset + offset + size}, true);
    if (auto& runs = whole.touched.written; runs.size() == runs.capacity())
        whole.touched.tidy();
}

void note_command(bool succeeded, cl_mem memory, std::size_t offset = 0, std::optional<std::size_t> size = {}) {
    if (const auto record = succeeded ? Registry<MemoryRecord>::get().find(memory) : nullptr)
        size ? note_written_part(*record, offset, *size) : note_written(*record);
}

template <auto... commands>
void follow_writes_to_first(Api& table) {
    (follow<commands>(
         table, [](cl_int answer, cl_command_queue, cl_mem to, auto...) { note_command(answer == CL_SUCCESS, to); }),
     ...);
}

template <auto... commands>
void follow_writes_to_second(Api& table) {
    (follow<commands>(table, [](cl_int answer, cl_command_queue, cl_mem, cl_mem to,
                                auto...) { note_command(answer == CL_SUCCESS, to); }),
     ...);
}

bool maps_for_writing(const void* pointer, cl_map_flags flags) {
    return pointer != nullptr && flags != CL_MAP_READ;
}

} // namespace

void install_write_hooks(Api& table) {
    follow<&Api::clEnqueueWriteBuffer>(table, [](cl_int answer, cl_command_queue, cl_mem to, cl_bool,
                                                 std::size_t offset, std::size_t size,
                                                 auto...) { note_command(answer == CL_SUCCESS, to, offset, size); });
    follow<&Api::clEnqueueFillBuffer>(table, [](cl_int answer, cl_command_queue, cl_mem to, const void*, std::size_t,
                                                std::size_t offset, std::size_t size,
                                                auto...) { note_command(answer == CL_SUCCESS, to, offset, size); });
    follow<&Api::clEnqueueCopyBuffer>(table, [](cl_int answer, cl_command_queue, cl_mem, cl_mem to, std::size_t,
                                                std::size_t offset, std::size_t size,
                                                auto...) { note_command(answer == CL_SUCCESS, to, offset, size); });
    follow<&Api::clEnqueueMapBuffer>(
        table, [](void* pointer, cl_command_queue, cl_mem to, cl_bool, cl_map_flags flags, std::size_t offset,
                  std::size_t size, auto...) { note_command(maps_for_writing(pointer, flags), to, offset, size); });
    follow<&Api::clEnqueueMapImage>(table, [](void* pointer, cl_command_queue, cl_mem to, cl_bool, cl_map_flags flags,
                                              auto...) { note_command(maps_for_writing(pointer, flags), to); });
    follow_writes_to_first<&Api::clEnqueueWriteBufferRect, &Api::clEnqueueWriteImage, &Api::clEnqueueFillImage>(table);
    follow_writes_to_second<&Api::clEnqueueCopyBufferRect, &Api::clEnqueueCopyImage, &Api::clEnqueueCopyBufferToImage,
                            &Api::clEnqueueCopyImageToBuffer>(table);
    follow<&Api::clEnqueueAcquireGLObjects>(
        table, [](cl_int answer, cl_command_queue, cl_uint count, const cl_mem* objects, auto...) {
            for (cl_uint index = 0; answer == CL_SUCCESS && index < count; ++index)
                note_command(true, objects[index]);
        });
}

void note_written(MemoryRecord& memory) {
    note_written_part(memory, 0, memory.size);
}

std::vector<runtime::ByteRun> written_runs(MemoryRecord& memory) {
    MemoryRecord& whole = memory.whole();
    if ((whole.flags() & (CL_MEM_COPY_HOST_PTR | CL_MEM_USE_HOST_PTR)) != 0 || whole.is_imported)
        return {{0, whole.size}};
    const std::lock_guard lock(whole.mutex);
    whole.touched.tidy();
    return whole.touched.written;
}

} // namespace gridsan::guard
