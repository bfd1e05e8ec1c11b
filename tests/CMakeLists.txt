find_package(Catch2 2 REQUIRED)

add_library(catch_main OBJECT catch_main.cpp)
target_link_libraries(catch_main PUBLIC Catch2::Catch2)
target_compile_options(catch_main PRIVATE -O0)

# launchsim_unit_tests(FOLDER target...) builds and registers the tests under tests/FOLDER.
function(launchsim_unit_tests folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(NOT sources)
    return()
  endif()
  add_executable(test_${folder})
  launchsim_sources(test_${folder} ${folder})
  target_link_libraries(test_${folder} PRIVATE catch_main launchsim_world ${ARGN})
  # Optimising tests costs more time than it saves.
  target_compile_options(test_${folder} PRIVATE -O0)
  add_test(NAME unit/${folder} COMMAND test_${folder} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()

# None of these links SimGrid.
launchsim_unit_tests(core launchsim_core)
launchsim_unit_tests(world launchsim_world)
launchsim_unit_tests(fence launchsim_fence)
launchsim_unit_tests(pmi launchsim_pmi)
launchsim_unit_tests(rank launchsim_rank)
launchsim_unit_tests(slurm launchsim_slurm)
launchsim_unit_tests(orte launchsim_orte)

# These run each scenario on SimGrid, in a child process.
launchsim_unit_tests(run launchsim_run)

# The command as a user calls it. The system's Python is the one that has Debian's modules.
find_program(LAUNCHSIM_PYTHON python3 HINTS /usr/bin REQUIRED)
file(GLOB command_tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} cli/test_*.py)
if(LAUNCHSIM_SANITIZE)
  list(REMOVE_ITEM command_tests cli/test_pmi_shortcuts.py) # its exact runs would take many minutes
endif()
foreach(test IN LISTS command_tests)
  add_test(NAME ${test} COMMAND ${LAUNCHSIM_PYTHON} -B ${test} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${test} PROPERTIES ENVIRONMENT LAUNCHSIM=$<TARGET_FILE:launchsim>)
endforeach()

include(scenarios.cmake)

# Each parser on samples that are cut short or spoilt, and under libFuzzer; see parsers/fuzz.sh.
launchsim_unit_tests(parsers launchsim_study)
if(LAUNCHSIM_LIBFUZZER)
  add_executable(fuzz_parsers parsers/parsers.cpp parsers/libfuzzer.cpp)
  target_link_libraries(fuzz_parsers PRIVATE launchsim_study -fsanitize=fuzzer)
endif()

# Only compiled here, for the warnings and clang-tidy. `.ci/run package` builds it as its users would.
add_library(plugin_example OBJECT)
launchsim_sources(plugin_example ${PROJECT_SOURCE_DIR}/docs/plugin)
target_link_libraries(plugin_example PRIVATE launchsim_run Catch2::Catch2)
target_compile_options(plugin_example PRIVATE -O0)
