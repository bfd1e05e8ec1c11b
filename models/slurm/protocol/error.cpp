#include "models/slurm/protocol/error.h"

namespace launchsim::slurm {

std::string_view describe(Error error) {
  switch (error) {
    case Error::none:
      return "no error";
    case Error::try_again:
      return "the job table is full";
    case Error::connection:
      return "the connection failed";
    case Error::receive:
      return "the connection broke before the answer";
    case Error::controller_connection:
      return "no controller can be reached";
    case Error::invalid_partition:
      return "there is no such partition";
    case Error::no_default_partition:
      return "no partition was named and none is the default";
    case Error::too_many_cpus:
      return "it asks for more CPUs than there are";
    case Error::invalid_node_count:
      return "the node count is outside the limits";
    case Error::script_missing:
      return "the job has no batch script";
    case Error::duplicate_job:
      return "the node is already running this job";
    case Error::not_top_priority:
      return "an earlier job is waiting";
    case Error::node_config_unavailable:
      return "no set of nodes could ever satisfy it";
    case Error::partition_config_unavailable:
      return "it exceeds the partition's size or limits";
    case Error::nodes_busy:
      return "the nodes are busy";
    case Error::invalid_job:
      return "there is no such job or step";
    case Error::invalid_node:
      return "there is no such node";
    case Error::in_transition:
      return "the job is not running yet";
    case Error::already_done:
      return "the job has already ended";
    case Error::job_pending:
      return "the job is pending";
    case Error::bad_task_count:
      return "it has more tasks than MaxTasksPerNode allows";
    case Error::standby:
      return "the controller is on standby";
    case Error::invalid_node_state:
      return "the node cannot go to that state";
    case Error::disabled:
      return "the job does not allow it";
    case Error::dependency:
      return "its dependency is not met";
    case Error::batch_only:
      return "only a batch job allows it";
    case Error::job_held:
      return "the job is held";
    case Error::invalid_time_limit:
      return "the time limit exceeds the partition's";
    case Error::node_not_available:
      return "nodes that it needs are down or drained";
    case Error::partition_not_available:
      return "the partition takes no new jobs";
    case Error::not_pending:
      return "the job is no longer pending";
    case Error::not_suspended:
      return "the job is not suspended";
    case Error::partition_down:
      return "the partition is down";
    case Error::already_complete:
      return "the node has nothing left of the job";
    case Error::credential_expired:
      return "the credential has expired";
    case Error::credential_revoked:
      return "the credential was revoked";
    case Error::credential_replayed:
      return "the credential was used before";
    case Error::stdio_connection:
      return "slurmstepd could not reach srun's stdio port";
    case Error::prolog_failed:
      return "the prolog failed";
    case Error::epilog_failed:
      return "the epilog failed";
    case Error::step_not_running:
      return "the step is not running";
    case Error::socket_timeout:
      return "no answer came in time";
    case Error::zero_bytes:
      return "the connection closed without an answer";
  }
  return {};
}

bool is_silence(Error error) {
  return error == Error::connection || error == Error::receive || error == Error::controller_connection ||
         error == Error::socket_timeout || error == Error::zero_bytes;
}

}  // namespace launchsim::slurm
