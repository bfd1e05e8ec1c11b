#!/bin/bash
# Installs what is missing, and builds the named targets (by default, launchsim) into build/.
# $CMAKE_OPTIONS go to CMake.
set -euo pipefail
cd "$(dirname "$0")/.."

cmake/install_packages.sh g++ cmake ninja-build pkg-config libsimgrid-dev libboost-graph-dev nlohmann-json3-dev \
  libcli11-dev libfmt-dev libmimalloc-dev libxxhash-dev libnlopt-dev node-d3 catch2 python3
[[ -f build/CMakeCache.txt ]] || export CMAKE_GENERATOR=Ninja
read -ra options <<<"${CMAKE_OPTIONS:-}"
cmake -S . -B build --log-level=WARNING "${options[@]}"
cmake --build build --parallel "$(nproc)" --target "${@:-launchsim}"
