// What a checked kernel calls on an NVIDIA GPU. Only the rare paths stay functions; the rest is inlined, which turns
// an Item into registers.
#include "abi/gpu_layout.h"
#include "abi/primitive_codes.h"

#define INLINED __attribute__((always_inline))
#define OUT_OF_LINE static __attribute__((noinline))
#define SHARED __attribute__((address_space(3)))
#define FRESH(place) (*(volatile typeof(place)*)&(place))

typedef struct GridsanGpuLaunch Launch;
typedef struct GridsanGpuLog Log;
typedef struct GridsanGpuFault Fault;
typedef union GridsanGpuKey Key;

typedef struct {
    const Launch* launch;
    Log* log;
    int32_t fuel;
    uint32_t polls;
    uint32_t returns_at;
    bool has_diverged;
    uint64_t signature;
    uint64_t unchanged_since;
    uint64_t watched_bits;
} Item;

// Gives the compiler the size of an Item.
Item gpu_item;

// Where a work-item's group is, and where it reports.
typedef struct {
    Log* log;
    uint32_t x, y, z, count_x, count_y;
} Whereabouts;

// The waiting loop of a kernel that is not at fault is given this long.
static const uint64_t patience_nanoseconds = 5'000'000'000;

#define BY_AXIS(axis, x, y, z)                                                                                         \
    ((axis) == 0 ? __nvvm_read_ptx_sreg_##x() : (axis) == 1 ? __nvvm_read_ptx_sreg_##y() : __nvvm_read_ptx_sreg_##z())

static INLINED uint32_t local_id(uint32_t axis) { return BY_AXIS(axis, tid_x, tid_y, tid_z); }
static INLINED uint32_t local_size(uint32_t axis) { return BY_AXIS(axis, ntid_x, ntid_y, ntid_z); }
static INLINED uint32_t local_linear_id(void) {
    return (local_id(2) * local_size(1) + local_id(1)) * local_size(0) + local_id(0);
}

// The driver splits a grid that is too large for the hardware, and puts each part's first group into these registers.
static INLINED uint32_t driver_first_group(uint32_t axis) {
    uint32_t x, y, z;
    __asm__("mov.b32 %0, %%envreg0;" : "=r"(x));
    __asm__("mov.b32 %0, %%envreg1;" : "=r"(y));
    __asm__("mov.b32 %0, %%envreg2;" : "=r"(z));
    return axis == 0 ? x : axis == 1 ? y : z;
}

static INLINED uint32_t group_id(const Item* item, uint32_t axis) {
    return item->launch->first_group[axis] + driver_first_group(axis) + BY_AXIS(axis, ctaid_x, ctaid_y, ctaid_z);
}

static INLINED Whereabouts whereabouts(const Item* item) {
    return (Whereabouts){item->log,
                         group_id(item, 0),
                         group_id(item, 1),
                         group_id(item, 2),
                         item->launch->group_count[0],
                         item->launch->group_count[1]};
}

INLINED void gpu_begin(Item* item, const Launch* launch, Log* log) {
    *item = (Item){launch, log, (int32_t)launch->steps_between_polls};
}

INLINED uint64_t gpu_query(const Item* item, uint32_t what, uint32_t axis) {
    const Launch* launch = item->launch;
    switch (what) {
    case GRIDSAN_DIMENSIONS: return launch->dimensions;
    case GRIDSAN_LOCAL_LINEAR_ID: return local_linear_id();
    case GRIDSAN_LOCAL_ID: return axis > 2 ? 0 : local_id(axis);
    case GRIDSAN_GROUP_ID: return axis > 2 ? 0 : group_id(item, axis);
    case GRIDSAN_GLOBAL_OFFSET: return axis > 2 ? 0 : launch->global_offset[axis];
    case GRIDSAN_GLOBAL_SIZE: return axis > 2 ? 1 : launch->global_size[axis];
    case GRIDSAN_GROUP_COUNT: return axis > 2 ? 1 : launch->group_count[axis];
    case GRIDSAN_GLOBAL_ID:
        return axis > 2
                   ? 0
                   : launch->global_offset[axis] + (uint64_t)group_id(item, axis) * local_size(axis) + local_id(axis);
    default: return axis > 2 ? 1 : local_size(axis);
    }
}

// Faults

// Null if the log is full.
static INLINED Fault* find_slot(Log* log, Key key) {
    const uint32_t start = key.bits * 0x9e3779b97f4a7c15 >> 32;
#pragma nounroll
    for (uint32_t probe = 0; probe < GRIDSAN_GPU_FAULT_SLOTS; ++probe) {
        Fault* fault = &log->slots[(start + probe) % GRIDSAN_GPU_FAULT_SLOTS];
        uint64_t held = FRESH(fault->key.bits);
        if (held == 0 &&
            __atomic_compare_exchange_n(&fault->key.bits, &held, key.bits, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
            fault->sequence = __atomic_fetch_add(&log->fault_count, 1, __ATOMIC_RELAXED);
            return fault;
        }
        if (held == key.bits)
            return fault;
    }
    return nullptr;
}

static INLINED void raise_to(uint64_t* highest, uint64_t value) {
    if (FRESH(*highest) < value)
        __atomic_fetch_max(highest, value, __ATOMIC_RELAXED);
}

static INLINED void measure(Fault* fault, uint32_t what, uint64_t value) {
    raise_to(&fault->highest[what], value ^ 1UL << 63);
    raise_to(&fault->inverted_lowest[what], ~(value ^ 1UL << 63));
}

// Counts an occurrence. If it is the earliest so far, returns the fault with its lock held, for the evidence.
static INLINED Fault* count_fault(Whereabouts where, Key key, int64_t offset, int64_t member_offset, uint32_t count) {
    Fault* fault = find_slot(where.log, key);
    if (!fault)
        return nullptr;
    __atomic_fetch_add(&fault->count, count, __ATOMIC_RELAXED);
    measure(fault, GRIDSAN_GPU_OFFSET, offset);
    measure(fault, GRIDSAN_GPU_MEMBER_OFFSET, member_offset);
#pragma unroll
    for (uint32_t axis = 0; axis < 3; ++axis) {
        const uint64_t group = axis == 0 ? where.x : axis == 1 ? where.y : where.z;
        measure(fault, GRIDSAN_GPU_GLOBAL_ID + axis, group * local_size(axis) + local_id(axis));
        measure(fault, GRIDSAN_GPU_LOCAL_ID + axis, local_id(axis));
    }
    const uint64_t group = ((uint64_t)where.z * where.count_y + where.y) * where.count_x + where.x;
    const uint64_t rank = ~(group << GRIDSAN_GPU_ITEM_BITS | local_linear_id());
    if (FRESH(fault->inverted_first) >= rank ||
        __atomic_fetch_max(&fault->inverted_first, rank, __ATOMIC_RELAXED) >= rank)
        return nullptr;
    // Whoever is overtaken gives up, so few wait for the lock.
    while (FRESH(fault->inverted_first) == rank) {
        if (__atomic_exchange_n(&fault->lock, 1, __ATOMIC_RELAXED) != 0)
            continue;
        __nvvm_membar_gl();
        if (FRESH(fault->inverted_first) == rank) {
            fault->evidence.offsets[0] = offset;
            fault->evidence.offsets[1] = member_offset;
            return fault;
        }
        FRESH(fault->lock) = 0;
    }
    return nullptr;
}

static INLINED void unlock(Fault* fault) {
    __nvvm_membar_gl();
    FRESH(fault->lock) = 0;
}

OUT_OF_LINE void log_fault(Log* log, uint32_t x, uint32_t y, uint32_t z, uint32_t count_x, uint32_t count_y,
                           uint64_t key, int64_t offset, int64_t member_offset) {
    Fault* first = count_fault((Whereabouts){log, x, y, z, count_x, count_y}, (Key){key}, offset, member_offset, 1);
    if (first)
        unlock(first);
}

static INLINED void report(const Item* item, Key key, int64_t offset, int64_t member_offset) {
    const Whereabouts where = whereabouts(item);
    log_fault(where.log, where.x, where.y, where.z, where.count_x, where.count_y, key.bits, offset, member_offset);
}

INLINED void gpu_refuse_access(const Item* item, uint32_t site, uint32_t object, int64_t offset, uint32_t member,
                               int64_t member_offset, uint64_t object_size, bool is_inside) {
    const bool member_is_inside = (uint64_t)(offset - member_offset) < object_size;
    report(item, (Key){.parts = {GRIDSAN_GPU_ACCESS, is_inside, member != 0 && member_is_inside, site, object, member}},
           offset, member_offset);
}

INLINED void gpu_image_fault(const Item* item, uint32_t site, uint32_t object, uint32_t x, uint32_t y, int32_t z,
                             uint32_t flags) {
    report(item, (Key){.parts = {GRIDSAN_GPU_IMAGE, 0, 0, site, object, flags}}, (uint64_t)y << 32 | x, z);
}

// Loops. gpu_poll and gpu_wait return whether the work-item must end.

static INLINED bool stop(const Item* item, Key key, int64_t offset) {
    if (__atomic_exchange_n(&item->log->is_stopped, 1, __ATOMIC_RELAXED) == 0)
        report(item, key, offset, item->watched_bits);
    return true;
}

INLINED bool gpu_tick(Item* item) { return --item->fuel < 0; }

// For a short loop, in advance.
INLINED void gpu_spend(Item* item, int32_t steps) { item->fuel -= steps; }

INLINED bool gpu_poll(Item* item, uint32_t outermost_loop, bool is_endless, uint32_t endless_loop) {
    if (item->fuel >= 0)
        return false;
    item->fuel = item->launch->steps_between_polls - 1;
    if (!is_endless && ++item->polls < item->launch->max_polls)
        return FRESH(item->log->is_stopped) != 0;
    return stop(item,
                (Key){.parts = {is_endless ? GRIDSAN_GPU_ENDLESS : GRIDSAN_GPU_OVER_BUDGET,
                                .detail = is_endless ? endless_loop : outermost_loop}},
                0);
}

INLINED void gpu_watch(Item* item, uint64_t bits) { item->watched_bits = bits; }

// For each iteration of a loop that watches a place in memory. `signature` covers all else that could end it.
INLINED bool gpu_wait(Item* item, uint32_t loop, uint64_t iteration, uint64_t signature, uint32_t site, uint32_t object,
                      int64_t offset) {
    uint64_t now;
    __asm__ volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    if (iteration == 0 || signature != item->signature) {
        item->signature = signature;
        item->unchanged_since = now;
        return false;
    }
    if ((int64_t)(now - item->unchanged_since) < (int64_t)patience_nanoseconds)
        return FRESH(item->log->is_stopped) != 0;
    return stop(item, (Key){.parts = {GRIDSAN_GPU_STUCK, .site = site, .object = object, .detail = loop}}, offset);
}

// Barriers that may diverge. Every work-item calls `disagree` for each of its barriers, and again once it has ended
// until all have. So all meet at the same hardware barriers whatever the kernel does, and none can wait for ever.

static SHARED struct {
    uint64_t leaders_place;
    uint64_t least;
    uint32_t suspension;
    uint64_t iterations[GRIDSAN_GPU_MAX_BARRIER_DEPTH];
} meeting __attribute__((loader_uninitialized));

// Unlike bar.sync, these let the lanes of a warp arrive apart.
static INLINED void gather(void) { __asm__ volatile("barrier.sync 1;" ::: "memory"); }

static INLINED uint32_t count_votes(bool vote) {
    uint32_t count;
    __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; barrier.red.popc.u32 %0, 1, p; }"
                     : "=r"(count)
                     : "r"((uint32_t)vote)
                     : "memory");
    return count;
}

