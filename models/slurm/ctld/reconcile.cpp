#include "models/slurm/ctld/reconcile.h"

#include <algorithm>

#include <fmt/core.h>

#include "models/slurm/ctld/agent.h"
#include "models/slurm/ctld/job_end.h"

namespace launchsim::slurm {
namespace {

void check_reported_job(Controller& ctld, NodeIndex node, JobId id) {
  const HostId host = ctld.config.nodes[node].host;
  Job* job = ctld.find_job(id);
  if (job != nullptr && job->is_active() && job->holding.positions->find(host)) {
    if (job->is_batch() && job->holding.batch_host == host) job->last_active = ctld.second();
  } else if (job != nullptr && (job->is_completing() || job->is_finished())) {
    const bool just_ended =
        !job->is_completing() && ctld.os.now() - job->ended.value_or(0s) < ctld.config.message_timeout;
    if (!just_ended) send_to_nodes(ctld, {host}, end_job_request(ctld, *job, msg::EndJob::Why::ended));
  } else {
    Job unknown{.id = id};
    send_to_nodes(ctld, {host}, end_job_request(ctld, job != nullptr ? *job : unknown, msg::EndJob::Why::orphan));
  }
}

void check_expected_job(Controller& ctld, NodeIndex node, Job& job, const std::vector<StepId>& reported) {
  const HostId host = ctld.config.nodes[node].host;
  const Time overdue =
      ctld.second() - ctld.config.batch_start_timeout - std::min<Duration>(ctld.config.message_timeout, 10s);
  if (job.is_batch() && job.holding.batch_host == host && job.last_active < overdue && job.started < overdue) {
    ctld.os.attribute_to(host);
    ctld.os.note(fmt::format("{} registers without the script of job {}", ctld.node_name(node), job.id));
    return lose_batch_script(ctld, job);
  }
  for (const Step& step : job.steps) {
    const bool just_made = whole_seconds(job.accounts[step.account].started) >= ctld.second();
    if (!just_made && step.positions->find(host) && std::ranges::find(reported, step.id) == reported.end()) {
      notify_step_client(ctld, step.srun, msg::StepMissing{host});
    }
  }
}

}  // namespace

void reconcile_jobs(Controller& ctld, NodeIndex node, const std::vector<StepId>& reported) {
  std::set<JobId> jobs;
  for (const StepId step : reported) jobs.insert(step.job);
  for (const JobId id : jobs) check_reported_job(ctld, node, id);

  for (const JobId id : std::vector(ctld.records->usage[node].jobs)) {
    Job& job = ctld.records->jobs.at(id);
    if (job.is_active()) check_expected_job(ctld, node, job, reported);
  }
}

}  // namespace launchsim::slurm
