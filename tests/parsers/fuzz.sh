#!/bin/bash
# tests/parsers/fuzz.sh SECONDS [PARSER...] runs libFuzzer on each parser of parsers.cpp for that long.
# Corpora, and any input that breaks a parser, are kept in build-libfuzzer/.
set -euo pipefail
cd "$(dirname "$0")/../.."

seconds=${1:?how many seconds for each parser?}
shift
(($#)) || set -- scenario slurm_conf commands values openmpi_files tables
cmake/install_packages.sh clang libclang-rt-14-dev
cmake -S . -B build-libfuzzer -G Ninja --log-level=WARNING -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_BUILD_TYPE=None \
  -DCMAKE_CXX_FLAGS=-gline-tables-only -DLAUNCHSIM_LIBFUZZER=ON
cmake --build build-libfuzzer --parallel "$(nproc)" --target fuzz_parsers
for parser in "$@"; do
  build-libfuzzer/fuzz_parsers "build-libfuzzer/corpus/$parser" -max_total_time="$seconds" -max_len=2048 \
    -artifact_prefix="build-libfuzzer/$parser-" -rss_limit_mb=4096 </dev/null
done
