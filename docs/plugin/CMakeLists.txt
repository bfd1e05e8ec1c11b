# A project outside launchsim's tree that adds a fence algorithm and a kind of fault, and tests them.
cmake_minimum_required(VERSION 3.22)
project(plugin LANGUAGES CXX)
enable_testing()

set(LAUNCHSIM_GIT_URL "" CACHE STRING "Builds launchsim from this repository, in place of finding an installed one")
if(LAUNCHSIM_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(launchsim GIT_REPOSITORY ${LAUNCHSIM_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(launchsim)
else()
  find_package(launchsim 0.1 REQUIRED)
endif()

find_package(Catch2 2 REQUIRED)
add_executable(plugin_test plugin_test.cpp)
target_link_libraries(plugin_test PRIVATE launchsim::run Catch2::Catch2WithMain)
add_test(NAME plugin COMMAND plugin_test)
launchsim_add_scenario_tests(PATHS smoke.json)
