// The state of the program's objects, as far as launches depend on it.
#pragma once

#include "guard/own_objects.h"
#include "guard/registry.h"
#include "guard/slicing/history.h"
#include "guard/slicing/source_survey.h"
#include "runtime/grid.h"

#include <atomic>
#include <map>
#include <optional>

namespace gridsan::guard {

using runtime::Extent;
using runtime::Grid;

/// A buffer or image.
struct MemoryRecord {
    cl_mem handle = nullptr;
    std::size_t size = 0;
    std::size_t offset = 0; ///< In its parent.
    HostTrace created;
    std::shared_ptr<MemoryRecord> parent; ///< The buffer that owns its bytes.
    /// Changes when the host may have put different data there. A sub-buffer's parent keeps it.
    std::atomic<std::uint64_t> contents = 0;
    std::atomic<bool> is_released = false;
    bool is_imported = false; ///< Made with properties, so it may wrap memory that others write.

    std::mutex mutex;
    runtime::Footprint touched; ///< Under `--capture`, what may have been written. A sub-buffer's parent keeps it.
    std::optional<runtime::ImageLayout> layout; ///< See packed_layout().

    [[nodiscard]] cl_mem_flags flags() const {
        return info<cl_mem_flags, &Api::clGetMemObjectInfo>(handle, CL_MEM_FLAGS);
    }
    MemoryRecord& whole() { return parent ? *parent : *this; }
};

struct Argument {
    enum class Kind : std::uint8_t { Unset, Bytes, NoValue, SvmPointer };

    Kind kind{};
    std::size_t size = 0;
    std::string bytes;
    std::shared_ptr<MemoryRecord> memory; ///< If the bytes are its handle.
    bool was_freed = false;               ///< That memory, when the launch was enqueued.
};

struct Arguments {
    std::vector<Argument> values;
    std::map<cl_kernel_exec_info, std::string> exec_info;
};

class CheckedProgram;
class Snapshot;

/// One build of a program.
struct ProgramRecord {
    struct Source {
        std::string text; ///< Empty if the program came from a binary or was linked.
        std::string options;
        SourceSurvey survey;
    };
    /// Both are thread-safe. The first asks the driver on first use.
    const Source& source(cl_device_id device);
    History& history(const std::string& kernel);

    cl_program handle = nullptr;
    HostTrace created;

    std::recursive_mutex mutex;
    std::map<cl_device_id, Source> sources;
    std::map<std::string, History> histories;
    /// Rewritten versions, by device and prelude.
    std::map<std::pair<cl_device_id, std::string>, Own<Program>> twins;
    std::string twin_failure;
    std::map<cl_device_id, std::shared_ptr<CheckedProgram>> checked;
};

struct KernelRecord {
    std::shared_ptr<ProgramRecord> program;
    std::string name;
    History* history = nullptr; ///< The program's, since hosts may create a kernel anew for each launch.
    Arguments arguments;
};

class Lane;

struct QueueRecord {
    explicit QueueRecord(cl_command_queue queue);

    /// The guard's own queue on the same device, which has profiling on. Thread-safe. Throws Error.
    cl_command_queue side_queue();
    [[nodiscard]] bool is_in_order() const { return (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0; }

    cl_context context;
    cl_device_id device;
    cl_command_queue_properties properties;
    std::uint64_t compute_units;
    bool checks; ///< Whether its launches run with checks.

    std::mutex mutex;
    std::weak_ptr<Lane> lane;
    Own<Queue> side;
    std::map<std::pair<cl_uint, Extent>, Extent> chosen_local_sizes; ///< By dimensions and global size.
    Own<Program> local_size_probe;
};

/// The event of a sliced launch is that of its last slice. Its earlier profiling times are those of the first.
struct SlicedEventRecord {
    std::array<std::atomic<cl_ulong>, 3> times{}; ///< From CL_PROFILING_COMMAND_QUEUED on.
};

/// A launch as it was enqueued.
struct Launch {
    std::shared_ptr<ProgramRecord> program;
    cl_device_id device = nullptr;
    std::string kernel;
    Arguments arguments;
    Grid grid;
    bool has_local_size = false; ///< If not, `grid.local` is only a unit to cut by.
    Workload workload;
    bool is_checked = false;
    std::uint64_t number = 0;
    HostTrace enqueued;                 ///< Empty for a launch that is known to be short.
    std::shared_ptr<Snapshot> snapshot; ///< Under `--capture`.
};

/// Throws Error if the driver refuses one.
void set_arguments(cl_kernel kernel, const Arguments& arguments);

} // namespace gridsan::guard
