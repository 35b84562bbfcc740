# Installation, and the Debian package. The layout is fixed, since the command finds lib/gridsan from its own place.
include(CMakePackageConfigHelpers)

set(generated ${PROJECT_BINARY_DIR}/share)
file(MAKE_DIRECTORY ${generated})
add_custom_command(OUTPUT ${generated}/gridsan.1 ${generated}/gridsan.bash
  COMMAND gridsan generate man > ${generated}/gridsan.1
  COMMAND gridsan generate bash > ${generated}/gridsan.bash
  DEPENDS gridsan VERBATIM)
add_custom_target(gridsan_manual ALL DEPENDS ${generated}/gridsan.1 ${generated}/gridsan.bash)
add_dependencies(product gridsan_manual)
write_basic_package_version_file(${generated}/gridsanConfigVersion.cmake
  COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)

set_target_properties(gridsan-compiler PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS gridsan DESTINATION bin)
install(TARGETS gridsan-compiler gridsan_opencl_icd gridsan_guard_icd DESTINATION lib/gridsan)
install(DIRECTORY ${GRIDSAN_PRIVATE_DIR} DESTINATION lib PATTERN *.so EXCLUDE PATTERN gridsan-compiler EXCLUDE)
install(FILES cmake/gridsanConfig.cmake ${generated}/gridsanConfigVersion.cmake DESTINATION lib/cmake/gridsan)
install(FILES ${generated}/gridsan.1 DESTINATION share/man/man1)
install(FILES ${generated}/gridsan.bash DESTINATION share/bash-completion/completions RENAME gridsan)
install(FILES LICENSE DESTINATION share/doc/gridsan RENAME copyright)
install(FILES README.md DESTINATION share/doc/gridsan)
install(DIRECTORY docs examples DESTINATION share/doc/gridsan)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The gridsan maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "finds the faults in OpenCL and Metal compute kernels")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "gridsan runs kernels on the CPU and names the line, cause and fix of\noverruns, data races, skipped barriers, uninitialised values and hangs.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ocl-icd-libopencl1 | libopencl1")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS gdb)
set(CPACK_STRIP_FILES ON)
include(CPack)
