#!/bin/bash
# Fuzzes the PMI codecs and server under ASan and UBSan: fuzz.sh [SECONDS]. 
set -euo pipefail
cd "$(dirname "$0")/../.."

cmake/install_packages.sh clang libclang-rt-14-dev
mkdir -p build/fuzz/corpus
printf '#include "%s"\n' models/core/*.cpp models/pmi/{batched_gets,key_space,server,server_commands}.cpp \
  models/pmi/wire/*.cpp sim/world/*.cpp tests/pmi/node.cpp >build/fuzz/all.cpp
clang++ -std=c++20 -O1 -g1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -I. build/fuzz/all.cpp \
  -lfmt -lxxhash -o build/fuzz/pmi

# The recorded requests are the seeds, with quirks and without.
python3 - <<'PYTHON'
import json, pathlib
for path in pathlib.Path("tests/pmi/transcripts").glob("*.json"):
    sent = [each["send"].encode() for each in json.loads(path.read_text())["per_rank"][0]["messages"] if "send" in each]
    for mode in (4, 6):
        writes = b"".join(bytes([rank]) + text for text in sent for rank in (0xfe, 0xff))
        pathlib.Path(f"build/fuzz/corpus/{path.stem}-{mode}").write_bytes(bytes([mode]) + writes)
PYTHON
build/fuzz/pmi -max_total_time="${1:-600}" -max_len=4096 -artifact_prefix=build/fuzz/ build/fuzz/corpus
