#include "compiler/metal/front_end.h"

#include "compiler/metal/annotations.h"
#include "compiler/metal/function_constants.h"
#include "compiler/metal/library_types.h"
#include "compiler/metal/lower/lower.h"
#include "compiler/metal/options.h"
#include "compiler/metal/parse.h"
#include "compiler/metal/restrictions.h"
#include "compiler/metal/rewrite/operand_repairs.h"
#include "compiler/source/clang_run.h"

#include <clang/AST/Attr.h>
#include <clang/AST/GlobalDecl.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <fmt/core.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Instruction.h>

namespace gridsan::compiler {
namespace metal {
namespace {

constexpr std::size_t max_suggested_kernels = 5;

/// The functions that use a variable, themselves or through others.
llvm::SmallPtrSet<const llvm::Value*, 16> users_of(const llvm::GlobalVariable& variable) {
    llvm::SmallSetVector<const llvm::Value*, 16> reached;
    reached.insert(&variable);
    for (std::size_t i = 0; i < reached.size(); ++i)
        for (const llvm::User* user : reached[i]->users()) {
            const auto* instruction = llvm::dyn_cast<llvm::Instruction>(user);
            reached.insert(instruction != nullptr ? instruction->getFunction() : user);
        }
    return {reached.begin(), reached.end()};
}

/// The first few names, those most like `wanted` first.
std::string nearest_names(std::vector<std::string> names, llvm::StringRef wanted) {
    std::ranges::sort(names, {}, [&](llvm::StringRef name) { return std::pair(wanted.edit_distance(name), name); });
    const bool has_more = names.size() > max_suggested_kernels;
    names.resize(std::min(names.size(), max_suggested_kernels));
    return names.empty() ? "none" : llvm::join(names, ", ") + (has_more ? ", ..." : "");
}

class MetalAction final : public UnitAction {
public:
    MetalAction(llvm::LLVMContext& context, const abi::BuildRequest& request, const OperandRepairs& repairs)
        : UnitAction(context, describe_library_class), wanted_(request.kernels), repairs_(repairs),
          constants_(request.function_constants) {}

private:
    bool BeginSourceFileAction(clang::CompilerInstance& clang) override {
        adapt_target(clang.getTarget());
        return true;
    }

    void ExecuteAction() override {
        parse_rewritten(getCompilerInstance(), [this](const Tokens& source, TokenWorkshop& workshop) {
            Selection selection = rewrite_source(repairs_.apply(source, workshop), wanted_, workshop);
            graphics_functions_ = std::move(selection.graphics_functions);
            kernel_names_ = std::move(selection.omitted_kernels);
            return std::move(selection.tokens);
        });
    }

    void prepare(clang::Decl& declaration) override {
        if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(declaration)) {
            for (clang::Decl* member : llvm::cast<clang::DeclContext>(declaration).decls())
                prepare(*member);
        } else if (auto* variable = llvm::dyn_cast<clang::VarDecl>(&declaration)) {
            constants_.prepare(*variable, getCompilerInstance().getSema());
            for (const Annotation& annotation : annotations_of(*variable))
                if (annotation.name != "function_constant")
                    refuse(*variable, "gridsan does not support [[" + annotation.name + "]] at program scope");
        } else if (auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration)) {
            if (function->doesThisDeclarationHaveABody() && !function->isDependentContext())
                prepare_function(*function);
        }
    }

    /// Code is generated for the wanted kernels, and for other functions only as far as those call them.
    void prepare_function(clang::FunctionDecl& function) {
        function.dropAttr<clang::NoInlineAttr>();
        if (kernels_.contains(&function))
            return;
        if (function.getTemplateSpecializationKind() != clang::TSK_ImplicitInstantiation &&
            find_annotation(function, "kernel")) {
            const std::string& name = kernel_names_.emplace_back(host_name(function));
            if (wanted_.empty() || llvm::is_contained(wanted_, name)) {
                function.addAttr(clang::UsedAttr::CreateImplicit(function.getASTContext()));
                kernels_.insert(&function);
                return;
            }
        }
        function.setImplicitlyInline(true);
    }

