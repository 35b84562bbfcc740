// The steps that turn Metal into C++, in the order in which they run.
#pragma once

#include "compiler/metal/rewrite/tokens.h"

namespace gridsan::compiler::metal {

/// A vertex, fragment, mesh, object or intersection function.
struct GraphicsFunction {
    std::string name;
    std::string stage;
    clang::SourceLocation location;
};

struct Selection {
    Tokens tokens;
    std::vector<GraphicsFunction> graphics_functions;
    std::vector<std::string> omitted_kernels;
};

/// Runs all of the steps below.
Selection rewrite_source(const Tokens& tokens, llvm::ArrayRef<std::string> wanted, TokenWorkshop& workshop);

/// Leaves out graphics functions, and kernels that are not wanted, with the templates that they would instantiate.
/// No names want all.
Selection select_functions(const Tokens& tokens, llvm::ArrayRef<std::string> wanted, TokenWorkshop& workshop);

/// Reports the parts of C++ that Metal lacks, and the keywords of Metal that gridsan lacks.
void refuse_unsupported_words(const Tokens& tokens, TokenWorkshop& workshop);

/// Gives literals their Metal types, and drops hints for unrolling.
Tokens rewrite_literals(const Tokens& tokens, TokenWorkshop& workshop);

/// Declares in the library's vectors the swizzles that the source uses, and folds `v.zy.x` to `v.z`.
Tokens rewrite_swizzles(const Tokens& tokens, TokenWorkshop& workshop);

/// Turns `kernel` and `[[attributes]]` into the annotations of metal/annotations.h, and function constants into
/// declarations without a value.
Tokens rewrite_attributes(const Tokens& tokens, TokenWorkshop& workshop);

/// C++ cannot qualify a member function with an address space. Keeps one of the overloads that differ only in that.
Tokens merge_method_spaces(const Tokens& tokens, TokenWorkshop& workshop);

/// Turns the address spaces into SYCL's, and threadgroup variables into static ones.
Tokens rewrite_address_spaces(const Tokens& tokens, TokenWorkshop& workshop);

/// `device`, `constant`, `threadgroup` or `thread`.
bool is_address_space(llvm::StringRef word);

} // namespace gridsan::compiler::metal
