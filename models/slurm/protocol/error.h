// Slurm's error numbers. They matter as numbers, because srun passes them off as wait statuses.
#pragma once

#include <string_view>

#include "models/core/signal.h"

namespace launchsim::slurm {

enum class Error : int {
  none = 0,
  try_again = 11,
  connection = 1001,
  receive = 1003,
  controller_connection = 1800,
  invalid_partition = 2000,
  no_default_partition = 2001,
  too_many_cpus = 2005,
  invalid_node_count = 2006,
  script_missing = 2009,
  duplicate_job = 2011,
  not_top_priority = 2013,
  node_config_unavailable = 2014,
  partition_config_unavailable = 2015,
  nodes_busy = 2016,
  invalid_job = 2017,
  invalid_node = 2018,
  in_transition = 2020,
  already_done = 2021,
  job_pending = 2024,
  bad_task_count = 2025,
  standby = 2027,
  invalid_node_state = 2028,
  disabled = 2037,
  dependency = 2038,
  batch_only = 2039,
  job_held = 2042,
  invalid_time_limit = 2051,
  node_not_available = 2068,
  partition_not_available = 2070,
  not_pending = 2073,
  not_suspended = 2087,
  partition_down = 2101,
  already_complete = 4002,
  credential_expired = 4007,
  credential_revoked = 4008,
  credential_replayed = 4009,
  stdio_connection = 4021,
  prolog_failed = 4022,
  epilog_failed = 4023,
  step_not_running = 4027,
  socket_timeout = 5004,
  zero_bytes = 5005,
};

std::string_view describe(Error error);

// Whether no answer came at all.
bool is_silence(Error error);

constexpr WaitStatus as_status(Error error) { return {static_cast<int>(error)}; }

inline constexpr WaitStatus out_of_memory_status{253};  // SIG_OOM

}  // namespace launchsim::slurm
