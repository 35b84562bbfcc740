#pragma once

#include "abi/program_info.h"
#include "abi/work_tables.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

/// What the runtime asks the compiler to make of one kernel, and the tables that come back with the code.
namespace gridsan::abi {

enum class Tier : std::uint8_t {
    Exact,          ///< One work-item at a time; describes every fault. Compiles in milliseconds.
    ExactOptimised, ///< The same checks and tables, after LLVM's optimiser.
    Vector,         ///< Many work-items at a time; only tells whether a work-group may hold a fault.
    Formulas,       ///< No code; its tables are abi::Formulas.
    Counting,       ///< The exact tier's code, which also counts the work that a GPU would do.
    Ptx,            ///< For an NVIDIA GPU; logs bad accesses, divergent barriers and endless loops.
    Debug,          ///< The exact tier's code, with source lines and variables for a debugger.
};

struct KernelRequest {
    std::uint32_t kernel = 0;
    Tier tier{};
    std::array<std::uint32_t, 3> local_size{}; ///< The vector tier and PTX are specialised on it.
    bool has_pointer_offsets = false;          ///< Whether a parameter may point past the start of its object.
    bool has_idle_lanes = false; ///< The vector tier's rows end where the local size that the runtime gives does.
    /// Shared objects whose undefined bytes the vector tier is to follow as values. Reading those of any other object
    /// makes it give the group up, which is much faster as long as it is rare.
    std::vector<std::uint32_t> loose_objects;
    std::map<std::string, std::string> source_files; ///< For the debug tier: the path of each file that lines name.

    auto operator<=>(const KernelRequest&) const = default;
};

enum class Storage : std::uint8_t {
    None,          ///< Object 0, which null and wild pointers belong to.
    Value,         ///< The bytes of a by-value parameter.
    Buffer,        ///< A buffer or image parameter.
    LocalArgument, ///< A local memory parameter.
    Local,
    Private,
    Register, ///< A private variable that needs no memory. Listed only to be named.
    Static,   ///< A program-scope variable or constant.
};

/// A pointer in a static's initial value.
struct Relocation {
    std::uint64_t at = 0;
    std::uint32_t object = 0;
    std::int64_t offset = 0;
};

/// Something that a pointer can come from. Parameter i is object i + 1.
struct Object {
    Storage storage{};
    Space space{};
    std::string name;
    Span declared;
    std::uint32_t type = 0; ///< Of an element; indexes KernelCode::types.
    std::uint64_t size = 0; ///< Unless the launch decides it.
    bool is_read = false;
    bool is_written = false;
    bool gets_one_value = false;   ///< All writes to it are plain and store the same value, throughout a launch.
    bool has_plain_access = false; ///< One that is not atomic.
    bool is_only_added_to = true;  ///< Every access is a 32-bit atomic addition whose result is dropped.
    bool escapes = false;          ///< Its address is stored or becomes an integer.
    std::uint32_t granule = 16;    ///< Every access covers whole, aligned units of this many bytes.
    std::uint32_t alignment = 1;   ///< The most that an access needs.
    std::string symbol;            ///< Identifies a static across kernels.
    std::string initial_bytes;     ///< Of a static; the rest is zero.
    std::vector<Relocation> relocations;

    [[nodiscard]] bool is_local() const { return storage == Storage::Local || storage == Storage::LocalArgument; }
};

/// An array inside a struct, or a row of an array of arrays.
struct Member {
    std::string name; ///< Empty for a row.
    std::uint64_t size = 0;
    std::uint64_t element_size = 1;
    bool is_ended_scope = false; ///< Stands for no array: an access "leaves" it when its variable is dead.
};

enum class SiteKind : std::uint8_t { Read, Write, Atomic, Branch, Division, Call, Return, MissingReturn };

/// An operation in the source that a finding can point at.
struct Site {
    SiteKind kind{};
    Span span;
    std::uint32_t size = 0;
    std::uint32_t alignment = 1;
    std::uint32_t type = 0;      ///< Of the accessed value.
    std::vector<Span> callers;   ///< Innermost first.
    bool steers_barrier = false; ///< Of a branch: whether a barrier is reached depends on it.
    /// The access is of one lane, so many bytes into a vector that has to be aligned as well.
    std::uint32_t lane_offset = 0;
    std::uint32_t vector_alignment = 1;

    [[nodiscard]] std::uint32_t strictest_alignment() const { return std::max(alignment, vector_alignment); }
    /// How far past a boundary an access at this byte lies.
    [[nodiscard]] std::uint64_t misalignment(std::uint64_t byte) const {
        return (byte - lane_offset) & (strictest_alignment() - 1);
    }
};

struct Loop {
    Span span;
    std::uint32_t order = 0;                     ///< Place in program order, comparable with Suspension::order.
    std::vector<std::string> deciding_variables; ///< Those that change in the loop and that its exits depend on.
    std::vector<std::uint32_t> deciding_reads;   ///< Sites in the loop that its exits depend on.
    std::vector<std::uint32_t> deciding_writes;  ///< Sites anywhere that may change what those read.
    std::vector<std::uint32_t> private_writes;   ///< Listed here instead, if they write small private objects.
    std::vector<std::uint32_t> deciding_arrays;  ///< Those objects.
    bool reads_shared_memory = false;            ///< Another work-item could end it.
    bool has_exit = true;                        ///< False if no test could ever leave it.
    std::string always_in_range;                 ///< A variable whose type makes the loop's test always true.
    bool tests_unsigned_sign = false;            ///< That test is whether an unsigned value is negative.
};

enum class SuspensionKind : std::uint8_t { Barrier, Exchange, Yield };

/// A place where a work-item hands control back to the scheduler.
struct Suspension {
    SuspensionKind kind{};
    std::uint32_t site = 0;
    std::uint32_t order = 0;
    bool is_sub_group = false;
    bool allows_absence = false;
    std::vector<std::uint32_t> loops; ///< Outermost first.
};

struct KernelCode {
    std::vector<SourceLocation> lines{1};
    std::vector<Type> types{1}; ///< The first is "unknown".
    std::vector<Object> objects{1};
    std::vector<Member> members{1}; ///< The first is "none".
    std::vector<Site> sites;
    std::vector<Loop> loops;
    std::vector<Suspension> suspensions;
    WorkTables work; ///< Of the counting tier.

    std::uint64_t frame_bytes = 0; ///< Saved registers of one work-item, or of one batch in the vector tier.
    std::uint32_t lanes = 0;       ///< Of the vector tier.
    std::uint64_t instructions = 0;
    bool prints = false;
    bool sees_groups = false;      ///< Could behave differently with another local size or global offset.
    bool depends_on_order = false; ///< Uses what a global atomic returns.
    bool synchronises = false;     ///< Has ordered atomics, or both fences and atomics.
    bool may_wait = false;         ///< Has a loop that polls one place in global memory.
    bool writes_anywhere = false;  ///< Writes through a pointer that was read from memory.
    bool decodes_pointers = false; ///< Reads a pointer from memory, or makes one from an integer.

    [[nodiscard]] SourceLocation locate(Span span) const;
};

/// True for each byte of `type` that need not hold a value: padding, a 3-vector's fourth lane, a union's longer tail.
std::vector<bool> padding_bytes(const Type& type);

} // namespace gridsan::abi
