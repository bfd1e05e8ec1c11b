# A test for each scenario, except the benchmarks.
set(scenario_folder ${PROJECT_SOURCE_DIR}/scenarios)
file(GLOB_RECURSE scenarios CONFIGURE_DEPENDS RELATIVE ${scenario_folder} ${scenario_folder}/*.json)
list(FILTER scenarios EXCLUDE REGEX "^benchmarks/|\\.schema\\.json$")
foreach(scenario IN LISTS scenarios)
  add_test(NAME ${scenario} COMMAND launchsim test ${scenario} WORKING_DIRECTORY ${scenario_folder})
  set_tests_properties(${scenario} PROPERTIES TIMEOUT 120)
endforeach()

# A miss is a failed expectation: bad input or a defect still fails the test.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS known_misses.txt)
file(READ known_misses.txt misses)
string(REGEX REPLACE "#[^\n]*" "" misses "${misses}")
separate_arguments(misses UNIX_COMMAND "${misses}")
foreach(miss IN LISTS misses)
  set_tests_properties(${miss} PROPERTIES PASS_REGULAR_EXPRESSION "^FAIL " LABELS known_miss)
endforeach()
