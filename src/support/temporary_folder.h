#pragma once

#include <filesystem>

namespace gridsan {

/// A new folder that only this user can enter. It goes with this object.
class TemporaryFolder {
public:
    /// Throws Error.
    explicit TemporaryFolder(const std::filesystem::path& parent = std::filesystem::temp_directory_path(),
                             std::string_view prefix = "gridsan-");
    TemporaryFolder(const TemporaryFolder&) = delete;
    ~TemporaryFolder();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

} // namespace gridsan
