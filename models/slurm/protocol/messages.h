// Slurm 22.05's messages, with the fields that decide anything.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "models/core/message.h"
#include "models/slurm/protocol/error.h"
#include "models/slurm/protocol/launch_plan.h"

namespace launchsim::slurm {

// Consecutive entries of a shared list, so that forwarding copies none.
struct HostRun {
  std::shared_ptr<const std::vector<HostId>> list;
  std::uint32_t first = 0;
  std::uint32_t count = 0;

  static HostRun of(std::vector<HostId> hosts);
  HostId head() const { return (*list)[first]; }
  HostRun part(std::uint32_t offset, std::uint32_t length) const { return {list, first + offset, length}; }
  HostRun rest() const { return part(1, count - 1); }
};

struct NodeResult {
  HostId host;
  Error error = Error::none;
  std::uint32_t tasks = 0;  // still running, where that was asked
};

// SIG_TERM_KILL: CONT and TERM, then KILL after KillWait.
inline constexpr Signal term_then_kill{991};

enum class SignalScope : std::uint8_t { steps, batch_shell, batch_and_steps };
enum class Table : std::uint8_t { config, jobs, steps, nodes, partitions };

namespace msg {

// clang-format off

// Replies.
struct ReturnCode {
  Error error = Error::none;
  std::string_view name = "RESPONSE_SLURM_RC";
  std::vector<NodeResult> nodes;  // from a slurmd: itself and all that it forwarded to
};
struct Allocated {
  std::string_view name = "RESPONSE_RESOURCE_ALLOCATION";
  JobId job;
  std::shared_ptr<const Allocation> allocation;  // null while the job is queued
  std::uint32_t attempt;
};
struct Submitted { static constexpr std::string_view name = "RESPONSE_SUBMIT_BATCH_JOB"; JobId job; };
struct StepCreated {
  std::string_view name = "RESPONSE_JOB_STEP_CREATE";
  StepId id;
  std::shared_ptr<const Layout> layout;
  Time credential_made;
};
struct Listing {
  std::string_view name = "RESPONSE_JOB_INFO";
  std::vector<std::string> lines;
  std::size_t records;
  std::optional<WaitStatus> job_status;  // if one job was asked for and it has ended
};

// To the controller.
struct Submit {
  enum class Purpose : std::uint8_t { allocate, allocate_now, batch, test };
  std::string_view name = "REQUEST_RESOURCE_ALLOCATION";
  Purpose purpose;
  std::shared_ptr<const JobRequest> request;
  CommandId command;
  std::optional<Address> client;
};
struct LookUpAllocation { static constexpr std::string_view name = "REQUEST_HET_JOB_ALLOC_INFO"; JobId job; };
struct JobReady { static constexpr std::string_view name = "REQUEST_JOB_READY"; JobId job; };
struct CreateStep {
  static constexpr std::string_view name = "REQUEST_JOB_STEP_CREATE";
  JobId job;
  std::shared_ptr<const StepRequest> request;
  Address srun;
};
struct LookUpStep { static constexpr std::string_view name = "REQUEST_STEP_LAYOUT"; StepId id; };
struct StepComplete {  // also up the completion tree
  static constexpr std::string_view name = "REQUEST_STEP_COMPLETE";
  StepId id;
  std::uint32_t first_node;
  std::uint32_t last_node;
  WaitStatus status;
};
struct CompleteAllocation {
  static constexpr std::string_view name = "REQUEST_COMPLETE_JOB_ALLOCATION";
  JobId job;
  std::optional<WaitStatus> status;  // nothing cancels the job
};
struct CompleteBatch { static constexpr std::string_view name = "REQUEST_COMPLETE_BATCH_SCRIPT"; JobId job; WaitStatus status; };
struct KillJob {
  static constexpr std::string_view name = "REQUEST_KILL_JOB";
  JobId job;
  Signal signal = Signal::kill;
  SignalScope scope = SignalScope::steps;
};
struct CancelStep { static constexpr std::string_view name = "REQUEST_CANCEL_JOB_STEP"; StepId id; Signal signal = Signal::kill; };
struct Requeue { static constexpr std::string_view name = "REQUEST_JOB_REQUEUE"; JobId job; bool hold; };
struct Suspend { static constexpr std::string_view name = "REQUEST_SUSPEND"; JobId job; bool resume; };
struct UpdateJob {
  static constexpr std::string_view name = "REQUEST_UPDATE_JOB";
  JobId job;
  std::optional<Duration> time_limit;
  std::optional<bool> hold;
  std::optional<bool> requeue;
  std::optional<std::string> partition;
};
struct UpdateNode {
  enum class To : std::uint8_t { down, drain, undrain, resume, idle };
  static constexpr std::string_view name = "REQUEST_UPDATE_NODE";
  std::vector<HostId> hosts;
  To state;
  std::string reason;
};
struct UpdatePartition {
  static constexpr std::string_view name = "REQUEST_UPDATE_PARTITION";
  std::string partition;
  std::optional<PartitionState> state;
  std::optional<std::uint32_t> min_nodes;
  std::optional<std::uint32_t> max_nodes;
  std::optional<Duration> max_time;
};
struct List {
  std::string_view name = "REQUEST_JOB_INFO";
  Table table;
  bool detailed;        // as scontrol shows it, in place of squeue or sinfo
  std::string subject;  // one job, node or partition; empty for all
};
struct Registration {
  static constexpr std::string_view name = "MESSAGE_NODE_REGISTRATION_STATUS";
  Time boot_time;
  std::vector<StepId> steps;
  Error status;
};
struct EpilogComplete { static constexpr std::string_view name = "MESSAGE_EPILOG_COMPLETE"; JobId job; Error error; };

// To any daemon.
struct Ping { static constexpr std::string_view name = "REQUEST_PING"; };
struct Reconfigure { static constexpr std::string_view name = "REQUEST_RECONFIGURE"; };
struct Shutdown { static constexpr std::string_view name = "REQUEST_SHUTDOWN"; bool nodes_too; };

// Between controllers.
struct Control { static constexpr std::string_view name = "REQUEST_CONTROL"; };
struct ControlStatus { static constexpr std::string_view name = "REQUEST_CONTROL_STATUS"; };
struct Takeover { static constexpr std::string_view name = "REQUEST_TAKEOVER"; };

// To slurmd, which passes some on to slurmstepd.
struct Forward {  // any of these, with the header that names who else is to get it
  std::string_view name;
  Message request;
  HostRun others;
  Duration timeout;
};
struct Register { static constexpr std::string_view name = "REQUEST_NODE_REGISTRATION_STATUS"; };
struct Launch { std::string_view name = "REQUEST_LAUNCH_TASKS"; std::shared_ptr<const LaunchPlan> plan; };
struct EndJob {
  enum class Why : std::uint8_t { ended, time_limit, orphan };
  std::string_view name = "REQUEST_TERMINATE_JOB";
  Why why;
  JobId job;
  Time sent;  // in whole seconds, as is the next
  Time job_started;
  std::shared_ptr<const HostPositions> positions;
  std::uint32_t node_count;
};
struct StepTimeLimit { static constexpr std::string_view name = "REQUEST_KILL_TIMELIMIT"; StepId id; };
struct SignalTasks {
  static constexpr std::string_view name = "REQUEST_SIGNAL_TASKS";
  StepId id;
  Signal signal;
  std::optional<SignalScope> whole_job;
};
struct TerminateTasks { static constexpr std::string_view name = "REQUEST_TERMINATE_TASKS"; StepId id; bool unknown_job = false; };
struct SuspendTasks { static constexpr std::string_view name = "REQUEST_SUSPEND_INT"; JobId job; bool resume; };
struct Reattach { static constexpr std::string_view name = "REQUEST_REATTACH_TASKS"; StepId id; StepClient client; };
struct StepStat { static constexpr std::string_view name = "REQUEST_JOB_STEP_STAT"; StepId id; };
struct ForwardData { static constexpr std::string_view name = "REQUEST_FORWARD_DATA"; StepId id; Message data; };

// To srun.
struct TasksLaunched { static constexpr std::string_view name = "RESPONSE_LAUNCH_TASKS"; std::uint32_t node; Error error; };
struct TasksExited {
  static constexpr std::string_view name = "MESSAGE_TASK_EXIT";
  std::uint32_t node;
  std::vector<Rank> ranks;
  WaitStatus status;
};
struct JobComplete { static constexpr std::string_view name = "SRUN_JOB_COMPLETE"; };
struct NodeFailed { static constexpr std::string_view name = "SRUN_NODE_FAIL"; HostId host; };
struct StepMissing { static constexpr std::string_view name = "SRUN_STEP_MISSING"; HostId host; };
struct WakeStep { static constexpr std::string_view name = "SRUN_STEP_SIGNAL"; };
struct PingSrun { static constexpr std::string_view name = "SRUN_PING"; };

// On a stdio stream.
struct StreamOpened { static constexpr std::string_view name = "SLURM_IO_INIT"; std::uint32_t node; };
struct StreamLine { static constexpr std::string_view name = "SLURM_IO_STDOUT"; Rank rank; std::string text; };
struct StreamTest { static constexpr std::string_view name = "SLURM_IO_CONNECTION_TEST"; };

using Body = std::variant<ReturnCode, Allocated, Submitted, StepCreated, Listing, Submit, LookUpAllocation, JobReady,
    CreateStep, LookUpStep, StepComplete, CompleteAllocation, CompleteBatch, KillJob, CancelStep, Requeue, Suspend,
    UpdateJob, UpdateNode, UpdatePartition, List, Registration, EpilogComplete, Ping, Reconfigure, Shutdown, Control,
    ControlStatus, Takeover, Forward, Register, Launch, EndJob, StepTimeLimit, SignalTasks, TerminateTasks,
    SuspendTasks, Reattach, StepStat, ForwardData, TasksLaunched, TasksExited, JobComplete, NodeFailed, StepMissing,
    WakeStep, PingSrun, StreamOpened, StreamLine, StreamTest>;

// clang-format on

// The names of messages that share a body with another.
inline constexpr std::string_view ping_reply = "RESPONSE_PING_SLURMD";
inline constexpr std::string_view job_ready_reply = "RESPONSE_JOB_READY";
inline constexpr std::string_view registration_reply = "RESPONSE_NODE_REGISTRATION";
inline constexpr std::string_view control_status_reply = "RESPONSE_CONTROL_STATUS";
inline constexpr std::string_view reattach_reply = "RESPONSE_REATTACH_TASKS";
inline constexpr std::string_view step_stat_reply = "RESPONSE_JOB_STEP_STAT";
inline constexpr std::string_view step_layout_reply = "RESPONSE_STEP_LAYOUT";
inline constexpr std::string_view allocation_lookup_reply = "RESPONSE_HET_JOB_ALLOCATION";
inline constexpr std::string_view will_run_reply = "RESPONSE_JOB_WILL_RUN";
inline constexpr std::string_view batch_launch = "REQUEST_BATCH_JOB_LAUNCH";

Submit submit(Submit::Purpose purpose, std::shared_ptr<const JobRequest> request, CommandId command,
              std::optional<Address> client = std::nullopt);
List list(Table table, bool detailed, std::string subject);
std::string_view listing_name(Table table);
std::string_view end_job_name(EndJob::Why why);

std::vector<std::string_view> all_names();

}  // namespace msg

Message pack(msg::Body body);
// Throws Defect if it is not one of Slurm's.
const msg::Body& body_of(const Message& message);

// Null if it is anything else.
const msg::Body* find_body(const Message& message);
template <class Type>
const Type* unpack(const Message& message) {
  return std::get_if<Type>(find_body(message));
}

}  // namespace launchsim::slurm
