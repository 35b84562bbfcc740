gridsan_tests(replay_tests gridsan_findings gridsan_test_common)
target_compile_definitions(replay_tests PRIVATE REPLAY_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}"
  POCL_CACHE="${PROJECT_BINARY_DIR}/tests/guard/pocl-cache")
add_dependencies(replay_tests product)
