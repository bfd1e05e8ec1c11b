// What slurmctld knows of jobs, steps and nodes.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "models/core/lifecycle.h"
#include "models/slurm/protocol/launch_plan.h"

namespace launchsim::slurm {

enum class JobState : std::uint8_t {
  none,
  pending,
  running,
  suspended,
  completed,
  cancelled,
  failed,
  timeout,
  node_fail,
  out_of_memory
};
enum class JobCause : std::uint8_t {
  submit,
  start,
  suspend,
  resume,
  succeed,
  cancel,
  fail,
  time_out,
  lose_node,
  exhaust_memory,
  requeue
};
enum class NodeState : std::uint8_t { unknown, idle, allocated, down, future };
enum class NodeCause : std::uint8_t { come_up, allocate, release, go_down };
// For the flags that a job or node carries beside its state.
enum class Flag : std::uint8_t { clear, set };

extern const Lifecycle<JobState, JobCause> job_lifecycle;
extern const Lifecycle<Flag, Flag> cleanup_lifecycle;
extern const Lifecycle<NodeState, NodeCause> node_lifecycle;
extern const Lifecycle<Flag, Flag> contact_lifecycle;
extern const Lifecycle<Flag, Flag> drain_lifecycle;

// Counts down the nodes of a job or step as each reports.
class Countdown {
 public:
  Countdown() = default;
  explicit Countdown(std::size_t members) : waiting_(members, true), left_(members) {}

  // False if it had already reported.
  bool report(std::size_t member);
  bool waits_for(std::size_t member) const { return member < waiting_.size() && waiting_[member]; }
  std::size_t left() const { return left_; }

 private:
  std::vector<bool> waiting_;
  std::size_t left_ = 0;
};

// What accounting keeps of a step.
struct StepAccount {
  StepId id;
  std::uint32_t attempt = 0;
  std::string name;
  std::uint32_t nodes = 1;
  std::uint32_t tasks = 1;
  Time started{};
  std::optional<Time> ended;
  std::optional<WaitStatus> status;  // nothing until some node reports

  std::string_view state() const;
};

struct Step {
  std::size_t account;  // position in Job::accounts
  StepId id;
  std::shared_ptr<const StepRequest> request;
  std::shared_ptr<const Layout> layout;
  std::shared_ptr<const HostPositions> positions;
  std::vector<std::uint32_t> cpus;  // by node; empty if it overlaps other steps
  Address srun;
  Countdown unfinished;
  std::uint64_t kills = 0;  // for the shortcut pruned_kills
  Time killed_everywhere{};
};

// A job's hold on its nodes.
struct Holding {
  std::shared_ptr<const Allocation> allocation;
  std::shared_ptr<const HostPositions> positions;
  HostId batch_host{};
  std::size_t partition = 0;  // the job's may change once it is requeued
  bool shared = false;        // with other jobs, as the partition allows
  bool resumed = false;       // Slurm does not check that a resumed job's CPUs are free
  std::vector<std::uint32_t> step_cpus;
  Countdown completing;
};

struct Job {
  JobId id = 0;
  std::shared_ptr<const JobRequest> request;
  CommandId command = CommandId::none;
  std::optional<Address> client;
  std::size_t partition = 0;

  JobState state = JobState::none;
  Flag completing = Flag::clear;
  std::string_view reason = "None";
  bool held = false;
  bool may_requeue = false;
  bool purged = false;  // gone from the controller, and kept only for accounting
  WaitStatus status;
  WaitStatus derived_status;
  std::uint32_t restarts = 0;
  std::uint32_t failed_launches = 0;

  Duration time_limit = never;
  Time submitted{};
  Time eligible{};
  std::optional<Time> started;
  std::optional<Time> ended;
  Time suspended_at{};
  Duration time_suspended{};
  Time last_active{};

  Holding holding;
  std::uint32_t next_step = 0;
  std::vector<Step> steps;
  std::vector<Address> waiting_sruns;
  std::vector<StepAccount> accounts;

  bool is_batch() const { return request->script != nullptr; }
  bool is_active() const { return state == JobState::running || state == JobState::suspended; }
  bool is_finished() const { return state > JobState::suspended; }
  bool is_completing() const { return completing == Flag::set; }
  Time deadline() const { return whole_seconds(started.value_or(0s)) + time_suspended + time_limit; }
  std::string_view shown_state() const;
};

struct Node {
  NodeState state = NodeState::unknown;
  Flag not_responding = Flag::clear;
  Flag drain = Flag::clear;
  bool invalid_registration = false;
  std::string reason;
  std::optional<Time> last_response;  // both in whole seconds
  std::optional<Time> boot_time;

  bool is_up() const { return state == NodeState::idle || state == NodeState::allocated; }
  bool takes_jobs() const { return is_up() && not_responding == Flag::clear && drain == Flag::clear; }
};

// Follows from the jobs, so it is never saved.
struct NodeUsage {
  std::vector<JobId> jobs;  // running, suspended or completing
  std::uint32_t running = 0;
  std::uint32_t unshared = 0;
  std::uint32_t completing = 0;
  std::uint32_t cpus = 0;
  Bytes memory = 0;
};

struct Records {
  std::map<JobId, Job> jobs;
  std::vector<Node> nodes;
  std::vector<NodeUsage> usage;
  std::vector<PartitionConfig> partitions;
  JobId next_job = 1;

  std::string_view shown_state(const Config& config, NodeIndex node) const;
  std::vector<std::string_view> flags(NodeIndex node) const;
};

// StateSaveLocation, which all controllers share.
struct StateDirectory {
  Records saved;                    // has no nodes until a controller has run
  const Records* writer = nullptr;  // the records that `saved` was last brought up to date with
  Time heartbeat{};

  // Not Slurm's own: what the result is read from.
  std::shared_ptr<const Records> latest;
  std::map<NodeIndex, Time> first_down;
};

// "code:signal", as scontrol and sacct print a wait status.
std::string exit_code_text(WaitStatus status);

}  // namespace launchsim::slurm
