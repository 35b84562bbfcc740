#include "runtime/code/compiler_client.h"

#include "abi/encoding.h"
#include "findings/reporter.h"
#include "runtime/code/cache.h"
#include "runtime/code/compiler_process.h"
#include "support/digest.h"
#include "support/error.h"
#include "support/installation.h"
#include "support/processor.h"
#include "support/settings.h"

#include <algorithm>

namespace gridsan::runtime {
namespace {

/// From the cache or the compiler. Throws Error if there is no output.
abi::CompilerReply run_compiler_job(abi::Job job, std::string_view input, const std::string& directory = {}) {
    const Cache cache = Cache::of_user();
    // The directory is no part of the key: it matters only through the files that the build found there.
    const std::string key = digest({compiler_identity(), abi::encode(job), input});
    if (const std::optional<std::string> entry = cache.load(key)) {
        auto reply = abi::decode<abi::CompilerReply>(*entry);
        const auto is_unchanged = [&](const abi::Dependency& dependency) {
            return abi::read_dependency(directory, dependency.path).fingerprint() == dependency.fingerprint;
        };
        if (std::ranges::all_of(reply.dependencies, is_unchanged))
            return reply;
    }
    const std::string entry =
        ask_compiler({job, input, directory, {settings().compile_seconds, settings().compile_memory}});
    auto reply = abi::decode<abi::CompilerReply>(entry);
    if (reply.failure)
        throw Error(*reply.failure);
    cache.store(key, entry);
    return reply;
}

abi::BuildResult run_build_job(abi::Job job, std::string_view input, const std::string& directory = {}) {
    try {
        return abi::decode<abi::BuildResult>(run_compiler_job(job, input, directory).output);
    } catch (const Error& error) {
        return {.status = abi::BuildStatus::Failed, .log = std::string("error: ") + error.what() + "\n"};
    }
}

std::string encode_without_directory(abi::BuildRequest request) {
    request.directory.clear();
    return abi::encode(request);
}

std::string directory_of(const abi::BuildRequest& request) {
    std::error_code error;
    return std::filesystem::current_path(error) / request.directory;
}

/// An encoded abi::KernelProduct.
std::string run_kernel_job(std::string_view unit, std::string_view request) {
    return run_compiler_job(abi::Job::CompileKernel, abi::encode(abi::KernelJob{unit, request})).output;
}

} // namespace

const std::string& compiler_identity() {
    static const auto* identity = [] {
        std::map<std::string, std::pair<std::uint64_t, std::int64_t>> files;
        std::error_code error;
        for (const auto& file : std::filesystem::recursive_directory_iterator(private_directory(), error))
            if (file.is_regular_file(error))
                files[file.path()] = {file.file_size(error), file.last_write_time(error).time_since_epoch().count()};
        return new std::string(digest({abi::encode(files), processor_identity()}));
    }();
    return *identity;
}

abi::BuildResult build(const abi::BuildRequest& request) {
    findings::note_suppressing_comments(request.name, request.source);
    return run_build_job(abi::Job::Build, encode_without_directory(request), directory_of(request));
}

std::map<std::string, std::string> included_files(const abi::BuildRequest& request) try {
    const std::string directory = directory_of(request);
    std::map<std::string, std::string> files;
    for (const abi::Dependency& dependency :
         run_compiler_job(abi::Job::Build, encode_without_directory(request), directory).dependencies)
        if (auto text = abi::read_dependency(directory, dependency.path).text)
            files.try_emplace(std::filesystem::path(dependency.path).lexically_normal(), std::move(*text));
    return files;
} catch (const Error& error) {
    findings::report_failure("captures will lack the headers of " + request.name + ": " + error.what());
    return {};
}

abi::BuildResult link(const abi::LinkRequest& request) {
    return run_build_job(abi::Job::Link, abi::encode(request));
}

abi::BuildResult build_and_link(std::span<const abi::BuildRequest> objects, std::string link_options) {
    abi::LinkRequest request{.options = std::move(link_options)};
    for (const abi::BuildRequest& source : objects) {
        abi::BuildResult object = build(source);
        if (object.status != abi::BuildStatus::Built)
            return object;
        request.units.push_back(std::move(object.unit));
    }
    return link(request);
}

std::unique_ptr<LoadedCode> load_kernel(std::string_view unit, std::string_view request) {
    const std::string output = run_kernel_job(unit, request);
    const auto product = abi::decode<abi::KernelProduct>(output);
    auto loaded = std::make_unique<LoadedCode>();
    loaded->tables = product.tables;
    if (!product.code.empty())
        loaded->object.emplace(product.code);
    return loaded;
}

std::string kernel_image(std::string_view unit, std::string_view request) {
    return std::string(abi::decode<abi::KernelProduct>(run_kernel_job(unit, request)).code);
}

} // namespace gridsan::runtime
