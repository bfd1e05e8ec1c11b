// The PMIx plugin's settings: mpi.conf, overridden by the job's environment.
#pragma once

#include <optional>

#include "models/core/executable.h"
#include "models/fence/collective.h"

namespace launchsim::slurm::pmixp {

// Sizes double from 2^low to 2^high. Those from 2^large up are repeated less often.
struct BenchmarkRange {
  std::uint32_t low;
  std::uint32_t high;
  std::uint32_t large;
  std::uint32_t small_repetitions;
  std::uint32_t large_repetitions;
};

struct Settings {
  Duration timeout = 300s;
  const fence::Algorithm* algorithm = nullptr;  // null for the automatic choice
  bool fence_barrier = false;
  bool direct = true;
  bool early = false;
  bool ucx = false;
  std::optional<BenchmarkRange> ping_pong;
  bool ping_from_same_thread = false;
  std::optional<BenchmarkRange> collective_benchmark;
};

// Adds PMIxEnv's assignments to `environment`. Throws InputError, naming the line of mpi.conf.
Settings read_settings(std::string_view mpi_conf, Environment& environment);

}  // namespace launchsim::slurm::pmixp
