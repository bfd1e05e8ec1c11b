launchsim_layer(world FOLDERS world USES launchsim_core)
launchsim_layer(network FOLDERS network USES launchsim_world PkgConfig::SimGrid)
