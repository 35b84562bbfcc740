// Votes, broadcasts, shuffles, reductions and scans over a sub-group or a work-group.
#include "work_items.h"

#define DEFINE_EXCHANGE(T)                                                                                             \
    HELPER void offer(int scope, T value) {                                                                            \
        __gridsan_exchange(scope, BITS_AS(UNSIGNED(T, ), value), GRIDSAN_ALL_TAKE_PART);                               \
    }                                                                                                                  \
    HELPER T peek_##T(int scope, uint index) { return BITS_AS(T, (UNSIGNED(T, ))__gridsan_peek(scope, index)); }       \
    CHECKED T sub_group_broadcast(T value, uint lane) {                                                                \
        offer(GRIDSAN_SCOPE_SUB_GROUP, value);                                                                         \
        return peek_##T(GRIDSAN_SCOPE_SUB_GROUP, lane);                                                                \
    }                                                                                                                  \
    CHECKED T work_group_broadcast(T value, size_t x) {                                                                \
        offer(GRIDSAN_SCOPE_GROUP, value);                                                                             \
        return peek_##T(GRIDSAN_SCOPE_GROUP, x);                                                                       \
    }                                                                                                                  \
    CHECKED T work_group_broadcast(T value, size_t x, size_t y) {                                                      \
        return work_group_broadcast(value, y * __gridsan_query(GRIDSAN_LOCAL_SIZE, 0) + x);                            \
    }                                                                                                                  \
    CHECKED T work_group_broadcast(T value, size_t x, size_t y, size_t z) {                                            \
        return work_group_broadcast(value, x, z * __gridsan_query(GRIDSAN_LOCAL_SIZE, 1) + y);                         \
    }

#define COMBINE_add(x, y) ((x) + (y))
#define COMBINE_min min
#define COMBINE_max max

// A work-group first folds each sub-group, then the sub-groups' totals, so no work-item looks at more than 64 values.
#define DEFINE_FOLDS(operation, identity, T)                                                                           \
    HELPER T fold_##operation(int scope, uint first, uint stride, uint count, T total) {                               \
        for (uint i = 0; i < count; ++i)                                                                               \
            total = COMBINE_##operation(total, peek_##T(scope, first + i * stride));                                   \
        return total;                                                                                                  \
    }                                                                                                                  \
    HELPER T fold_lanes_##operation(T value, uint count) {                                                             \
        offer(GRIDSAN_SCOPE_SUB_GROUP, value);                                                                         \
        return fold_##operation(GRIDSAN_SCOPE_SUB_GROUP, 0, 1, count, (T)(identity));                                  \
    }                                                                                                                  \
    HELPER T fold_earlier_sub_groups_##operation(T inclusive, T total) {                                               \
        offer(GRIDSAN_SCOPE_GROUP, inclusive);                                                                         \
        return fold_##operation(GRIDSAN_SCOPE_GROUP, SUB_GROUP_WIDTH - 1, SUB_GROUP_WIDTH, get_sub_group_id(), total); \
    }                                                                                                                  \
    CHECKED T sub_group_reduce_##operation(T value) { return fold_lanes_##operation(value, get_sub_group_size()); }    \
    CHECKED T sub_group_scan_exclusive_##operation(T value) {                                                          \
        return fold_lanes_##operation(value, get_sub_group_local_id());                                                \
    }                                                                                                                  \
    CHECKED T sub_group_scan_inclusive_##operation(T value) {                                                          \
        return fold_lanes_##operation(value, get_sub_group_local_id() + 1);                                            \
    }                                                                                                                  \
    CHECKED T work_group_reduce_##operation(T value) {                                                                 \
        offer(GRIDSAN_SCOPE_GROUP, sub_group_reduce_##operation(value));                                               \
        return fold_##operation(GRIDSAN_SCOPE_GROUP, 0, SUB_GROUP_WIDTH, get_num_sub_groups(), (T)(identity));         \
    }                                                                                                                  \
    CHECKED T work_group_scan_exclusive_##operation(T value) {                                                         \
        const T exclusive = sub_group_scan_exclusive_##operation(value);                                               \
        return fold_earlier_sub_groups_##operation((T)COMBINE_##operation(exclusive, value), exclusive);               \
    }                                                                                                                  \
    CHECKED T work_group_scan_inclusive_##operation(T value) {                                                         \
        const T inclusive = sub_group_scan_inclusive_##operation(value);                                               \
        return fold_earlier_sub_groups_##operation(inclusive, inclusive);                                              \
    }

#define DEFINE_COLLECTIVES(lowest, highest, T)                                                                         \
    PURE T min(T x, T y);                                                                                              \
    PURE T max(T x, T y);                                                                                              \
    DEFINE_EXCHANGE(T)                                                                                                 \
    DEFINE_FOLDS(add, 0, T)                                                                                            \
    DEFINE_FOLDS(min, highest, T)                                                                                      \
    DEFINE_FOLDS(max, lowest, T)
#define DEFINE_INTEGER_COLLECTIVES(T) DEFINE_COLLECTIVES(LOWEST(T), HIGHEST(T), T)
EACH_WORD(DEFINE_INTEGER_COLLECTIVES)
EACH_FLOAT(DEFINE_COLLECTIVES, -INFINITY, INFINITY)

#define DEFINE_VOTES(scope)                                                                                            \
    CHECKED int scope##_any(int predicate) { return scope##_reduce_max(predicate != 0); }                              \
    CHECKED int scope##_all(int predicate) { return scope##_reduce_min(predicate != 0); }
DEFINE_VOTES(sub_group)
DEFINE_VOTES(work_group)

// Not every lane need come to a shuffle. What is taken from one that does not is uninitialised.
#define DEFINE_SHUFFLES(T)                                                                                             \
    CHECKED T sub_group_shuffle(T value, uint lane) {                                                                  \
        __gridsan_exchange(GRIDSAN_SCOPE_SUB_GROUP, BITS_AS(UNSIGNED(T, ), value), GRIDSAN_SOME_TAKE_PART);            \
        return BITS_AS(T, (UNSIGNED(T, ))__gridsan_peek(GRIDSAN_SCOPE_SUB_GROUP, lane));                               \
    }                                                                                                                  \
    CHECKED T sub_group_shuffle_xor(T value, uint mask) {                                                              \
        return sub_group_shuffle(value, get_sub_group_local_id() ^ mask);                                              \
    }                                                                                                                  \
    CHECKED T sub_group_shuffle_up(T value, uint delta) {                                                              \
        return sub_group_shuffle(value, get_sub_group_local_id() - delta);                                             \
    }                                                                                                                  \
    CHECKED T sub_group_shuffle_down(T value, uint delta) {                                                            \
        return sub_group_shuffle(value, get_sub_group_local_id() + delta);                                             \
    }
EACH_TYPE(DEFINE_SHUFFLES)
