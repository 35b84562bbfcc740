#include "compiler/source/clang_run.h"

#include "compiler/source/build_options.h"
#include "compiler/source/indexer.h"
#include "support/digest.h"

#include <clang/AST/Decl.h>
#include <clang/AST/DeclGroup.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Frontend/TextDiagnosticBuffer.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/TemplateInstCallback.h>

namespace gridsan::compiler {
namespace {

/// Ends the process when a source runs away: nothing else stops Clang in the middle of a macro or a template.
[[noreturn]] void give_up(const llvm::Twine& before, unsigned limit, const llvm::Twine& after) {
    llvm::report_fatal_error(before + " more than " + llvm::Twine(limit) + " " + after, false);
}

class TokenLimits final : public clang::PPCallbacks {
public:
    explicit TokenLimits(clang::CompilerInstance& clang) : clang_(clang) {
        clang.getPreprocessor().setPreprocessToken(true);
        clang.getPreprocessor().setTokenWatcher([this](const clang::Token&) { count_token(); });
    }

private:
    static constexpr unsigned max_tokens = 20'000'000;
    /// Clang's time grows with the square of this. An `if` opens two scopes.
    static constexpr unsigned max_nested_statements = 10'000;

    void MacroExpands(const clang::Token&, const clang::MacroDefinition&, clang::SourceRange,
                      const clang::MacroArgs*) override {
        count_token();
    }

    void count_token() {
        if (++tokens_ > max_tokens)
            give_up("the source and its macros expand to", max_tokens, "tokens");
        const clang::Scope* scope = clang_.hasSema() ? clang_.getSema().getCurScope() : nullptr;
        if (scope != nullptr && scope->getDepth() / 2 > max_nested_statements)
            give_up("statements are nested", max_nested_statements, "deep");
    }

    clang::CompilerInstance& clang_;
    unsigned tokens_ = 0;
};

class InstantiationLimit final : public clang::TemplateInstantiationCallback {
    using Step = clang::Sema::CodeSynthesisContext;
    static constexpr unsigned max_instantiations = 500'000;

    void initialize(const clang::Sema&) override {}
    void finalize(const clang::Sema&) override {}
    void atTemplateEnd(const clang::Sema&, const Step&) override {}
    void atTemplateBegin(const clang::Sema&, const Step& step) override {
        if (step.Kind == Step::TemplateInstantiation && ++instantiations_ > max_instantiations)
            give_up("the source's templates have", max_instantiations, "instances");
    }

    unsigned instantiations_ = 0;
};

constexpr auto dialect_arguments = std::to_array<const char*>({
    "-triple=spir64",
    "-O1", // keeps the bodies of inline functions; no pass runs
    "-disable-lifetime-markers",
    "-fno-strict-return",
    "-fno-finite-loops",
    "-fpreserve-vec3-type",
    "-relaxed-aliasing",
    "-no-enable-noundef-analysis", // passing on an uninitialised value is for the checks to judge
    "-debug-info-kind=limited",
    "-dwarf-version=4",
    "-fdebug-compilation-dir=.",
    "-fdebug-prefix-map=./=",
    "-nostdsysteminc",
    "-nobuiltininc",
    "-ferror-limit",
    "20",
});

} // namespace

class UnitAction::Consumer final : public clang::MultiplexConsumer {
public:
    Consumer(UnitAction& action, clang::CodeGenerator* generator)
        : MultiplexConsumer(only(generator)), action_(action), generator_(*generator) {}

    void InitializeSema(clang::Sema& sema) override {
        sema.TemplateInstCallbacks.push_back(std::make_unique<InstantiationLimit>());
        MultiplexConsumer::InitializeSema(sema);
    }

    bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
        for (clang::Decl* declaration : group)
            action_.prepare(*declaration);
        return MultiplexConsumer::HandleTopLevelDecl(group);
    }

    void HandleTranslationUnit(clang::ASTContext& ast) override {
        MultiplexConsumer::HandleTranslationUnit(ast);
        // Clang's frames are not ready for an exception.
        try {
            if (!ast.getDiagnostics().hasErrorOccurred())
                action_.finish(generator_);
        } catch (const Error& error) {
            action_.report_error({}, error.what());
        }
    }

private:
    static std::vector<std::unique_ptr<clang::ASTConsumer>> only(clang::ASTConsumer* consumer) {
        std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
        consumers.emplace_back(consumer);
        return consumers;
    }

