#include "compiler/metal/options.h"
#include "compiler/metal/parse.h"
#include "compiler/source/clang_run.h"
#include "fuzzer.h"

#include <clang/Lex/PreprocessorOptions.h>

namespace gridsan::test {
namespace {

using namespace compiler;

/// Stops before Clang's parser, whose crashes the compiler process turns into failed builds.
class RewritingAction final : public UnitAction {
public:
    RewritingAction(llvm::LLVMContext& context, std::vector<std::string> wanted)
        : UnitAction(context), wanted_(std::move(wanted)) {}

private:
    void ExecuteAction() override {
        metal::parse_rewritten(getCompilerInstance(), [&](const metal::Tokens& source, metal::TokenWorkshop& workshop) {
            report_error({}, "no parsing");
            return metal::rewrite_source(source, wanted_, workshop).tokens;
        });
    }

    abi::ProgramInfo describe(clang::CodeGenerator& /*generator*/, TableWriter& /*writer*/) override { return {}; }

    std::vector<std::string> wanted_;
};

} // namespace

void fuzz(std::string_view input) {
    std::vector<std::string> arguments{"-isystem", "/library"};
    llvm::append_range(arguments, metal::clang_arguments(""));
    ClangRun clang({.language = abi::Language::Metal, .name = "k.metal", .source = std::string(input)}, arguments);
    clang.files().add("/library/metal_stdlib", "struct lanes { __gridsan_swizzles(2) __gridsan_swizzles(4) };\n");
    clang.clang().getPreprocessorOpts().DisablePragmaDebugCrash = true;
    llvm::LLVMContext context;
    RewritingAction action(context, std::vector<std::string>(input.size() % 2, "k"));
    clang.run(action);
}

} // namespace gridsan::test
