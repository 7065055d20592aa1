# What `cmake --install` and `cpack` deliver, in two components: `program` and `library`.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/lpf)

# lpf_NAME is installed as lpf::NAME.
function(lpf_install_library name export)
  set_target_properties(lpf_${name} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS lpf_${name} EXPORT ${export} COMPONENT library
          INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/lpf)
endfunction()

lpf_install_library(filters lpf-filters)
install(EXPORT lpf-filters NAMESPACE lpf:: DESTINATION ${package_dir} COMPONENT library)
install(DIRECTORY filters DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/lpf COMPONENT library
        FILES_MATCHING PATTERN *.hpp PATTERN data EXCLUDE)
configure_file(${CMAKE_CURRENT_LIST_DIR}/lpf-config.cmake.in package/lpf-config.cmake @ONLY)
write_basic_package_version_file(package/lpf-config-version.cmake COMPATIBILITY SameMinorVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package_dir} COMPONENT library)

if(NOT LPF_RUNNER)
  return()
endif()

lpf_install_library(config lpf-runner)
lpf_install_library(runner lpf-runner)
if(LPF_TEXT)
  lpf_install_library(text lpf-runner)
endif()
install(EXPORT lpf-runner NAMESPACE lpf:: DESTINATION ${package_dir} COMPONENT library)
install(FILES runner/cli/command.hpp runner/cli/program.hpp
        DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/lpf/runner/cli COMPONENT library)

# Libraries outside the system's folders, such as conda's, must still be found after installing.
set_target_properties(lpf PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS lpf COMPONENT program)
install(DIRECTORY configs DESTINATION ${CMAKE_INSTALL_DATADIR}/lpf COMPONENT program)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT program)
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT program OPTIONAL)
set(manual ${PROJECT_BINARY_DIR}/manual)
file(MAKE_DIRECTORY ${manual})
add_custom_command(OUTPUT ${manual}/lpf.1 ${manual}/lpf DEPENDS lpf VERBATIM
                   COMMAND lpf --man-page > ${manual}/lpf.1
                   COMMAND lpf --completion > ${manual}/lpf)
add_custom_target(lpf_manual ALL DEPENDS ${manual}/lpf.1 ${manual}/lpf)
install(FILES ${manual}/lpf.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT program)
install(FILES ${manual}/lpf DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions COMPONENT program)

# The library is static, so a program that links it needs what building lpf needed.
file(STRINGS scripts/packages.txt development_packages REGEX "-dev$")
list(JOIN development_packages ", " CPACK_DEBIAN_LIBRARY_PACKAGE_DEPENDS)
set(CPACK_PACKAGE_CONTACT "The lpf project" CACHE STRING "The Maintainer field of the Debian packages")
set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME lpf)
set(CPACK_DEBIAN_PROGRAM_DESCRIPTION "The lpf command, with its examples and manual.")
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_RECOMMENDS python3-matplotlib)
if(LPF_TEXT)
  set(CPACK_DEBIAN_PROGRAM_PACKAGE_DEPENDS "link-grammar-dictionaries-en, wordnet-base")
endif()
set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME liblpf-dev)
set(CPACK_DEBIAN_LIBRARY_DESCRIPTION "Headers, static libraries and the CMake package.")
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SECTION libdevel)
string(APPEND CPACK_DEBIAN_LIBRARY_PACKAGE_DEPENDS ", pkg-config")
include(CPack)
