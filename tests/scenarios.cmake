# A test for each scenario, except the benchmarks.
launchsim_add_scenario_tests(PATHS ${PROJECT_SOURCE_DIR}/scenarios EXCLUDE "^benchmarks/" TIMEOUT 120)

# A miss is a failed expectation: bad input or a defect still fails the test.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS known_misses.txt)
file(READ known_misses.txt misses)
string(REGEX REPLACE "#[^\n]*" "" misses "${misses}")
separate_arguments(misses UNIX_COMMAND "${misses}")
foreach(miss IN LISTS misses)
  set_tests_properties(${miss} PROPERTIES PASS_REGULAR_EXPRESSION "^FAIL " LABELS known_miss)
endforeach()
