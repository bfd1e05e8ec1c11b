#!/bin/bash
# Installs what is missing, builds everything and runs every test. Arguments go to ctest.
set -euo pipefail
cd "$(dirname "$0")/.."

cmake/install_packages.sh python3-jsonschema chromium graphviz jq mpich libmpich-dev libpmi2-0-dev
cmake/build.sh all
ctest --test-dir build --parallel "$(nproc)" --output-on-failure "$@"
