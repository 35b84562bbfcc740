#pragma once

#include "support/temporary_folder.h"

#include <string>
#include <string_view>

namespace gridsan::test {

/// A temporary folder that goes with this object. Its name has a space and an accent, as users' folders do.
class ScratchFolder : public TemporaryFolder {
public:
    ScratchFolder() : TemporaryFolder(std::filesystem::temp_directory_path(), "gridsan tést ") {}

    /// Creates the folders on the way, and returns the whole path.
    std::filesystem::path write(const std::filesystem::path& name, std::string_view text) const;
    [[nodiscard]] std::string read(const std::filesystem::path& name) const;
};

} // namespace gridsan::test
