#include "models/orte/states.h"

#include <algorithm>

namespace launchsim::orte {
namespace {

template <class State>
std::vector<State> operator+(std::vector<State> first, const std::vector<State>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

// mpirun's daemons are a job too. It takes the states that upstream activates with no job attached.
StateTable<JobState> make_job_table() {
  using enum JobState;
  using States = std::vector<JobState>;
  const States launched{send_launch_msg,     running,       suspended,  registered,
                        ready_for_debuggers, ft_checkpoint, ft_continue};
  const States on_a_daemon{launch_apps, local_launch_complete};
  const States of_daemons{undef, daemons_launched, report_progress, daemons_reported};
  const States refused{never_launched, silent_abort, alloc_failed, map_failed, cannot_launch};
  // The first of these sticks.
  const States failed{aborted,       failed_to_start,       aborted_by_sig, aborted_wo_sync,
                      comm_failed,   sensor_bound_exceeded, called_abort,   heartbeat_failed,
                      abort_ordered, non_zero_term,         forced_exit,    failed_to_launch};
  const States over = failed + States{terminated, killed_by_cmd, notify_completed, notified, debugger_detach} + refused;
  const States quitting{all_jobs_complete, daemons_terminated};
  const States ending = over + quitting;

  return {
      "orte.job",
      {
          {undef, "UNDEF", "", {}, {}},
          {init, "INIT", "submitted", {undef, ft_restart}, {}},
          {init_complete, "INIT_COMPLETE", "id assigned", {init}, {}},
          {allocate, "ALLOCATE", "set up", {init_complete}, {}},
          {allocation_complete, "ALLOCATION_COMPLETE", "node pool built", {allocate}, {}},
          {launch_daemons, "LAUNCH_DAEMONS", "allocated", {allocation_complete}, {}},
          {daemons_launched, "DAEMONS_LAUNCHED", "agents started", States{launch_daemons} + of_daemons, ending},
          {report_progress, "REPORT_PROGRESS", "more daemons reported", {daemons_launched, report_progress}, ending},
          {daemons_reported, "DAEMONS_REPORTED", "last daemon reported", {daemons_launched, report_progress}, ending},
          {vm_ready, "VM_READY", "slots counted", {daemons_reported}, {}},
          {map, "MAP", "files staged", {vm_ready}, {}},
          {map_complete, "MAP_COMPLETE", "ranks placed", {map}, {}},
          {system_prep, "SYSTEM_PREP", "mapped", {map_complete}, {}},
          {launch_apps, "LAUNCH_APPS", "prepared", {system_prep}, {}},
          {send_launch_msg, "SEND_LAUNCH_MSG", "launch message built", {launch_apps}, {}},
          {local_launch_complete, "LOCAL_LAUNCH_COMPLETE", "node's ranks forked", {launch_apps}, over},
          {running, "RUNNING", "all ranks forked or continued", launched, over},
          {suspended, "SUSPENDED", "job stopped", launched, over},
          {registered, "REGISTERED", "all ranks registered", launched, over},
          {ready_for_debuggers, "READY_FOR_DEBUGGERS", "process table complete", launched, over},
          {ft_checkpoint, "FT_CHECKPOINT", "checkpoint asked for", launched, over},
          {ft_continue, "FT_CONTINUE", "checkpoint written", launched, over},
          {ft_restart, "FT_RESTART", "snapshot read", {undef}, {}},
          {terminated, "TERMINATED", "all ranks ended", launched + refused + States{notified}, failed},
          {killed_by_cmd, "KILLED_BY_CMD", "all ranks ended, some on command", launched, failed},
          {notify_completed, "NOTIFY_COMPLETED", "slots freed", {terminated}, {}},
          {notified, "NOTIFIED", "end announced", {notify_completed}, {}},
          {debugger_detach, "DEBUGGER_DETACH", "debugger's job ended", {terminated}, {}},
          {all_jobs_complete, "ALL_JOBS_COMPLETE", "timeout", of_daemons + failed, quitting},
          {daemons_terminated, "DAEMONS_TERMINATED", "no daemon to wait for", of_daemons + failed, quitting},

          {non_zero_term, "NON_ZERO_TERM", "rank exited non-zero", launched, over},
          {aborted_by_sig, "ABORTED_BY_SIG", "rank died of a signal", launched, over},
          {aborted_wo_sync, "ABORTED_WO_SYNC", "rank exited without finalizing", launched, over},
          {called_abort, "CALLED_ABORT", "rank called abort", launched, over},
          {aborted, "ABORTED", "srun failed or a rank was lost", launched + of_daemons, ending},
          {failed_to_start, "FAILED_TO_START", "rank or daemon did not start", launched + of_daemons + on_a_daemon,
           ending},
          {failed_to_launch, "FAILED_TO_LAUNCH", "no rank of a node could be forked", {launch_apps}, over},
          {comm_failed, "COMM_FAILED", "connection to a daemon lost", of_daemons, ending},
          {heartbeat_failed, "HEARTBEAT_FAILED", "daemon's beats missed", of_daemons, ending},
          {sensor_bound_exceeded, "SENSOR_BOUND_EXCEEDED", "sensor tripped", launched + on_a_daemon, over},
          {abort_ordered, "ABORT_ORDERED", "another job failed", launched, over},
          {forced_exit, "FORCED_EXIT", "told to quit", of_daemons + failed, quitting},
          {never_launched, "NEVER_LAUNCHED", "no way to start daemons", {launch_daemons}, {}},
          {silent_abort, "SILENT_ABORT", "staged execution refused", {init_complete}, {}},
          {alloc_failed, "ALLOC_FAILED", "no allocation", {allocate}, {}},
          {map_failed, "MAP_FAILED", "ranks do not fit", {map}, {}},
          {cannot_launch, "CANNOT_LAUNCH", "no node is available", {map}, {}},

          {unterminated, "UNTERMINATED", "", {}, {}},
          {error, "ERROR", "", {}, {}},
          {dynamic, "DYNAMIC", "", {}, {}},
          {any, "ANY", "", {}, {}},
      }};
}

// Callers apply upstream's guard: a process at or past TERMINATED keeps its state unless it is restarted.
StateTable<ProcState> make_proc_table() {
  using enum ProcState;
  using States = std::vector<ProcState>;
  const States forked{running, registered, modex_ready};
  const States live = States{init} + forked + States{iof_complete, waitpid_fired};
  const States crashed{aborted, aborted_by_sig, term_wo_sync, term_non_zero, sensor_bound_exceeded};
  const States of_a_daemon{init, running};

  return {"orte.proc",
          {
              // Those that every rank takes come first, since rows are searched in order.
              {undef, "UNDEF", "", {}, {}},
              {init, "INIT", "mapped", {undef, restart}, {}},
              {running, "RUNNING", "forked", {init}, forked + States{iof_complete, waitpid_fired}},
              {registered, "REGISTERED", "connected to PMIx", {running, init}, {registered, modex_ready}},
              {terminated, "TERMINATED", "output closed and reaped", live, {}},
              {iof_complete, "IOF_COMPLETE", "output closed", live, {}},
              {waitpid_fired, "WAITPID_FIRED", "reaped", live, {}},
              {modex_ready, "MODEX_READY", "modex received", forked, {init, iof_complete, waitpid_fired}},

              {term_non_zero, "TERM_NON_ZERO", "exited non-zero", live, {}},
              {aborted_by_sig, "ABORTED_BY_SIG", "died of a signal", live, {}},
              {term_wo_sync, "TERM_WO_SYNC", "exited without finalizing", live, {}},
              {called_abort, "CALLED_ABORT", "called abort", live, {}},
              {killed_by_cmd, "KILLED_BY_CMD", "killed by its daemon", live, {}},
              {sensor_bound_exceeded, "SENSOR_BOUND_EXCEEDED", "sensor tripped", live, {}},
              {aborted, "ABORTED", "lost with its daemon", live, {}},
              {failed_to_launch, "FAILED_TO_LAUNCH", "could not be forked", live, {}},
              {failed_to_start, "FAILED_TO_START", "exec or agent failed", live, {}},
              {restart, "RESTART", "restart allowed", crashed + States{migrating}, {}},
              {migrating, "MIGRATING", "no node is free", {restart}, {}},
              {cannot_restart, "CANNOT_RESTART", "restarts used up", crashed, {}},

              {comm_failed, "COMM_FAILED", "connection closed", of_a_daemon, {}},
              {heartbeat_failed, "HEARTBEAT_FAILED", "beats missed", of_a_daemon, {}},
              {lifeline_lost, "LIFELINE_LOST", "lifeline closed", of_a_daemon, {}},
              {unable_to_send_msg, "UNABLE_TO_SEND_MSG", "next hop is gone", of_a_daemon, {}},
              {no_path_to_target, "NO_PATH_TO_TARGET", "no route", of_a_daemon, {}},
              {failed_to_connect, "FAILED_TO_CONNECT", "connect failed", of_a_daemon, {}},
              {peer_unknown, "PEER_UNKNOWN", "no address", of_a_daemon, {}},

              {terminate, "TERMINATE", "", {}, {}},
              {unterminated, "UNTERMINATED", "", {}, {}},
              {error, "ERROR", "", {}, {}},
              {dynamic, "DYNAMIC", "", {}, {}},
              {any, "ANY", "", {}, {}},
          }};
}

StateTable<AppState> make_app_table() {
  using enum AppState;
  return {"orte.app",
          {
              {undef, "UNDEF", "", {}, {}},
              {init, "INIT", "submitted", {undef}, {}},
              {all_mapped, "ALL_MAPPED", "ranks placed", {init}, {}},
              {running, "RUNNING", "all ranks forked", {all_mapped}, {completed}},
              {completed, "COMPLETED", "all ranks ended", {all_mapped, running}, {}},
          }};
}

StateTable<NodeState> make_node_table() {
  using enum NodeState;
  const std::vector<NodeState> known{unknown, down, up, reboot, do_not_use, not_included, added};
  return {"orte.node",
          {
              {undef, "UNDEF", "", {}, {}},
              {unknown, "UNKNOWN", "named", {undef}, {}},
              {up, "UP", "allocated or back in use", known, {}},
              {down, "DOWN", "marked down", known, {}},
              {reboot, "REBOOT", "marked as rebooting", known, {}},
              {do_not_use, "DO_NOT_USE", "held back from one mapping", known, {}},
              {not_included, "NOT_INCLUDED", "excluded", known, {}},
              {added, "ADDED", "added to the pool", known, {}},
              {dynamic, "DYNAMIC", "", {}, {}},
          }};
}

}  // namespace

template <class State>
StateTable<State>::StateTable(std::string_view name, const std::vector<Rule>& rules) : table_{name} {
  for (const Rule& rule : rules) {
    states_.push_back(rule.state);
    table_.states.push_back(rule.name);
    cause_of_state_.push_back(table_.causes.size());
    if (!rule.cause.empty()) table_.causes.push_back(rule.cause);
  }
  for (std::size_t to = 0; to < rules.size(); ++to) {
    for (const State from : rules[to].from) table_.rows.push_back({position_of(from), cause_of_state_[to], to});
    for (const State in : rules[to].ignored_in) {
      table_.rows.push_back({position_of(in), cause_of_state_[to], position_of(in)});
    }
  }
}

template <class State>
void StateTable<State>::enter(Context& os, std::string_view subject, State& state, State next) const {
  state = states_[table_.advance(os, subject, position_of(state), cause_of_state_[position_of(next)])];
}

template <class State>
std::size_t StateTable<State>::position_of(State state) const {
  return static_cast<std::size_t>(std::ranges::find(states_, state) - states_.begin());
}

template class StateTable<JobState>;
template class StateTable<ProcState>;
template class StateTable<AppState>;
template class StateTable<NodeState>;

const StateTable<JobState>& job_states() {
  static const auto table = make_job_table();
  return table;
}

const StateTable<ProcState>& proc_states() {
  static const auto table = make_proc_table();
  return table;
}

const StateTable<AppState>& app_states() {
  static const auto table = make_app_table();
  return table;
}

const StateTable<NodeState>& node_states() {
  static const auto table = make_node_table();
  return table;
}

}  // namespace launchsim::orte
