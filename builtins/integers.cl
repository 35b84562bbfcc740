// The integer functions. Signed arithmetic wraps in this library.
#include "library.h"

#define AS_UNSIGNED(T, N, x) BITS_AS(UNSIGNED(T, N), (T##N)(x))

#define DEFINE_ANY_WIDTH(T, N)                                                                                         \
    PURE T##N min(T##N x, T##N y) { return __builtin_elementwise_min(x, y); }                                          \
    PURE T##N max(T##N x, T##N y) { return __builtin_elementwise_max(x, y); }                                          \
    PURE T##N clamp(T##N x, T##N low, T##N high) { return min(max(x, low), high); }                                    \
    PURE UNSIGNED(T, N) abs_diff(T##N x, T##N y) { return AS_UNSIGNED(T, N, max(x, y) - min(x, y)); }                  \
    PURE T##N hadd(T##N x, T##N y) { return (x & y) + ((x ^ y) >> 1); }                                                \
    PURE T##N rhadd(T##N x, T##N y) { return (x | y) - ((x ^ y) >> 1); }
EACH_INTEGER(EACH_WIDTH, DEFINE_ANY_WIDTH)

#define DEFINE_SIGNED_ABS(T, N)                                                                                        \
    PURE u##T##N abs(T##N x) { return AS_UNSIGNED(T, N, __builtin_elementwise_abs(x)); }                               \
    PURE u##T##N abs(u##T##N x) { return x; }
EACH_SIGNED(EACH_WIDTH, DEFINE_SIGNED_ABS)

#define DEFINE_VECTOR(T, N)                                                                                            \
    PURE T##N min(T##N x, T y) { return min(x, (T##N)y); }                                                             \
    PURE T##N max(T##N x, T y) { return max(x, (T##N)y); }                                                             \
    PURE T##N clamp(T##N x, T low, T high) { return clamp(x, (T##N)low, (T##N)high); }                                 \
    PURE T##N add_sat(T##N x, T##N y) { return __builtin_elementwise_add_sat(x, y); }                                  \
    PURE T##N sub_sat(T##N x, T##N y) { return __builtin_elementwise_sub_sat(x, y); }
EACH_INTEGER(EACH_VECTOR, DEFINE_VECTOR)

// Clang promotes a narrow scalar to int before it saturates, so those are clamped afterwards.
#define DEFINE_SATURATING(name, T)                                                                                     \
    PURE T name(T x, T y) {                                                                                            \
        const __auto_type result = __builtin_elementwise_##name(x, y);                                                 \
        return clamp(result, +LOWEST(T), +HIGHEST(T));                                                                 \
    }
EACH_INTEGER(DEFINE_SATURATING, add_sat)
EACH_INTEGER(DEFINE_SATURATING, sub_sat)

#define DEFINE_BIT_FUNCTIONS(bit_count, T)                                                                             \
    PURE T clz(T x) { return __builtin_clzg(AS_UNSIGNED(T, , x), bit_count); }                                         \
    PURE T ctz(T x) { return __builtin_ctzg(AS_UNSIGNED(T, , x), bit_count); }                                         \
    PURE T popcount(T x) { return __builtin_popcountg(AS_UNSIGNED(T, , x)); }                                          \
    PURE T rotate(T x, T y) { return __builtin_rotateleft##bit_count(x, y); }                                          \
    VECTORS_1(clz, T) VECTORS_1(ctz, T) VECTORS_1(popcount, T) VECTORS_2(rotate, T)
#define DEFINE_BIT_FUNCTIONS_OF_SIZE(bit_count, T)                                                                     \
    DEFINE_BIT_FUNCTIONS(bit_count, T) DEFINE_BIT_FUNCTIONS(bit_count, u##T)
DEFINE_BIT_FUNCTIONS_OF_SIZE(8, char)
DEFINE_BIT_FUNCTIONS_OF_SIZE(16, short)
DEFINE_BIT_FUNCTIONS_OF_SIZE(32, int)
DEFINE_BIT_FUNCTIONS_OF_SIZE(64, long)

// For the types that have one twice as wide.
#define DEFINE_BY_WIDENING(T, Wide, N)                                                                                 \
    PURE T##N mul_hi(T##N x, T##N y) { return CAST(T, N, CAST(Wide, N, x) * CAST(Wide, N, y) >> BIT_COUNT(T)); }       \
    PURE T##N mad_sat(T##N x, T##N y, T##N z) {                                                                        \
        const Wide##N exact = CAST(Wide, N, x) * CAST(Wide, N, y) + CAST(Wide, N, z);                                  \
        return CAST(T, N, clamp(exact, (Wide)LOWEST(T), (Wide)HIGHEST(T)));                                            \
    }                                                                                                                  \
    PURE Wide##N upsample(T##N high, UNSIGNED(T, N) low) {                                                             \
        return CAST(Wide, N, high) << BIT_COUNT(T) | CAST(Wide, N, low);                                               \
    }
EACH_WIDTH(DEFINE_BY_WIDENING, char, short)
EACH_WIDTH(DEFINE_BY_WIDENING, uchar, ushort)
EACH_WIDTH(DEFINE_BY_WIDENING, short, int)
EACH_WIDTH(DEFINE_BY_WIDENING, ushort, uint)
EACH_WIDTH(DEFINE_BY_WIDENING, int, long)
EACH_WIDTH(DEFINE_BY_WIDENING, uint, ulong)

PURE ulong mul_hi(ulong x, ulong y) {
    const ulong x_low = (uint)x, x_high = x >> 32, y_low = (uint)y, y_high = y >> 32;
    const ulong first = x_high * y_low + (x_low * y_low >> 32);
    const ulong second = x_low * y_high + (uint)first;
    return x_high * y_high + (first >> 32) + (second >> 32);
}

PURE long mul_hi(long x, long y) { return mul_hi((ulong)x, (ulong)y) - (x >> 63 & y) - (y >> 63 & x); }

PURE ulong mad_sat(ulong x, ulong y, ulong z) { return choose(mul_hi(x, y) == 0, add_sat(x * y, z), ULONG_MAX); }

PURE long mad_sat(long x, long y, long z) {
    const long low = x * y + z;
    const long high = mul_hi(x, y) + (z >> 63) + ((ulong)low < (ulong)z);
    return choose(high == low >> 63, low, (high >> 63) ^ LONG_MAX);
}

VECTORS_2(mul_hi, long)
VECTORS_2(mul_hi, ulong)
VECTORS_3(mad_sat, long)
VECTORS_3(mad_sat, ulong)

#define DEFINE_MAD_HI(T, N)                                                                                            \
    PURE T##N mad_hi(T##N x, T##N y, T##N z) { return mul_hi(x, y) + z; }
EACH_INTEGER(EACH_WIDTH, DEFINE_MAD_HI)

// Factors of more than 24 bits give an implementation-defined result: here, the full product.
#define DEFINE_24_BIT(T, N)                                                                                            \
    PURE T##N mul24(T##N x, T##N y) { return x * y; }                                                                  \
    PURE T##N mad24(T##N x, T##N y, T##N z) { return x * y + z; }
EACH_WIDTH(DEFINE_24_BIT, int)
EACH_WIDTH(DEFINE_24_BIT, uint)

// cl_khr_integer_dot_product. The sum of four products of bytes cannot overflow.
#define DEFINE_BYTE_DOTS(signs, R, X, Y)                                                                               \
    PURE R dot(X##4 x, Y##4 y) { return x.x * y.x + x.y * y.y + x.z * y.z + x.w * y.w; }                               \
    PURE R dot_acc_sat(X##4 x, Y##4 y, R sum) { return add_sat(dot(x, y), sum); }                                      \
    PURE R dot_4x8packed_##signs##_##R(uint x, uint y) { return dot(BITS_AS(X##4, x), BITS_AS(Y##4, y)); }             \
    PURE R dot_acc_sat_4x8packed_##signs##_##R(uint x, uint y, R sum) {                                                \
        return dot_acc_sat(BITS_AS(X##4, x), BITS_AS(Y##4, y), sum);                                                   \
    }
DEFINE_BYTE_DOTS(uu, uint, uchar, uchar)
DEFINE_BYTE_DOTS(us, int, uchar, char)
DEFINE_BYTE_DOTS(su, int, char, uchar)
DEFINE_BYTE_DOTS(ss, int, char, char)
