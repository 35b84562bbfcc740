gridsan_library(gridsan_test_common gridsan_findings)
target_compile_options(gridsan_test_common PRIVATE -O0)
target_include_directories(gridsan_test_common PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(gridsan_test_common PUBLIC GRIDSAN_COMMAND="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/gridsan")

# Debian's Python has PyOpenCL. It can load a sanitized driver only with the sanitizer's runtime in front.
set(python /usr/bin/python3)
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=(.)")
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libclang_rt.${CMAKE_MATCH_1}san-${CMAKE_SYSTEM_PROCESSOR}.so
    OUTPUT_VARIABLE sanitizer_runtime OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  configure_file(sanitized_python.in python3 @ONLY)
  set(python ${CMAKE_CURRENT_BINARY_DIR}/python3)
endif()
target_compile_definitions(gridsan_test_common PUBLIC GRIDSAN_PYTHON="${python}")
