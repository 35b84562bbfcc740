#include "opencl/objects/program.h"

#include "findings/reporter.h"
#include "opencl/checks/misuse.h"
#include "opencl/sources/source_files.h"
#include "runtime/code/compiler_client.h"

namespace gridsan::opencl {

Program::Program(Context& owner, Binary binary) : context(owner.shared()) {
    adopt(std::move(binary.recipe), std::move(binary.result));
}

void Program::build(const std::string& given_options) {
    if (source) {
        const Recipe recipe{{{name_for_source(*source), *source, given_options}}, abi::BuildProduct::Executable};
        produce(given_options, recipe, [&] { return build_from(recipe); });
        return;
    }
    require(result(), CL_INVALID_OPERATION, "the program has neither a source nor a binary");
    const abi::BuildResult loaded = *result();
    const bool is_executable = loaded.product == abi::BuildProduct::Executable;
    produce(given_options, is_executable ? recipe_ : Recipe{recipe_.parts, abi::BuildProduct::Executable, ""},
            [&] { return is_executable ? loaded : runtime::link({.units = {loaded.unit}}); });
}

void Program::compile(const std::string& given_options, std::map<std::string, std::string> headers) {
    require(source.has_value(), CL_INVALID_OPERATION, "the program was not created from source");
    const Recipe recipe{{{name_for_source(*source), *source, given_options, std::move(headers)}},
                        abi::BuildProduct::Object};
    produce(given_options, recipe, [&] { return build_from(recipe); });
}

void Program::link(const std::string& given_options, std::span<const std::shared_ptr<Program>> inputs) {
    Recipe recipe{.link_options = given_options};
    abi::LinkRequest request{.options = given_options};
    for (const auto& input : inputs) {
        require(input->object_.has_value(), CL_INVALID_OPERATION,
                "an input program is neither compiled with clCompileProgram nor a library");
        recipe.parts.insert(recipe.parts.end(), input->recipe_.parts.begin(), input->recipe_.parts.end());
        request.units.push_back(input->object_->unit);
    }
    produce(given_options, std::move(recipe), [&] { return runtime::link(request); });
}

void Program::produce(const std::string& given_options, Recipe recipe, const std::function<abi::BuildResult()>& make) {
    require(status != CL_BUILD_IN_PROGRESS, CL_INVALID_OPERATION, "another thread is building the program");
    require(kernel_objects == 0, CL_INVALID_OPERATION, "kernels that were created from the program still exist");
    status = CL_BUILD_IN_PROGRESS;
    options = given_options;
    object_.reset();
    executable_.reset();
    binary_.clear();
    parameter_uses_.clear();

    abi::BuildResult built;
    try {
        const Unlocked unlocked;
        built = make();
    } catch (const std::exception& error) {
        findings::report_failure(error.what());
        built.log = error.what();
    }
    log = built.log;
    has_bad_options = built.status == abi::BuildStatus::BadOptions;
    status = built.status == abi::BuildStatus::Built ? CL_BUILD_SUCCESS : CL_BUILD_ERROR;
    if (status == CL_BUILD_SUCCESS)
        adopt(std::move(recipe), std::move(built));
    else // Libraries try builds to see what a device can do, so this is no finding.
        findings::remark(
            fmt::format("{} at {} failed:\n{}", Call::current().function(), place_name(Call::current().trace()), log));
}

void Program::adopt(Recipe recipe, abi::BuildResult built) {
    recipe_ = std::move(recipe);
    if (built.product == abi::BuildProduct::Executable)
        executable_ = std::make_shared<runtime::Program>(std::move(built), requests_of(recipe_),
                                                         relocator_for(recipe_, created()));
    else
        object_ = std::move(built);
}

const abi::BuildResult* Program::result() const {
    if (executable_)
        return &executable_->built();
    return object_ ? &*object_ : nullptr;
}

const std::shared_ptr<runtime::Program>& Program::executable() const {
    if (status == CL_BUILD_ERROR)
        refuse(CL_INVALID_PROGRAM_EXECUTABLE, fmt::format("the program's build has failed: {}", first_error_in(log)));
    require(status == CL_BUILD_SUCCESS, CL_INVALID_PROGRAM_EXECUTABLE, "the program has not been built");
    require(executable_ != nullptr, CL_INVALID_PROGRAM_EXECUTABLE, "the program has not been linked to an executable");
    return executable_;
}

const abi::ProgramInfo& Program::info_for_kernels() {
    if (status == CL_BUILD_NONE && executable_) {
        status = CL_BUILD_SUCCESS;
        report_misuse(
            "unbuilt-binary", Call::current().trace(),
            {.severity = findings::Severity::Warning,
             .message = "a kernel is created from a binary that has not been built, which some drivers refuse",
             .cause = {{"missing-build", "a program from a binary needs a build too", "call clBuildProgram first"}}});
    }
    return executable()->info();
}

const std::string& Program::binary() {
    if (binary_.empty() && result())
        binary_ = write_binary(recipe_, *result());
    return binary_;
}

std::vector<runtime::ParameterUse> Program::parameter_uses(std::size_t kernel) {
    if (const auto known = parameter_uses_.find(kernel); known != parameter_uses_.end())
        return known->second;
    const auto program = executable();
    auto uses = [&] {
        const Unlocked unlocked;
        return runtime::parameter_uses(*program, kernel);
    }();
    return parameter_uses_[kernel] = std::move(uses);
}

} // namespace gridsan::opencl
