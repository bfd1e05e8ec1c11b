launchsim_layer(core FOLDERS core USES fmt::fmt Boost::headers)
launchsim_layer(fence FOLDERS fence USES launchsim_core)
launchsim_layer(pmi FOLDERS pmi USES launchsim_fence)
launchsim_layer(rank FOLDERS rank USES launchsim_pmi)
launchsim_layer(slurm FOLDERS slurm USES launchsim_rank)
launchsim_layer(orte FOLDERS orte USES launchsim_rank)

# Each file in fence/algorithms is an algorithm of that name.
file(GLOB algorithms CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/fence/algorithms fence/algorithms/*.cpp)
list(TRANSFORM algorithms REPLACE "(.*)[.]cpp" "ALGORITHM(\\1)\n")
list(JOIN algorithms "" algorithms)
file(CONFIGURE OUTPUT fence_algorithms.inc CONTENT "${algorithms}")
target_include_directories(launchsim_fence PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
