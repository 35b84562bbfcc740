gridsan_library(gridsan_opencl gridsan_launch gridsan_runtime xxhash)
target_compile_definitions(gridsan_opencl PRIVATE GRIDSAN_VERSION="${PROJECT_VERSION}")
# The guard links these, and must not get the entry points with them.
set_source_files_properties(refusal.cpp sources/recipe.cpp sources/source_files.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# The driver that an OpenCL loader opens. It binds its own cl* functions, never the loader's, and stays loaded
# because it has threads of its own.
add_library(gridsan_opencl_icd MODULE)
set_target_properties(gridsan_opencl_icd PROPERTIES
  OUTPUT_NAME gridsan-opencl LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_sources(gridsan_opencl_icd PRIVATE $<TARGET_OBJECTS:gridsan_opencl>)
target_link_libraries(gridsan_opencl_icd PRIVATE gridsan_opencl)
target_link_options(gridsan_opencl_icd PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:-Bsymbolic LINKER:-z,nodelete)
