// What slurm.conf says, with the defaults of Slurm 22.05.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "models/core/ids.h"
#include "models/core/units.h"

namespace launchsim::slurm {

using NodeIndex = std::uint32_t;  // position in Config::nodes

inline constexpr std::uint32_t unlimited = std::numeric_limits<std::uint32_t>::max();
inline constexpr NodeIndex no_node = unlimited;

using SwitchIndex = std::uint32_t;  // position in Config::switches
inline constexpr SwitchIndex no_switch = unlimited;

struct NodeConfig {
  enum class Start : std::uint8_t { usable, down, drain, future };

  std::string name;
  HostId host{};
  std::uint32_t cpus = 1;
  Bytes memory = Bytes{1} << 20;
  Bytes tmp_disk = 0;
  std::uint32_t weight = 1;
  std::uint32_t max_tasks = INT32_MAX;  // from the resource description
  std::vector<std::string> features;
  Start start = Start::usable;
  SwitchIndex leaf = no_switch;
};

enum class PartitionState : std::uint8_t { up, down, drain, inactive };
inline constexpr auto partition_state_names = std::to_array<std::string_view>({"UP", "DOWN", "DRAIN", "INACTIVE"});
enum class OverSubscribe : std::uint8_t { no, yes, force, exclusive };

struct PartitionConfig {
  std::string name;
  std::vector<NodeIndex> nodes;  // ascending
  bool is_default = false;
  PartitionState state = PartitionState::up;
  std::uint32_t min_nodes = 0;
  std::uint32_t max_nodes = unlimited;
  Duration max_time = never;
  std::optional<Duration> default_time;
  OverSubscribe oversubscribe = OverSubscribe::no;
  std::uint32_t max_share = 4;  // the count in YES:4 or FORCE:4
  std::uint32_t priority_tier = 1;
  Bytes default_memory_per_cpu = 0;  // the cluster's two, unless the partition gives either
  Bytes default_memory_per_node = 0;
};

// A line of topology.conf. A node or switch that is listed under several switches belongs to the first.
struct SwitchConfig {
  std::string name;
  SwitchIndex parent = no_switch;
};

struct Config {
  std::vector<HostId> controllers;  // the primary first
  std::vector<NodeConfig> nodes;
  std::vector<NodeIndex> node_of_host;  // by HostId; may stop short of hosts that are no nodes
  std::vector<PartitionConfig> partitions;
  std::vector<SwitchConfig> switches;
  bool route_by_topology = false;  // RoutePlugin=route/topology

  Duration message_timeout = 10s;
  Duration tcp_timeout = 2s;
  Duration slurmd_timeout = 300s;     // zero: nodes are never set DOWN for silence
  Duration slurmctld_timeout = 120s;  // zero: the backup never takes over
  Duration kill_wait = 30s;
  Duration batch_start_timeout = 10s;
  Duration credential_life = 120s;  // AuthInfo=cred_expire
  Duration unkillable_step_timeout = 60s;
  Duration min_job_age = 300s;  // zero: jobs are never purged
  Duration wait_time{};
  Duration inactive_limit{};
  Duration complete_wait{};
  Duration over_time_limit{};
  Duration epilog_msg_time = 2000us;
  Duration prolog_epilog_timeout = never;
  std::uint32_t tree_width = 50;
  std::uint32_t return_to_service = 0;
  std::uint32_t first_job_id = 1;
  std::uint32_t max_job_count = 10000;
  std::uint32_t max_tasks_per_node = 512;
  bool job_requeue = true;
  bool kill_on_bad_exit = false;
  bool enforce_part_limits = false;
  bool config_overrides = false;  // SlurmdParameters=config_overrides
  bool prolog = false;
  bool epilog = false;

  bool consumable = false;         // select/cons_tres or cons_res, which hand out CPUs, in place of select/linear
  bool consumable_memory = false;  // SelectTypeParameters names Memory

  bool backfill = true;
  // SchedulerParameters.
  Duration sched_interval = 60s;
  Duration batch_sched_delay = 3s;
  Duration bf_interval = 30s;
  Duration bf_window = 1440min;
  std::uint32_t bf_max_job_test = 500;
  std::uint32_t default_queue_depth = 100;

  std::string mpi_default = "none";
  std::string mpi_conf;  // the text of mpi.conf

  NodeIndex node_on(HostId host) const {
    return index_of(host) < node_of_host.size() ? node_of_host[index_of(host)] : no_node;
  }
};

}  // namespace launchsim::slurm
