#include "compiler/opencl/front_end.h"

#include "compiler/opencl/environment.h"
#include "compiler/opencl/options.h"
#include "compiler/source/clang_run.h"

#include <clang/AST/Attr.h>
#include <clang/AST/GlobalDecl.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>

namespace gridsan::compiler {
namespace {

const clang::BlockExpr* find_block(const clang::Stmt* statement) {
    if (statement == nullptr || llvm::isa<clang::BlockExpr>(statement))
        return llvm::cast_or_null<clang::BlockExpr>(statement);
    for (const clang::Stmt* child : statement->children())
        if (const clang::BlockExpr* block = find_block(child))
            return block;
    return nullptr;
}

/// One entry of the `kernel_arg_*` lists, which Clang words as clGetKernelArgInfo does.
std::string argument_metadata(const llvm::Function& kernel, llvm::StringRef list, unsigned index) {
    return llvm::cast<llvm::MDString>(kernel.getMetadata(list)->getOperand(index))->getString().str();
}

std::optional<abi::ImageShape> image_shape(llvm::StringRef type_name) {
    using enum abi::ImageShape;
    return llvm::StringSwitch<std::optional<abi::ImageShape>>(type_name)
        .Case("image1d_t", Image1d)
        .Case("image1d_buffer_t", Image1dBuffer)
        .Case("image1d_array_t", Image1dArray)
        .Case("image2d_t", Image2d)
        .Case("image2d_array_t", Image2dArray)
        .Case("image3d_t", Image3d)
        .Default(std::nullopt);
}

abi::Space pointee_space(clang::QualType pointer) {
    switch (pointer->getPointeeType().getAddressSpace()) {
    case clang::LangAS::opencl_constant: return abi::Space::Constant;
    case clang::LangAS::opencl_local: return abi::Space::Local;
    default: return abi::Space::Global;
    }
}

std::string kernel_attributes(const clang::FunctionDecl& kernel) {
    std::vector<std::string> words;
    const auto add_size = [&](const char* name, const auto* size) {
        if (size != nullptr)
            words.push_back(fmt::format("{}({},{},{})", name, size->getXDim(), size->getYDim(), size->getZDim()));
    };
    add_size("reqd_work_group_size", kernel.getAttr<clang::ReqdWorkGroupSizeAttr>());
    add_size("work_group_size_hint", kernel.getAttr<clang::WorkGroupSizeHintAttr>());
    if (const auto* hint = kernel.getAttr<clang::VecTypeHintAttr>())
        words.push_back(fmt::format("vec_type_hint({})", hint->getTypeHint().getAsString()));
    return llvm::join(words, " ");
}

class OpenClAction final : public UnitAction {
public:
    OpenClAction(llvm::LLVMContext& context, bool needs_uniform_groups)
        : UnitAction(context), needs_uniform_groups_(needs_uniform_groups) {}

private:
    void prepare(clang::Decl& declaration) override {
        const auto* variable = llvm::dyn_cast<clang::VarDecl>(&declaration);
        if (declaration.getLangOpts().Blocks)
            if (const auto* block = find_block(variable != nullptr ? variable->getInit() : declaration.getBody()))
                report_error(block->getBeginLoc(), "gridsan does not support blocks or device-side enqueue");

        auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration);
        if (function == nullptr || !function->doesThisDeclarationHaveABody())
            return;
        function->dropAttr<clang::NoInlineAttr>();
        if (function->hasAttr<clang::OpenCLKernelAttr>()) {
            // C99 lets a compiler drop the body of an `inline` function, but no GPU driver does.
            function->setInlineSpecified(false);
            kernels_.push_back(function);
        }
    }