    UnitAction& action_;
    clang::CodeGenerator& generator_;
};

UnitAction::UnitAction(llvm::LLVMContext& context, ClassDescriber describe_class)
    : context_(context), describe_class_(std::move(describe_class)) {}

std::unique_ptr<clang::ASTConsumer> UnitAction::CreateASTConsumer(clang::CompilerInstance& clang,
                                                                  llvm::StringRef file) {
    clang.getPreprocessor().addPPCallbacks(std::make_unique<TokenLimits>(clang));
    return std::make_unique<Consumer>(
        *this, clang::CreateLLVMCodeGen(clang.getDiagnostics(), file, &clang.getVirtualFileSystem(),
                                        clang.getHeaderSearchOpts(), clang.getPreprocessorOpts(),
                                        clang.getCodeGenOpts(), context_));
}

void UnitAction::report_error(clang::SourceLocation at, llvm::StringRef message) {
    clang::DiagnosticsEngine& diagnostics = getCompilerInstance().getDiagnostics();
    diagnostics.Report(at, diagnostics.getCustomDiagID(clang::DiagnosticsEngine::Error, "%0")) << message;
}

void UnitAction::finish(clang::CodeGenerator& generator) {
    clang::CompilerInstance& clang = getCompilerInstance();
    TableWriter writer(clang.getASTContext(), describe_class_);
    // Going by the module covers exactly the functions and template instances that have code.
    for (const llvm::GlobalObject& object : generator.GetModule()->global_objects()) {
        const clang::Decl* declaration = generator.GetDeclForMangledName(object.getName());
        if (declaration != nullptr && !clang.getSourceManager().isInSystemHeader(declaration->getLocation()))
            index_declaration(*declaration, writer);
    }
    abi::ProgramInfo info = describe(generator, writer);
    if (clang.getDiagnostics().hasErrorOccurred())
        return;
    std::vector<SourceTables> parts;
    parts.push_back(writer.finish());
    parts.back().unit_id = clang.getCodeGenOpts().DwarfDebugFlags;
    unit_ = {std::unique_ptr<llvm::Module>(generator.ReleaseModule()), std::move(info), SourceIndex(std::move(parts))};
}

ClangRun::ClangRun(const abi::BuildRequest& request, const std::vector<std::string>& arguments)
    : files_(new SourceFiles(request)) {
    std::vector<const char*> all(dialect_arguments.begin(), dialect_arguments.end());
    // Headers in memory stand in the working directory, and come before any on the disk.
    if (!request.headers.empty())
        all.push_back("-I.");
    for (const std::string& argument : arguments)
        all.push_back(argument.c_str());

    clang::TextDiagnosticBuffer complaints;
    clang::DiagnosticsEngine diagnostics(new clang::DiagnosticIDs, new clang::DiagnosticOptions, &complaints, false);
    clang::CompilerInvocation::CreateFromArgs(clang_.getInvocation(), all, diagnostics);
    if (complaints.err_begin() != complaints.err_end())
        throw BadOptions(complaints.err_begin()->second);

    auto& inputs = clang_.getFrontendOpts().Inputs;
    inputs = {clang::FrontendInputFile(request.name, inputs.front().getKind())};
    clang_.getCodeGenOpts().MainFileName = llvm::sys::path::filename(request.name);
    clang_.getCodeGenOpts().DwarfDebugFlags = digest({request.name, request.source, request.options});
    clang_.createDiagnostics(new clang::TextDiagnosticPrinter(log_stream_, &clang_.getDiagnosticOpts()));
    clang_.setVerboseOutputStream(log_stream_);
    clang_.createFileManager(files_);
}

Translation ClangRun::run(UnitAction& action) {
    const bool has_succeeded = clang_.ExecuteAction(action);
    return {has_succeeded ? action.take_unit() : std::nullopt, log_, files_->dependencies()};
}

} // namespace gridsan::compiler
