#include "launch/source.h"

#include "abi/dependency.h"
#include "findings/reporter.h"
#include "runtime/code/compiler_client.h"
#include "support/error.h"
#include "support/user_files.h"

#include <fmt/core.h>

namespace gridsan::launch {

abi::BuildRequest source_request(const std::filesystem::path& folder, const std::string& name, std::string options) {
    const auto language = language_of(name);
    if (!language)
        throw Error(fmt::format("{} is neither a .cl nor a .metal file", name));
    return {.language = *language,
            .name = name,
            .source = read_user_file(folder / name, abi::max_source_bytes),
            .options = std::move(options),
            .directory = std::filesystem::canonical(folder / ".")};
}

abi::BuildRequest source_request(const std::filesystem::path& folder, const SourceSpec& source) {
    abi::BuildRequest request = source_request(folder, source.file, source.options);
    for (const auto& [path, file] : source.headers)
        request.headers[path] = read_user_file(folder / file, abi::max_source_bytes);
    return request;
}

abi::BuildResult build_source(const abi::BuildRequest& request) {
    return build_sources({&request, 1});
}

abi::BuildResult build_sources(std::span<const abi::BuildRequest> requests) {
    const abi::BuildRequest& request = requests.front();
    abi::BuildResult built = requests.size() == 1 ? runtime::build(request) : runtime::build_and_link(requests);
    if (built.status == abi::BuildStatus::BadOptions)
        throw Error(fmt::format("bad build options: {}", built.log));
    if (built.status == abi::BuildStatus::Failed)
        throw Error(fmt::format("{} does not compile:\n{}", request.name, built.log));
    if (!built.log.empty())
        findings::remark(fmt::format("the compiler says of {}:\n{}", request.name, built.log));
    return built;
}

} // namespace gridsan::launch
