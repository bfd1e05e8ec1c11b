// What the parts of a slurmd share.
#pragma once

#include <functional>
#include <map>
#include <set>

#include "models/slurm/rpc/controller_client.h"
#include "models/slurm/slurmd/credentials.h"
#include "models/slurm/stepd/slurmstepd.h"

namespace launchsim::slurm {

// SlurmdSpoolDir, through which a restarted slurmd finds the steps that outlived it.
struct Spool {
  bool has_run = false;
  Credentials credentials;
  std::vector<std::shared_ptr<StepSocket>> steps;
};

using Respond = std::function<void(Error)>;

class NodeDaemon {
 public:
  NodeDaemon(Context& context, const Installation& installation, Spool& spool_directory)
      : os(context), site(installation), config(site.config), spool(spool_directory), caller(os, site) {}

  const std::vector<std::shared_ptr<StepSocket>>& live_steps();
  StepSocket* find_step(StepId id);
  std::vector<StepSocket*> steps_of(JobId job);

  // Whether the job's prolog is running, or one of its slurmstepds is starting.
  bool is_launching(JobId job);
  void after_launches(JobId job, const Callback& then);

  void send_registration(Error status, OnAnswer done = {});
  // Prolog or Epilog, which has to be configured.
  void run_script(Operation script, const std::function<void(bool succeeded)>& done);

  Context& os;
  const Installation& site;
  const Config& config;
  Spool& spool;
  Caller caller;
  ControllerClient controller{caller};

  std::map<JobId, std::vector<Callback>> awaiting_prolog;
  std::map<ProcessId, Respond> starting_steps;
  std::set<JobId> ending_jobs;
};

}  // namespace launchsim::slurm
