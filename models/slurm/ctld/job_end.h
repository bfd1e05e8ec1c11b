// The ways in which a job's attempt ends, and the clean-up of its nodes (job_mgr.c, node_scheduler.c).
#pragma once

#include "models/slurm/ctld/controller.h"

namespace launchsim::slurm {

// `cause` leads to a final state, or to PENDING for a requeue.
void end_attempt(Controller& ctld, Job& job, JobCause cause, std::string_view reason = "None");

// srun or the batch script has finished. No status cancels the job.
Error complete_job(Controller& ctld, JobId id, std::optional<WaitStatus> status);
Error requeue_job(Controller& ctld, JobId id, bool hold);
void requeue_failed_launch(Controller& ctld, JobId id, std::uint32_t attempt);
void lose_batch_script(Controller& ctld, Job& job);
void fail_jobs_on(Controller& ctld, NodeIndex node);

// True if the job's clean-up is now over.
bool finish_epilog(Controller& ctld, JobId id, NodeIndex node, Error error);
// Asks again the nodes that have not finished.
void repeat_termination(Controller& ctld, Job& job);

msg::EndJob end_job_request(const Controller& ctld, const Job& job, msg::EndJob::Why why);

}  // namespace launchsim::slurm
