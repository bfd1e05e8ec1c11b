// The states of jobs, processes, app contexts and nodes, with the numbers of Open MPI 4.1's plm_types.h.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "models/core/lifecycle.h"

namespace launchsim::orte {

enum class JobState : std::int32_t {
  undef = 0,
  init = 1,
  init_complete = 2,
  allocate = 3,
  allocation_complete = 4,
  map = 5,
  map_complete = 6,
  system_prep = 7,
  launch_daemons = 8,
  daemons_launched = 9,
  daemons_reported = 10,
  vm_ready = 11,
  launch_apps = 12,
  send_launch_msg = 13,
  running = 14,
  suspended = 15,
  registered = 16,
  ready_for_debuggers = 17,
  local_launch_complete = 18,
  debugger_detach = 19,
  unterminated = 30,
  terminated = 31,
  all_jobs_complete = 32,
  daemons_terminated = 33,
  notify_completed = 34,
  notified = 35,
  error = 50,
  killed_by_cmd = 51,
  aborted = 52,
  failed_to_start = 53,
  aborted_by_sig = 54,
  aborted_wo_sync = 55,
  comm_failed = 56,
  sensor_bound_exceeded = 57,
  called_abort = 58,
  heartbeat_failed = 59,
  never_launched = 60,
  abort_ordered = 61,
  non_zero_term = 62,
  failed_to_launch = 63,
  forced_exit = 64,
  silent_abort = 66,
  report_progress = 67,
  alloc_failed = 68,
  map_failed = 69,
  cannot_launch = 70,
  ft_checkpoint = 71,
  ft_continue = 72,
  ft_restart = 73,
  dynamic = 100,
  any = INT32_MAX,
};

enum class ProcState : std::uint16_t {
  undef = 0,
  init = 1,
  restart = 2,
  terminate = 3,
  running = 4,
  registered = 5,
  iof_complete = 6,
  waitpid_fired = 7,
  modex_ready = 8,
  unterminated = 15,
  terminated = 20,
  error = 50,
  killed_by_cmd = 51,
  aborted = 52,
  failed_to_start = 53,
  aborted_by_sig = 54,
  term_wo_sync = 55,
  comm_failed = 56,
  sensor_bound_exceeded = 57,
  called_abort = 58,
  heartbeat_failed = 59,
  migrating = 60,
  cannot_restart = 61,
  term_non_zero = 62,
  failed_to_launch = 63,
  unable_to_send_msg = 64,
  lifeline_lost = 65,
  no_path_to_target = 66,
  failed_to_connect = 67,
  peer_unknown = 68,
  dynamic = 100,
  any = 0xffff,
};

enum class AppState : std::uint8_t { undef = 0, init = 1, all_mapped = 2, running = 3, completed = 4 };

enum class NodeState : std::uint8_t {
  undef = 0,
  unknown = 1,
  down = 2,
  up = 3,
  reboot = 4,
  do_not_use = 5,
  not_included = 6,
  added = 7,
  dynamic = 100,
};

// In ORTE the event that moves an object is the activation of a state, so a table has one rule for each state.
template <class State>
class StateTable {
 public:
  struct Rule {
    State state;
    std::string_view name;
    std::string_view cause;  // empty for a boundary or a state that nothing sets
    std::vector<State> from;
    std::vector<State> ignored_in;
  };

  StateTable(std::string_view name, const std::vector<Rule>& rules);

  void enter(Context& os, std::string_view subject, State& state, State next) const;
  std::string_view name_of(State state) const { return table_.states[position_of(state)]; }
  const LifecycleTable& table() const { return table_; }

 private:
  std::size_t position_of(State state) const;

  std::vector<State> states_;
  std::vector<std::size_t> cause_of_state_;
  LifecycleTable table_;
};

const StateTable<JobState>& job_states();
const StateTable<ProcState>& proc_states();
const StateTable<AppState>& app_states();
const StateTable<NodeState>& node_states();

}  // namespace launchsim::orte
