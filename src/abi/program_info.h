#pragma once

#include "support/source_location.h"

#include <array>
#include <cstdint>
#include <functional>
#include <numeric>
#include <optional>
#include <string>
#include <vector>

/// What a front end learns about a program.
namespace gridsan::abi {

enum class Language { OpenCl, Metal };

enum class Scalar { None, Bool, Char, UChar, Short, UShort, Int, UInt, Long, ULong, Half, BFloat, Float, Double };

/// The memory layout of a source type.
struct Type {
    struct Member;

    std::string name; ///< As the user wrote it, without qualifiers: "float3", "Lamp".
    std::uint64_t size = 0;
    std::uint32_t alignment = 1;
    Scalar scalar = Scalar::None; ///< Of a scalar or vector; None for a struct, union, pointer or void.
    std::uint32_t lanes = 1;
    bool is_union = false;
    std::vector<Member> members;
};

struct Type::Member {
    std::string name;
    std::uint64_t offset = 0;
    std::vector<std::uint64_t> extents; ///< Of an array member, outermost first; `type` is then the element's.
    Type type;

    [[nodiscard]] std::uint64_t size() const {
        return std::accumulate(extents.begin(), extents.end(), type.size, std::multiplies());
    }
};

/// The values are the IR's address spaces.
enum class Space : std::uint8_t { Private, Global, Constant, Local, Generic };

enum class Access : std::uint8_t { ReadWrite, ReadOnly, WriteOnly };

enum class ImageShape : std::uint8_t { Image1d, Image1dBuffer, Image1dArray, Image2d, Image2dArray, Image3d };

constexpr bool has_layers(ImageShape shape) {
    return shape == ImageShape::Image1dArray || shape == ImageShape::Image2dArray;
}

/// Not counting layers.
constexpr std::size_t dimensions_of(ImageShape shape) {
    return shape < ImageShape::Image2d ? 1 : shape < ImageShape::Image3d ? 2 : 3;
}

enum class ParameterKind { Value, Buffer, LocalMemory, Image, Sampler };

struct Parameter {
    std::string name;
    ParameterKind kind{};
    Space space = Space::Private;
    Type type;                   ///< Of the value, or of what a pointer points to.
    std::string type_name;       ///< As CL_KERNEL_ARG_TYPE_NAME gives it: "float4*", "image2d_t".
    std::string type_qualifiers; ///< Any of "const", "restrict" and "volatile", separated by spaces.
    Access access{};             ///< Of an image.
    ImageShape shape{};
    std::optional<std::uint32_t> binding; ///< Metal's buffer, threadgroup, texture or sampler index.
    bool is_reference = false;            ///< Metal's `constant T &`.
    SourceLocation location;
};

/// A Metal parameter that receives a position or size in up to three dimensions.
struct PositionParameter {
    std::string name;
    std::string attribute; ///< Such as "thread_position_in_grid".
    std::uint32_t dimensions = 1;
    std::uint32_t bits = 32; ///< Of each component: 16 or 32.
    SourceLocation location;
};

/// A Metal `[[function_constant(index)]]`.
struct FunctionConstant {
    std::string name;
    std::uint32_t index = 0;
    Type type;
    SourceLocation location;
};

struct Kernel {
    std::string name;
    std::string symbol; ///< The IR function. It has one argument for each parameter.
    std::vector<Parameter> parameters;
    std::array<std::uint32_t, 3> required_group_size{}; ///< Zeros if the source requires none.
    std::string attributes;                             ///< As CL_KERNEL_ATTRIBUTES gives them.
    std::uint64_t local_bytes = 0;                      ///< Of the local variables that it declares or reaches.
    bool needs_uniform_groups = true;
    SourceLocation location;
    std::uint32_t max_group_size = 0; ///< Metal's `[[max_total_threads_per_threadgroup]]`; 0 if there is none.
    std::vector<PositionParameter> positions;
    /// Function constants that it reads and the build gave no value. It must not be launched unless this is empty.
    std::vector<FunctionConstant> unset_constants;
};

struct ProgramInfo {
    Language language{};
    std::vector<Kernel> kernels;
    std::uint64_t variable_bytes = 0; ///< Of writable program-scope variables.
    std::vector<FunctionConstant> function_constants;
};

} // namespace gridsan::abi
