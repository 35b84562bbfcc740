#include "common/scratch_folder.h"

#include "support/user_files.h"

namespace gridsan::test {

std::filesystem::path ScratchFolder::write(const std::filesystem::path& name, std::string_view text) const {
    std::filesystem::create_directories((path() / name).parent_path());
    write_user_file(path() / name, {text});
    return path() / name;
}

std::string ScratchFolder::read(const std::filesystem::path& name) const {
    return read_user_file(path() / name, 1ULL << 30);
}

} // namespace gridsan::test