    abi::ProgramInfo describe(clang::CodeGenerator& generator, TableWriter& writer) override {
        llvm::Module& module = *generator.GetModule();
        for (llvm::Function& function : module)
            if (function.hasAvailableExternallyLinkage())
                function.setLinkage(llvm::GlobalValue::InternalLinkage);

        abi::ProgramInfo info{.language = abi::Language::OpenCl};
        for (const clang::FunctionDecl* kernel : kernels_)
            if (const llvm::Function* code = module.getFunction(generator.GetMangledName(kernel)))
                info.kernels.push_back(describe_kernel(*kernel, *code, writer));
        return info;
    }

    abi::Kernel describe_kernel(const clang::FunctionDecl& kernel, const llvm::Function& code, TableWriter& writer) {
        abi::Kernel result{.name = kernel.getNameAsString(),
                           .symbol = code.getName().str(),
                           .attributes = kernel_attributes(kernel),
                           .needs_uniform_groups = needs_uniform_groups_,
                           .location = writer.location(kernel)};
        if (const auto* size = kernel.getAttr<clang::ReqdWorkGroupSizeAttr>())
            result.required_group_size = {size->getXDim(), size->getYDim(), size->getZDim()};
        for (const clang::ParmVarDecl* parameter : kernel.parameters()) {
            result.parameters.push_back(describe_parameter(*parameter, code));
            result.parameters.back().location = writer.location(*parameter);
        }
        return result;
    }

    abi::Parameter describe_parameter(const clang::ParmVarDecl& parameter, const llvm::Function& code) {
        const unsigned index = parameter.getFunctionScopeIndex();
        const clang::QualType type = parameter.getType();
        abi::Parameter result{
            .name = parameter.getNameAsString(),
            .type = describe_type(parameter.getASTContext(), type->isPointerType() ? type->getPointeeType() : type),
            .type_name = argument_metadata(code, "kernel_arg_type", index),
            .type_qualifiers = argument_metadata(code, "kernel_arg_type_qual", index)};
        if (type->isPointerType()) {
            result.space = pointee_space(type);
            result.kind =
                result.space == abi::Space::Local ? abi::ParameterKind::LocalMemory : abi::ParameterKind::Buffer;
        } else if (type->isSamplerT()) {
            result.kind = abi::ParameterKind::Sampler;
        } else if (const auto shape = image_shape(argument_metadata(code, "kernel_arg_base_type", index))) {
            const std::string access = argument_metadata(code, "kernel_arg_access_qual", index);
            result.kind = abi::ParameterKind::Image;
            result.space = abi::Space::Global;
            result.shape = *shape;
            result.type.name = result.type_name;
            result.access = access == "read_only"    ? abi::Access::ReadOnly
                            : access == "write_only" ? abi::Access::WriteOnly
                                                     : abi::Access::ReadWrite;
        } else if (type->isPipeType()) {
            report_error(parameter.getLocation(), "gridsan does not support pipes");
        } else if (type->isOpenCLSpecificType()) {
            report_error(parameter.getLocation(), "gridsan does not support parameters of type " + result.type_name);
        }
        return result;
    }

    bool needs_uniform_groups_;
    std::vector<const clang::FunctionDecl*> kernels_;
};

} // namespace

Translation translate_opencl(const abi::BuildRequest& request, llvm::LLVMContext& context) {
    const OpenClOptions options = parse_compile_options(request.options);
    std::vector<std::string> arguments = opencl_environment_arguments();
    arguments.insert(arguments.end(), {"-xcl", "-ffp-contract=on", "-cl-fp32-correctly-rounded-divide-sqrt"});
    // Drivers accept these: they are built on older versions of Clang, and know more extensions.
    arguments.insert(arguments.end(),
                     {"-Wno-error=int-conversion", "-Wno-error=implicit-int", "-Wno-error=ignored-pragmas"});
    arguments.insert(arguments.end(), options.for_clang.begin(), options.for_clang.end());

    ClangRun clang(request, arguments);
    add_opencl_headers(clang.files());
    OpenClAction action(context, options.needs_uniform_groups);
    return clang.run(action);
}

} // namespace gridsan::compiler
