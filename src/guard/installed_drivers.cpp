#include "guard/installed_drivers.h"

#include "support/plain_text.h"

#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace gridsan::guard {
namespace {

std::string variable_or(const char* name, const char* otherwise) {
    const char* value = std::getenv(name);
    return value && *value ? value : otherwise;
}

std::string library_named_in(const std::filesystem::path& icd_file) {
    std::string line;
    std::getline(std::ifstream(icd_file), line);
    return line.erase(line.find_last_not_of(" \t\r") + 1);
}

} // namespace

std::vector<std::string> libraries_in_variable(const char* name) {
    std::vector<std::string> libraries;
    const std::string list = variable_or(name, "");
    for (const std::string_view library : split(list, ':'))
        if (!library.empty() && !library.ends_with(guard_library))
            libraries.emplace_back(library);
    return libraries;
}

std::vector<std::string> vendors_drivers() {
    // ocl-icd takes a folder, an .icd file or a library.
    const std::filesystem::path folder = variable_or("OPENCL_VENDOR_PATH", "/etc/OpenCL/vendors");
    const std::filesystem::path vendors = variable_or("OCL_ICD_VENDORS", folder.c_str());
    if (vendors.filename() == guard_library)
        return libraries_in_variable(drivers_variable);
    std::vector<std::string> libraries;
    const auto add = [&](const std::string& library) {
        if (!library.empty())
            libraries.push_back(library);
    };
    std::error_code missing;
    if (vendors.extension() == ".icd")
        add(library_named_in(std::filesystem::exists(vendors, missing) ? vendors : folder / vendors));
    else if (vendors != folder && !std::filesystem::is_directory(vendors, missing))
        add(vendors);
    for (const auto& file : std::filesystem::directory_iterator(vendors, missing))
        if (file.path().extension() == ".icd")
            add(library_named_in(file.path()));
    return libraries;
}

} // namespace gridsan::guard
