// Job steps: making them, signalling them and taking in their ends (step_mgr.c).
#pragma once

#include "models/slurm/ctld/controller.h"

namespace launchsim::slurm {

Step* find_step(Job& job, StepId id);  // null if it has ended

// StepCreated, or a ReturnCode. An srun that is told that the nodes are busy is woken when a step ends.
msg::Body create_step(Controller& ctld, const msg::CreateStep& create);
msg::Body look_up_step(Controller& ctld, StepId id);
Error signal_step(Controller& ctld, StepId id, Signal signal);
Error complete_step(Controller& ctld, const msg::StepComplete& complete);

// Puts a batch job's script on the books, and takes it off.
void open_batch_step(Controller& ctld, Job& job);
void close_batch_step(Controller& ctld, Job& job, WaitStatus status);

// The job goes on without this host.
void lose_steps_on(Controller& ctld, Job& job, HostId host);
void close_remaining_steps(Controller& ctld, Job& job);

}  // namespace launchsim::slurm