// `place` is a hash of the barrier and the iterations around it, or 0 at the end.
OUT_OF_LINE bool disagree(uint64_t place) {
    if (local_linear_id() == 0)
        meeting.leaders_place = place;
    gather();
    return count_votes(place != meeting.leaders_place) != 0;
}

static INLINED uint64_t least_of(bool competes, uint64_t value) {
    if (local_linear_id() == 0)
        meeting.least = ~0UL;
    gather();
    if (competes)
        __atomic_fetch_min((uint64_t*)&meeting.least, value, __ATOMIC_RELAXED);
    gather();
    const uint64_t least = meeting.least;
    gather();
    return least;
}

static INLINED bool is_least(bool competes, uint64_t value) { return least_of(competes, value) == value && competes; }

// The barrier at fault is the one that lags furthest. `progress` has the place in program order and the iteration of
// each loop around a barrier, and then the barrier's own place.
OUT_OF_LINE void log_divergence(Whereabouts where, uint32_t waits_at, uint32_t returns_at, const uint64_t* progress,
                                uint32_t length) {
    bool is_there = waits_at != 0;
#pragma nounroll
    for (uint32_t index = 0; index <= 2 * GRIDSAN_GPU_MAX_BARRIER_DEPTH; ++index)
        is_there = is_least(is_there, index < length ? progress[index] : 0);
    if (is_there) {
        meeting.suspension = waits_at - 1;
        for (uint32_t depth = 0; depth < length / 2; ++depth)
            meeting.iterations[depth] = progress[2 * depth + 1];
    }
    const uint32_t arrived = count_votes(is_there);
    const bool is_first_absent = is_least(!is_there, local_linear_id());
    uint32_t absent_ids[3][2];
#pragma unroll
    for (uint32_t axis = 0; axis < 3; ++axis) {
        absent_ids[axis][0] = least_of(!is_there, local_id(axis));
        absent_ids[axis][1] = ~least_of(!is_there, ~local_id(axis));
    }
    if (is_there || FRESH(where.log->is_stopped))
        return;
    Fault* first = count_fault(where, (Key){.parts = {GRIDSAN_GPU_DIVERGENCE, .detail = meeting.suspension}}, 0, 0,
                               is_first_absent);
    if (!first)
        return;
    __builtin_memcpy(first->evidence.absent_ids, absent_ids, sizeof absent_ids);
    first->evidence.arrived = arrived;
    first->evidence.waits_at = waits_at;
    first->evidence.returns_at = returns_at;
    for (uint32_t depth = 0; depth < GRIDSAN_GPU_MAX_BARRIER_DEPTH; ++depth)
        first->evidence.iterations[depth] = meeting.iterations[depth];
    unlock(first);
}

INLINED void gpu_return(Item* item, uint32_t site) { item->returns_at = site + 1; }

// Whether this is the group's first divergence, which gpu_explain must then be told of.
INLINED bool gpu_barrier(Item* item, uint64_t place) {
    item->returns_at = 0;
    return disagree(place | 1) && !item->has_diverged;
}

INLINED void gpu_explain(Item* item, uint32_t waits_at, const uint64_t* progress, uint32_t length) {
    item->has_diverged = true;
    log_divergence(whereabouts(item), waits_at, item->returns_at, progress, length);
}

INLINED void gpu_outlast_group(Item* item) {
    while (disagree(0))
        if (!item->has_diverged)
            gpu_explain(item, 0, nullptr, 0);
}
