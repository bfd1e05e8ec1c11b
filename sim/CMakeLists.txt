launchsim_layer(world FOLDERS world USES launchsim_core PkgConfig::xxHash)
launchsim_layer(network FOLDERS network USES launchsim_world PkgConfig::SimGrid)
launchsim_layer(formats FOLDERS formats USES launchsim_core nlohmann_json::nlohmann_json)
launchsim_layer(launchers FOLDERS launchers USES launchsim_formats launchsim_world launchsim_slurm launchsim_orte)
