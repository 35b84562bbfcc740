#include "opencl/sources/binary.h"

#include "abi/encoding.h"
#include "runtime/code/compiler_client.h"
#include "support/digest.h"
#include "support/error.h"

namespace gridsan::opencl {
namespace {

constexpr std::string_view binary_version = "gridsan program 1\n";

struct BinaryContents {
    Recipe recipe;
    std::string compiler;
    std::string result; ///< Encoded apart, since only the same build can decode it.
};

} // namespace

std::string write_binary(const Recipe& recipe, const abi::BuildResult& result) {
    const auto contents = abi::encode(BinaryContents{recipe, runtime::compiler_identity(), abi::encode(result)});
    return std::string(binary_version) + digest({contents}) + contents;
}

Binary read_binary(std::string_view bytes) {
    if (!bytes.starts_with(binary_version))
        throw Error("it was not made by gridsan, which can only check programs that are built from source");
    bytes.remove_prefix(binary_version.size());
    const auto checksum = bytes.substr(0, digest_length);
    bytes.remove_prefix(checksum.size());
    if (checksum != digest({bytes}))
        throw Error("it is damaged or cut short");

    auto contents = abi::decode<BinaryContents>(bytes);
    if (contents.recipe.parts.empty())
        throw Error("it holds no program");
    auto result = contents.compiler == runtime::compiler_identity() ? abi::decode<abi::BuildResult>(contents.result)
                                                                    : build_from(contents.recipe);
    if (result.status != abi::BuildStatus::Built)
        throw Error("another version of gridsan made it, and its source no longer builds:\n" + result.log);
    return {std::move(contents.recipe), std::move(result)};
}

} // namespace gridsan::opencl
