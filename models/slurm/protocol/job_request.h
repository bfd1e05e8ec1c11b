// What users ask for, and what they are given.
#pragma once

#include <compare>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "models/core/executable.h"
#include "models/slurm/config.h"

namespace launchsim::slurm {

using JobId = std::uint32_t;

struct StepId {
  static constexpr std::uint32_t batch = 0xfffffffb;

  JobId job = 0;
  std::uint32_t step = 0;

  bool is_batch() const { return step == batch; }
  std::string text() const { return std::to_string(job) + '.' + (is_batch() ? "batch" : std::to_string(step)); }
  auto operator<=>(const StepId&) const = default;
};

struct Distribution {
  enum class Kind : std::uint8_t { block, packed_block, cyclic, plane };
  Kind kind = Kind::block;
  std::uint32_t plane_size = 1;
};

// The size of a job or step. Zero stands for an option that was not given.
struct Shape {
  std::uint32_t min_nodes = 0;
  std::uint32_t max_nodes = 0;
  std::uint32_t tasks = 0;
  std::uint32_t tasks_per_node = 0;
  std::uint32_t cpus_per_task = 0;
  bool overcommit = false;
  Distribution distribution;
  std::vector<HostId> required;  // both ascending
  std::vector<HostId> excluded;

  std::uint32_t task_cpus() const { return std::max(cpus_per_task, 1U); }
};

struct Dependency {
  enum class Kind : std::uint8_t { after, after_any, after_ok, after_not_ok };
  Kind kind;
  JobId job;
};

struct JobRequest {
  Shape shape;
  std::string name;
  std::string partition;
  std::optional<Duration> time_limit;
  Duration begin_after{};
  std::vector<Dependency> dependencies;
  std::vector<std::string> features;
  std::optional<Bytes> memory_per_node;  // zero: all of it
  Bytes memory_per_cpu = 0;
  Bytes tmp_disk = 0;
  std::optional<bool> requeue;
  bool exclusive = false;
  bool oversubscribe = false;
  bool contiguous = false;
  bool no_kill = false;
  bool hold = false;

  std::shared_ptr<const Executable> script;  // of a batch job
  std::string output = "slurm-%j.out";
  Environment environment;
};

struct Allocation {
  std::vector<HostId> hosts;  // in the order of the configuration
  std::vector<std::uint32_t> cpus;
};

struct StepRequest {
  Shape shape;  // with its node and task counts filled in
  std::string name;
  Duration time_limit = never;
  bool exact = false;
  bool overlap = false;
  bool no_kill = false;
};

}  // namespace launchsim::slurm
