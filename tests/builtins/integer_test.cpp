// The integer functions and every conversion, against wider arithmetic.
#include "builtins/samples.h"

#include <gmock/gmock.h>

namespace gridsan::builtins_test {
namespace {

using Wide = __int128;
using UnsignedWide = unsigned __int128;

constexpr std::size_t integer_sample_count = 50 * whole_vectors;

template <typename T>
Wide saturate(Wide x) {
    return std::clamp<Wide>(x, std::numeric_limits<T>::min(), std::numeric_limits<T>::max());
}

template <typename T>
Wide high_half(Wide x, Wide y) {
    return static_cast<T>(static_cast<UnsignedWide>(x) * static_cast<UnsignedWide>(y) >> 8 * sizeof(T));
}

template <typename T>
Wide saturated_mad(Wide x, Wide y, Wide z) {
    Wide exact = 0;
    const bool overflows = __builtin_mul_overflow(x, y, &exact) || __builtin_add_overflow(exact, z, &exact);
    return overflows ? std::numeric_limits<T>::max() : saturate<T>(exact);
}

struct IntegerFunction {
    std::string expression;
    Wide (*exact)(Wide x, Wide y, Wide z);
};

#define WIDE_EXACT(value)                                                                                              \
    []([[maybe_unused]] Wide x, [[maybe_unused]] Wide y, [[maybe_unused]] Wide z) -> Wide { return value; }

template <typename T>
void expect_integer_functions(unsigned lanes) {
    using U = std::make_unsigned_t<T>;
    const std::vector<IntegerFunction> functions{
        {"abs(x)", WIDE_EXACT(x < 0 ? -x : x)},
        {"abs_diff(x, y)", WIDE_EXACT(x < y ? y - x : x - y)},
        {"add_sat(x, y)", WIDE_EXACT(saturate<T>(x + y))},
        {"sub_sat(x, y)", WIDE_EXACT(saturate<T>(x - y))},
        {"hadd(x, y)", WIDE_EXACT((x + y) >> 1)},
        {"rhadd(x, y)", WIDE_EXACT((x + y + 1) >> 1)},
        {"clamp(x, min(y, z), max(y, z))", WIDE_EXACT(std::clamp(x, std::min(y, z), std::max(y, z)))},
        {"clz(x)", WIDE_EXACT(std::countl_zero(static_cast<U>(x)))},
        {"ctz(x)", WIDE_EXACT(std::countr_zero(static_cast<U>(x)))},
        {"popcount(x)", WIDE_EXACT(std::popcount(static_cast<U>(x)))},
        {"rotate(x, y)", WIDE_EXACT(static_cast<T>(std::rotl(static_cast<U>(x), static_cast<int>(y & 63))))},
        {"mul_hi(x, y)", WIDE_EXACT(high_half<T>(x, y))},
        {"mad_hi(x, y, z)", WIDE_EXACT(static_cast<T>(high_half<T>(x, y) + z))},
        {"mad_sat(x, y, z)", WIDE_EXACT(saturated_mad<T>(x, y, z))},
        {"bitselect(x, y, z)", WIDE_EXACT((x & ~z) | (y & z))},
        {"select(x, y, (S)(y < z))", WIDE_EXACT(y < z ? y : x)},
    };
    const auto x = samples<T>(integer_sample_count, 1), y = samples<T>(x.size(), 2), z = samples<T>(x.size(), 3);
    std::vector<std::string> expressions;
    expressions.reserve(functions.size());
    for (const IntegerFunction& function : functions)
        expressions.push_back(function.expression);
    const auto results = evaluate<std::int64_t>(expressions, lanes, x, y, z);
    for (std::size_t f = 0; f < functions.size(); ++f)
        for (std::size_t i = 0; i < x.size(); ++i)
            ASSERT_EQ(results[f][i], static_cast<std::int64_t>(functions[f].exact(x[i], y[i], z[i])))
                << expressions[f] << " of " << lanes << " lanes: x = " << +x[i] << ", y = " << +y[i]
                << ", z = " << +z[i];
}

template <typename T>
class Integers : public testing::Test {};
using IntegerTypes = testing::Types<std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t, std::uint32_t,
                                    std::int64_t, std::uint64_t>;
TYPED_TEST_SUITE(Integers, IntegerTypes);

TYPED_TEST(Integers, Functions) {
    expect_integer_functions<TypeParam>(1);
    expect_integer_functions<TypeParam>(sizeof(TypeParam) == 1 ? 8 : 3);
}

/// Every source value is exact in this.
using Exact = long double;

struct Rounding {
    std::string suffix;
    Exact (*round)(Exact);
};

const std::vector<Rounding> roundings{{"_rte", rintl}, {"_rtz", truncl}, {"_rtp", ceill}, {"_rtn", floorl}};

template <typename To>
To converted(Exact x, const Rounding& rounding) {
    if constexpr (std::is_integral_v<To>) {
        using Limits = std::numeric_limits<To>;
        return std::isnan(x) ? 0 : static_cast<To>(std::clamp<Exact>(rounding.round(x), Limits::min(), Limits::max()));
    } else {
        using Layout = FloatLayout<To>;
        if (!std::isfinite(x))
            return static_cast<To>(x);
        const int exponent = std::clamp(std::ilogb(x), Layout::lowest_exponent, Layout::highest_exponent);
        const Exact ulp = std::ldexp(1.0L, exponent + 1 - Layout::digits);
        const Exact almost_overflow = std::ldexp(1.0L, Layout::digits) - 0.25L;
        return static_cast<To>(rounding.round(std::clamp(x / ulp, -almost_overflow, almost_overflow)) * ulp);
    }
}

/// Checks conversions to all of To in one kernel. Result holds each of them exactly, or modulo 2^64.
template <typename From, typename Result, typename... To>
void expect_conversions(const std::string& saturation, unsigned lanes) {
    const auto x = samples<From>(integer_sample_count, 4);
    std::vector<std::string> expressions;
    std::vector<std::function<Result(Exact)>> exact;
    for (const Rounding& rounding : roundings) {
        (expressions.push_back("ROUNDED(convert_" + type_name<To>() + ", " + saturation + rounding.suffix + ")(x)"),
         ...);
        (exact.emplace_back([&](Exact value) { return static_cast<Result>(converted<To>(value, rounding)); }), ...);
    }
    const auto results = evaluate<Result>(expressions, lanes, x, x, x);
    for (std::size_t f = 0; f < expressions.size(); ++f)
        for (std::size_t i = 0; i < x.size(); ++i) {
            const Result wanted = exact[f](x[i]);
            ASSERT_TRUE(results[f][i] == wanted || (std::isnan(wanted) && std::isnan(results[f][i])))
                << expressions[f] << " of " << std::hexfloat << static_cast<Exact>(x[i]) << " gives " << results[f][i]
                << ", not " << wanted;
        }
}

template <typename... From>
void expect_conversions_from(unsigned lanes) {
    (expect_conversions<From, std::int64_t, std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t,
                        std::uint32_t, std::int64_t, std::uint64_t>("_sat", lanes),
     ...);
    (expect_conversions<From, double, Half, float, double>("", lanes), ...);
}

TEST(Integers, DotProductsOfBytes) {
    const TestKernel kernel(R"(kernel void dots(global int* n) {
        const uint x = n[0], y = n[1];
        n[0] = dot(as_uchar4(x), as_uchar4(y));
        n[1] = dot_4x8packed_us_int(x, y);
        n[2] = dot_4x8packed_su_int(x, y);
        n[3] = dot_acc_sat(as_char4(x), as_char4(y), 1000);
        n[4] = dot_acc_sat_4x8packed_us_int(x, y, INT_MAX - 9);
        n[5] = dot_acc_sat_4x8packed_uu_uint(x, y, UINT_MAX - 9);
    })");
    std::vector<int> n{0x0102ff03, 0x05fe0406, 0, 0, 0, 0};
    EXPECT_THAT(kernel.run(line_of(1, 1), {n}), testing::IsEmpty());
    EXPECT_THAT(n, testing::ElementsAre(1551, 1039, 527, 1015, std::numeric_limits<int>::max(), -1));
}

TEST(Conversions, FromSignedIntegers) {
    expect_conversions_from<std::int8_t, std::int16_t, std::int32_t, std::int64_t>(1);
}

TEST(Conversions, FromUnsignedIntegers) {
    expect_conversions_from<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>(2);
}

TEST(Conversions, FromFloatingPoint) {
    expect_conversions_from<Half, float, double>(1);
    expect_conversions_from<float>(3);
}

} // namespace
} // namespace gridsan::builtins_test
