// What an mpirun line asks for, once its options, files and environment have been read.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "models/core/executable.h"
#include "models/core/quirks.h"
#include "models/orte/costs.h"
#include "models/orte/parameters.h"
#include "models/orte/states.h"

namespace launchsim::orte {

inline constexpr Rank max_ranks = 20'000'000;

struct NodeSpec {
  std::string name;
  std::optional<HostId> host;  // nothing if the cluster has no such host
  std::uint32_t slots = 1;
  std::uint32_t max_slots = 0;  // a bound even when oversubscribing; 0 for none
};

struct AppContext {
  std::shared_ptr<const Executable> program;
  Rank ranks = 0;  // 0 for as many as the policy allows
  // Its own --host or hostfile: positions in Request::nodes, ascending. Empty for all nodes.
  std::vector<std::uint32_t> nodes;
};

struct MappingPolicy {
  enum class By : std::uint8_t { slot, node, per_node, per_cpu };
  static constexpr std::uint32_t unlisted = UINT32_MAX;

  By by = By::slot;
  Rank each = 0;  // for per_node and per_cpu
  bool rank_by_node = false;
  bool oversubscribe = false;
  bool no_local = false;
  std::vector<std::uint32_t> rankfile;  // if not empty, each rank's position in Request::nodes, or unlisted
};

struct NodeChange {
  Time at;
  std::uint32_t node;  // position in Request::nodes
  NodeState state;
};

// How a resource lets daemons be started.
enum class Plm : std::uint8_t { rsh, slurm, none };

struct Request {
  Parameters parameters;
  std::vector<AppContext> apps;
  MappingPolicy policy;
  std::vector<NodeSpec> nodes;           // mpirun's own comes first, with no slots if it is not allocated
  std::vector<NodeChange> node_changes;  // by time
  std::vector<std::vector<std::uint32_t>> fault_groups;
  Plm plm = Plm::rsh;
  std::string no_allocation;  // why there is none, if there is none
  Duration timeout{};
  bool continuous = false;
  std::uint32_t family = 0;   // tells the jobs of different mpiruns apart
  std::uint32_t attempt = 0;  // above 0 for a restart from a snapshot
  Environment environment;    // of the ranks

  Costs costs;
  Quirks quirks;
  // For mpi_spawn and the debugger's daemon.
  std::function<std::shared_ptr<const Executable>(const std::string& name)> find_program;
  // An srun that runs `orted` once on each of the hosts, inside mpirun's own Slurm job.
  std::function<MachineFactory(const std::vector<HostId>& hosts, std::shared_ptr<const Executable> orted)> make_srun;
};

}  // namespace launchsim::orte
