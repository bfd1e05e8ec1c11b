launchsim_layer(world FOLDERS world USES launchsim_core PkgConfig::xxHash)
launchsim_layer(formats FOLDERS formats USES launchsim_core nlohmann_json::nlohmann_json)
launchsim_layer(network FOLDERS network USES launchsim_formats launchsim_world PkgConfig::SimGrid)
launchsim_layer(launchers FOLDERS launchers USES launchsim_formats launchsim_world launchsim_slurm launchsim_orte)
launchsim_layer(live FOLDERS live USES launchsim_core)
launchsim_layer(scenario FOLDERS faults scenario USES launchsim_launchers launchsim_live launchsim_network)
launchsim_layer(report FOLDERS checks report USES launchsim_scenario)
launchsim_layer(run FOLDERS run USES launchsim_report)
launchsim_layer(study FOLDERS study USES launchsim_run PkgConfig::NLopt)
launchsim_layer(page FOLDERS page USES launchsim_report)

find_file(LAUNCHSIM_D3 d3.min.js PATHS /usr/share/nodejs/d3/dist DOC "D3 version 5, from Debian's node-d3" REQUIRED)
launchsim_embed(launchsim_page web_files page/web/* ${LAUNCHSIM_D3})
launchsim_embed(launchsim_scenario shipped_profiles scenario/profiles/*.json)
target_compile_definitions(launchsim_run PRIVATE LAUNCHSIM_VERSION="${PROJECT_VERSION}")

find_package(CLI11 REQUIRED)
add_executable(launchsim)
add_executable(launchsim::launchsim ALIAS launchsim)
launchsim_sources(launchsim cli)
# Optimising CLI11 fully is slow. At -O0, the linker would use this target's copies of inline functions everywhere.
target_compile_options(launchsim PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(launchsim PRIVATE launchsim_study launchsim_page CLI11::CLI11)
# A tenth faster on large runs. Only the command links it: a library should not choose its user's allocator.
# With libc first it replaces only new and delete; its calloc would make SimGrid's unguarded stacks resident.
if(NOT LAUNCHSIM_SANITIZE AND NOT LAUNCHSIM_LIBFUZZER)
  find_library(LAUNCHSIM_MIMALLOC mimalloc REQUIRED)
  target_compile_definitions(launchsim PRIVATE LAUNCHSIM_WITH_MIMALLOC)
  target_link_options(launchsim PRIVATE LINKER:--push-state,--no-as-needed,-lc,${LAUNCHSIM_MIMALLOC},--pop-state)
endif()
file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scenarios/*.json)
list(FILTER examples EXCLUDE REGEX "[.]schema[.]json$")
launchsim_embed(launchsim examples ${examples})

# The layers that every event passes through.
foreach(layer world pmi rank)
  target_compile_options(launchsim_${layer} PRIVATE $<$<CONFIG:Release>:-O3>)
endforeach()