    abi::ProgramInfo describe(clang::CodeGenerator& generator, TableWriter& writer) override {
        report_what_is_missing();
        refuse_mutable_statics(generator);
        std::vector<Signature> signatures;
        llvm::StringSet<> names;
        for (const clang::FunctionDecl* kernel : kernels_) {
            signatures.push_back(read_signature(*kernel, getCompilerInstance().getSema(), writer));
            if (const std::string& name = signatures.back().kernel.name; !names.insert(name).second)
                refuse(*kernel, "there is another kernel named '" + name + "'");
        }
        if (getCompilerInstance().getDiagnostics().hasErrorOccurred())
            return {};

        const std::vector<llvm::Function*> entry_points = lower(generator, signatures);
        abi::ProgramInfo info{.language = abi::Language::Metal};
        for (const auto& [variable, description] : constants_.declared()) {
            abi::FunctionConstant& constant = info.function_constants.emplace_back(description);
            constant.location = writer.location(*variable);
            if (variable->hasInit())
                continue;
            llvm::SmallPtrSet<const llvm::Value*, 16> users;
            if (auto* global = generator.GetModule()->getNamedGlobal(generator.GetMangledName(variable))) {
                global->setInitializer(llvm::Constant::getNullValue(global->getValueType()));
                global->setConstant(true);
                users = users_of(*global);
            }
            const auto needs_it = [source = variable](const auto* condition) {
                return depends_on(*condition, *source);
            };
            for (auto [signature, entry_point] : llvm::zip(signatures, entry_points))
                if (users.contains(entry_point) || llvm::any_of(signature.open_conditions, needs_it))
                    signature.kernel.unset_constants.push_back(constant);
        }
        for (Signature& signature : signatures)
            info.kernels.push_back(std::move(signature.kernel));
        return info;
    }

    /// Returns the entry point of each signature.
    std::vector<llvm::Function*> lower(clang::CodeGenerator& generator, std::vector<Signature>& signatures) {
        llvm::Module& module = *generator.GetModule();
        remove_annotations(module);
        std::vector<llvm::Function*> entry_points;
        for (auto [kernel, signature] : llvm::zip(kernels_, signatures)) {
            entry_points.push_back(&make_entry_point(*module.getFunction(generator.GetMangledName(kernel)), signature));
            signature.kernel.symbol = entry_points.back()->getName();
        }
        compute_constants_in_place(module);
        keep_only(module, entry_points);
        refuse_function_pointers(generator);
        resolve_library_calls(module);
        remove_tail_recursion(module);
        expand_bfloat(module);
        return entry_points;
    }

    void report_what_is_missing() {
        // A file often holds graphics functions beside its kernels, which are worth checking all the same.
        clang::DiagnosticsEngine& diagnostics = getCompilerInstance().getDiagnostics();
        for (const GraphicsFunction& function : graphics_functions_) {
            const bool is_needed = kernel_names_.empty() || llvm::is_contained(wanted_, function.name);
            const auto level = is_needed ? clang::DiagnosticsEngine::Error : clang::DiagnosticsEngine::Warning;
            diagnostics.Report(function.location,
                               diagnostics.getCustomDiagID(level, "gridsan does not support %0 functions, and leaves "
                                                                  "out '%1'"))
                << function.stage << function.name;
        }
        if (diagnostics.hasErrorOccurred())
            return;
        for (const std::string& name : wanted_)
            if (!llvm::is_contained(kernel_names_, name))
                report_error({}, fmt::format("there is no kernel named '{}'; the source has {}", name,
                                             nearest_names(kernel_names_, name)));
        for (const auto& [key, value] : constants_.unused_values())
            report_error({}, fmt::format("the source has no function constant with the name or index '{}'", key));
    }

    const std::vector<std::string>& wanted_;
    const OperandRepairs& repairs_;
    FunctionConstants constants_;
    std::vector<GraphicsFunction> graphics_functions_;
    std::vector<std::string> kernel_names_;               ///< Of all in the source.
    llvm::SetVector<const clang::FunctionDecl*> kernels_; ///< Those that are wanted.
};

/// Puts Metal's words for those of the C++ that it was rewritten to.
std::string in_metal_words(std::string log) {
    constexpr auto translations = std::to_array<std::pair<std::string_view, std::string_view>>({
        {"const __global_host", "constant"},
        {"__global_host", "constant"},
        {"__global ", "device "},
        {"__local ", "threadgroup "},
        {"__gridsan::", ""},
        {"_Float16", "half"},
        {"__bf16", "bfloat"},
    });
    for (const auto& [cpp, metal] : translations) {
        llvm::SmallVector<llvm::StringRef> parts;
        llvm::StringRef(log).split(parts, cpp);
        log = llvm::join(parts, metal);
    }
    return log;
}

} // namespace
} // namespace metal

Translation translate_metal(const abi::BuildRequest& request, llvm::LLVMContext& context) {
    const std::vector<std::string> arguments = metal::clang_arguments(request.options);
    metal::OperandRepairs repairs;
    while (true) {
        const std::size_t known_repairs = repairs.count();
        ClangRun clang(request, arguments);
        repairs.listen_to(clang.clang().getDiagnostics());
        metal::MetalAction action(context, request, repairs);
        Translation translation = clang.run(action);
        if (repairs.count() == known_repairs) {
            translation.log = metal::in_metal_words(std::move(translation.log));
            return translation;
        }
    }
}

} // namespace gridsan::compiler
