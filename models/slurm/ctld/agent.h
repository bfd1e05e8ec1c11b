// The controller's own requests, and what it concludes from their answers (agent.c).
#pragma once

#include "models/slurm/ctld/controller.h"

namespace launchsim::slurm {

// What a call to one node counts for towards a shortcut. It is weighted, since each also wakes an actor.
inline constexpr std::uint64_t inputs_per_call = 25;

// `done` is called once the answers have been applied. Signals that go unanswered are sent again a minute later.
void send_to_nodes(Controller& ctld, std::vector<HostId> hosts, msg::Body request, Callback done = {});

// Singly, with no reply.
void notify_all_nodes(Controller& ctld, const msg::Body& notice, const Callback& done);

void notify_job_client(Controller& ctld, const Job& job, msg::Body notice);
void notify_step_client(Controller& ctld, const Address& srun, msg::Body notice);

}  // namespace launchsim::slurm
