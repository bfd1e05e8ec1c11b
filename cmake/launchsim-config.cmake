include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/launchsim-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/LaunchsimScenarios.cmake)
