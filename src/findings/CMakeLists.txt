gridsan_library(gridsan_findings gridsan_abi nlohmann_json::nlohmann_json)
target_compile_definitions(gridsan_findings PRIVATE GRIDSAN_VERSION="${PROJECT_VERSION}")
