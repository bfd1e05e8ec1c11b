#include "models/slurm/ctld/records.h"

#include <fmt/core.h>

#include "models/slurm/protocol/error.h"

namespace launchsim::slurm {
namespace {

Lifecycle<JobState, JobCause> make_job_lifecycle() {
  using enum JobState;
  return {"slurm.job",
          {"NEW", "PENDING", "RUNNING", "SUSPENDED", "COMPLETED", "CANCELLED", "FAILED", "TIMEOUT", "NODE_FAIL",
           "OUT_OF_MEMORY"},
          {"submit", "start", "suspend", "resume", "succeed", "cancel", "fail", "time_out", "lose_node",
           "exhaust_memory", "requeue"},
          {{{none}, JobCause::submit, pending},
           {{pending}, JobCause::start, running},
           {{running}, JobCause::suspend, suspended},
           {{suspended}, JobCause::resume, running},
           {{running, suspended}, JobCause::succeed, completed},
           {{pending, running, suspended}, JobCause::cancel, cancelled},
           {{pending, running, suspended}, JobCause::fail, failed},
           {{running}, JobCause::time_out, timeout},
           {{running, suspended}, JobCause::lose_node, node_fail},
           {{running, suspended}, JobCause::exhaust_memory, out_of_memory},
           {{running, suspended, completed, cancelled, failed, timeout, node_fail, out_of_memory},
            JobCause::requeue,
            pending}}};
}

Lifecycle<NodeState, NodeCause> make_node_lifecycle() {
  using enum NodeState;
  return {"slurm.node",
          {"UNKNOWN", "IDLE", "ALLOCATED", "DOWN", "FUTURE"},
          {"come_up", "allocate", "release", "go_down"},
          {{{unknown, down, future}, NodeCause::come_up, idle},
           {{unknown, idle, allocated}, NodeCause::allocate, allocated},
           {{down}, NodeCause::allocate, down},
           {{allocated}, NodeCause::release, idle},
           {{down}, NodeCause::release, down},
           {{unknown, idle, allocated, down, future}, NodeCause::go_down, down}}};
}

Lifecycle<Flag, Flag> flag_lifecycle(std::string_view name, std::string_view clear, std::string_view set) {
  return {name,
          {clear, set},
          {"clear", "set"},
          {{{Flag::clear, Flag::set}, Flag::clear, Flag::clear}, {{Flag::clear, Flag::set}, Flag::set, Flag::set}}};
}

}  // namespace

const Lifecycle<JobState, JobCause> job_lifecycle = make_job_lifecycle();
const Lifecycle<Flag, Flag> cleanup_lifecycle = flag_lifecycle("slurm.cleanup", "CLEAN", "COMPLETING");
const Lifecycle<NodeState, NodeCause> node_lifecycle = make_node_lifecycle();
const Lifecycle<Flag, Flag> contact_lifecycle = flag_lifecycle("slurm.contact", "RESPONDING", "NOT_RESPONDING");
const Lifecycle<Flag, Flag> drain_lifecycle = flag_lifecycle("slurm.drain", "UNDRAINED", "DRAIN");

bool Countdown::report(std::size_t member) {
  if (!waits_for(member)) return false;
  waiting_[member] = false;
  --left_;
  return true;
}

std::string_view StepAccount::state() const {
  if (!ended) return "RUNNING";
  if (status == out_of_memory_status) return "OUT_OF_MEMORY";
  if (!status || status->signalled()) return "CANCELLED";
  return status->code() == 0 ? "COMPLETED" : "FAILED";
}

std::string_view Job::shown_state() const { return is_completing() ? "COMPLETING" : job_lifecycle.name_of(state); }

std::string_view Records::shown_state(const Config& config, NodeIndex node) const {
  const bool mixed = nodes[node].state == NodeState::allocated && usage[node].cpus < config.nodes[node].cpus;
  return mixed ? "MIXED" : node_lifecycle.name_of(nodes[node].state);
}

std::vector<std::string_view> Records::flags(NodeIndex node) const {
  std::vector<std::string_view> names;
  if (usage[node].completing > 0) names.emplace_back("COMPLETING");
  if (nodes[node].drain == Flag::set) names.emplace_back("DRAIN");
  if (nodes[node].invalid_registration) names.emplace_back("INVALID_REG");
  if (nodes[node].not_responding == Flag::set) names.emplace_back("NOT_RESPONDING");
  return names;
}

std::string exit_code_text(WaitStatus status) {
  return fmt::format("{}:{}", status.signalled() ? 0 : status.code(), status.signal_number());
}

}  // namespace launchsim::slurm
