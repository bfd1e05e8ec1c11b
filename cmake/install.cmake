# The command, the library with its CMake package, and a Debian package of each.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/launchsim)

add_custom_command(OUTPUT completion.bash COMMAND launchsim completion > completion.bash DEPENDS launchsim)
add_custom_target(completion ALL DEPENDS completion.bash)
install(TARGETS launchsim EXPORT launchsim COMPONENT command)
install(FILES ${PROJECT_BINARY_DIR}/completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
  RENAME launchsim COMPONENT command)
install(DIRECTORY scenarios DESTINATION ${CMAKE_INSTALL_DATADIR}/launchsim COMPONENT command
  PATTERN CMakeLists.txt EXCLUDE PATTERN benchmarks EXCLUDE)
install(DIRECTORY docs notebooks DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT command PATTERN __pycache__ EXCLUDE)
# The manual's links and commands expect the scenarios beside it.
file(RELATIVE_PATH to_scenarios ${CMAKE_INSTALL_FULL_DOCDIR} ${CMAKE_INSTALL_FULL_DATADIR}/launchsim/scenarios)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/links)
file(CREATE_LINK ${to_scenarios} ${PROJECT_BINARY_DIR}/links/scenarios SYMBOLIC)
install(FILES ${PROJECT_BINARY_DIR}/links/scenarios DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT command)
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT command)
# The command holds a copy of D3, whose licence has to go with it.
install(FILES /usr/share/doc/node-d3/copyright DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME d3-copyright
  COMPONENT command OPTIONAL)

get_property(layers GLOBAL PROPERTY LAUNCHSIM_LAYERS)
install(TARGETS ${layers} EXPORT launchsim COMPONENT library
  ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR}/launchsim
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/launchsim)
install(DIRECTORY models sim DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/launchsim COMPONENT library
  FILES_MATCHING PATTERN *.h PATTERN cli EXCLUDE PATTERN web EXCLUDE PATTERN profiles EXCLUDE)
install(EXPORT launchsim NAMESPACE launchsim:: FILE launchsim-targets.cmake DESTINATION ${package_folder}
  COMPONENT library)
write_basic_package_version_file(launchsim-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/launchsim-config.cmake cmake/dependencies.cmake cmake/LaunchsimScenarios.cmake
  ${PROJECT_BINARY_DIR}/launchsim-config-version.cmake DESTINATION ${package_folder} COMPONENT library)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The launchsim project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "deterministic simulator of cluster job launch")
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMMAND_PACKAGE_NAME launchsim)
set(CPACK_DEBIAN_COMMAND_DESCRIPTION "Predicts what Slurm's srun and Open MPI's mpirun do when something breaks.")
set(CPACK_DEBIAN_COMMAND_PACKAGE_SECTION science)
set(CPACK_DEBIAN_COMMAND_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME liblaunchsim-dev)
set(CPACK_DEBIAN_LIBRARY_DESCRIPTION "Headers, static libraries and the CMake package.")
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_DEPENDS "launchsim (= ${PROJECT_VERSION}), pkg-config, libsimgrid-dev (>= 3.32), \
libboost-dev, nlohmann-json3-dev, libfmt-dev, libxxhash-dev, libnlopt-dev")
include(CPack)
