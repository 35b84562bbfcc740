#include "compiler/metal/parse.h"

#include "abi/program_info.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Parse/Parser.h>
#include <clang/Sema/EnterExpressionEvaluationContext.h>
#include <llvm/ADT/StringSwitch.h>

namespace gridsan::compiler::metal {
namespace {

/// Clang offers no way to derive from its spir64 target, so this reaches the protected members of an instance.
struct TargetAccess : clang::TargetInfo {
    static void adapt(clang::TargetInfo& target) {
        target.*& TargetAccess::HasBFloat16 = true;
        target.*& TargetAccess::HasFullBFloat16 = true;
        target.BFloat16Width = target.BFloat16Align = 16;
        target.BFloat16Format = &llvm::APFloat::BFloat();

        static clang::LangASMap spaces;
        const auto map = [](clang::LangAS from, abi::Space to) {
            spaces[static_cast<unsigned>(from)] = static_cast<unsigned>(to);
        };
        map(clang::LangAS::sycl_global, abi::Space::Global);
        map(clang::LangAS::sycl_global_host, abi::Space::Constant);
        map(clang::LangAS::sycl_local, abi::Space::Local);
        target.*& TargetAccess::AddrSpaceMap = &spaces;
    }
};

/// Says which feature a missing header belongs to.
class UnsupportedHeaders final : public clang::PPCallbacks {
public:
    explicit UnsupportedHeaders(clang::DiagnosticsEngine& diagnostics) : diagnostics_(diagnostics) {}

    bool FileNotFound(llvm::StringRef name) override { return !feature_of(name).empty(); }

    void InclusionDirective(clang::SourceLocation /*hash*/, const clang::Token& /*include*/, llvm::StringRef name,
                            bool /*is_angled*/, clang::CharSourceRange name_range, clang::OptionalFileEntryRef file,
                            llvm::StringRef /*search_path*/, llvm::StringRef /*relative_path*/,
                            const clang::Module* /*module*/, bool /*is_imported*/,
                            clang::SrcMgr::CharacteristicKind /*kind*/) override {
        if (!file && !feature_of(name).empty())
            diagnostics_.Report(
                name_range.getBegin(),
                diagnostics_.getCustomDiagID(clang::DiagnosticsEngine::Error, "gridsan does not support %0 (<%1>)"))
                << feature_of(name) << name;
    }

private:
    static llvm::StringRef feature_of(llvm::StringRef header) {
        return llvm::StringSwitch<llvm::StringRef>(header)
            .Case("metal_raytracing", "ray tracing")
            .Cases("metal_interpolate", "metal_tessellation", "metal_mesh", "graphics stages")
            .Cases("metal_tensor", "metal_cooperative_tensor", "tensors")
            .StartsWith("MetalPerformancePrimitives/", "tensors")
            .Case("metal_imageblocks", "imageblocks")
            .Case("metal_command_buffer", "indirect command buffers")
            .Case("metal_visible_function_table", "function tables")
            .Default("");
    }

    clang::DiagnosticsEngine& diagnostics_;
};

Tokens preprocess(clang::Preprocessor& preprocessor) {
    std::string predefines = preprocessor.getPredefines();
    predefines.insert(predefines.find("# 1 \"<command line>\""), "#include <metal_stdlib>\n");
    preprocessor.setPredefines(std::move(predefines));
    preprocessor.addPPCallbacks(std::make_unique<UnsupportedHeaders>(preprocessor.getDiagnostics()));
    preprocessor.EnterMainSourceFile();

    Tokens tokens;
    do
        preprocessor.Lex(tokens.emplace_back());
    while (tokens.back().isNot(tok::eof));
    return tokens;
}

} // namespace

void adapt_target(clang::TargetInfo& target) {
    TargetAccess::adapt(target);
}

void parse_rewritten(clang::CompilerInstance& clang, const Rewriting& rewrite) {
    // Only for the library's explicit object parameters. The keywords and the rules of C++20 stay off.
    clang.getLangOpts().CPlusPlus23 = true;
    clang.createSema(clang::TU_Complete, nullptr);
    clang::Preprocessor& preprocessor = clang.getPreprocessor();
    TokenWorkshop workshop(preprocessor);
    Tokens tokens;
    // The parser has the handlers of pragmas, so it must exist first.
    clang::Parser parser(preprocessor, clang.getSema(), false);

    tokens = preprocess(preprocessor);
    const clang::Token end = tokens.back();
    tokens.pop_back();
    tokens = rewrite(std::move(tokens), workshop);
    if (clang.getDiagnostics().hasErrorOccurred())
        return;
    // While it recovers from an error, the parser may look past the end.
    constexpr std::size_t ends = 8;
    tokens.insert(tokens.end(), ends, end);
    preprocessor.EnterTokenStream(tokens, /*DisableMacroExpansion=*/true, /*IsReinject=*/false);

    parser.Initialize();
    const clang::EnterExpressionEvaluationContext context(
        clang.getSema(), clang::Sema::ExpressionEvaluationContext::PotentiallyEvaluated);
    clang::Parser::DeclGroupPtrTy group;
    clang::Sema::ModuleImportState state{};
    for (bool is_over = parser.ParseFirstTopLevelDecl(group, state); !is_over;
         is_over = parser.ParseTopLevelDecl(group, state))
        if (group)
            clang.getASTConsumer().HandleTopLevelDecl(group.get());
    clang.getASTConsumer().HandleTranslationUnit(clang.getASTContext());
}

} // namespace gridsan::compiler::metal
