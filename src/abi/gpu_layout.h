// The memory that a checked kernel on a real GPU shares with the guard. Valid C and C++.
#pragma once

#include <stdint.h>

/// The start of the kernel's first parameter. The rest is laid out by abi/gpu_parameters.h.
struct GridsanGpuLaunch {
    uint64_t global_size[3];
    uint64_t global_offset[3];
    uint32_t group_count[3];
    uint32_t first_group[3]; ///< Of this slice.
    uint32_t dimensions;
    uint32_t steps_between_polls;
    uint64_t max_polls;
};

enum GridsanGpuFaultKind {
    GRIDSAN_GPU_ACCESS = 1,
    GRIDSAN_GPU_IMAGE,
    GRIDSAN_GPU_DIVERGENCE,
    GRIDSAN_GPU_ENDLESS,
    GRIDSAN_GPU_STUCK,
    GRIDSAN_GPU_OVER_BUDGET
};

/// Occurrences with equal keys are counted as one fault.
union GridsanGpuKey {
    uint64_t bits;
    struct {
        uint64_t kind : 8;
        uint64_t is_inside : 1;        ///< Of its object.
        uint64_t member_is_inside : 7; ///< The start of the member array is.
        uint64_t site : 16;
        uint64_t object : 16;
        uint64_t detail : 16; ///< The member array that it leaves, GridsanImageFault flags, the suspension or the loop.
    } parts;
};

/// The values whose range over all occurrences is kept. Global ids lack the launch's offset.
enum GridsanGpuMeasure {
    GRIDSAN_GPU_OFFSET,
    GRIDSAN_GPU_MEMBER_OFFSET,
    GRIDSAN_GPU_GLOBAL_ID,
    GRIDSAN_GPU_LOCAL_ID = GRIDSAN_GPU_GLOBAL_ID + 3,
    GRIDSAN_GPU_MEASURES = GRIDSAN_GPU_LOCAL_ID + 3,
};

enum { GRIDSAN_GPU_MAX_BARRIER_DEPTH = 8, GRIDSAN_GPU_ITEM_BITS = 10, GRIDSAN_GPU_FAULT_SLOTS = 128 };

/// What the first work-item with a fault saw.
struct GridsanGpuEvidence {
    /// In the object and in the member array. A stuck loop has what it reads as the second. A pixel has x and y in the
    /// halves of the first, and z as the second.
    int64_t offsets[2];
    uint32_t arrived;          ///< At the barrier.
    uint32_t waits_at;         ///< The suspension where this absent work-item waits, plus 1; 0 if it has ended.
    uint32_t returns_at;       ///< The site of its `return`, plus 1.
    uint32_t absent_ids[3][2]; ///< The lowest and highest local id, by axis.
    uint64_t iterations[GRIDSAN_GPU_MAX_BARRIER_DEPTH];
};

/// A fresh log is all zeros, so each extreme is kept as a maximum of unsigned numbers.
struct GridsanGpuFault {
    union GridsanGpuKey key;
    uint64_t count;
    uint64_t inverted_first;                ///< Of the linear group id, followed by GRIDSAN_GPU_ITEM_BITS of local id.
    uint64_t highest[GRIDSAN_GPU_MEASURES]; ///< With the sign bit flipped.
    uint64_t inverted_lowest[GRIDSAN_GPU_MEASURES];
    uint32_t sequence;
    uint32_t lock;
    struct GridsanGpuEvidence evidence;
};

struct GridsanGpuLog {
    uint32_t fault_count;
    uint32_t is_stopped; ///< A loop was given up, so all others are too.
    struct GridsanGpuFault slots[GRIDSAN_GPU_FAULT_SLOTS];
};
