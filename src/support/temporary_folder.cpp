#include "support/temporary_folder.h"

#include "support/error.h"

#include <cstdlib>

namespace gridsan {

TemporaryFolder::TemporaryFolder(const std::filesystem::path& parent, std::string_view prefix) {
    std::string name = std::filesystem::absolute(parent) / (std::string(prefix) + "XXXXXX");
    if (mkdtemp(name.data()) == nullptr)
        throw_system_error("cannot create a folder in " + parent.string());
    path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

} // namespace gridsan
