// What one node remembers of job credentials (slurm_cred.c). All times are whole seconds.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "models/slurm/protocol/error.h"
#include "models/slurm/protocol/job_request.h"

namespace launchsim::slurm {

class Credentials {
 public:
  // Checks age, revocation and replay, in that order.
  Error accept(StepId step, Time made, Time now, Duration life);
  // A credential newer than the revocation belongs to a new attempt, so the job is forgotten.
  void notice_reissue(JobId job, Time made);
  bool is_revoked(JobId job, Time made) const;
  // True once in each attempt: the prolog is due.
  bool first_use(JobId job);

  void revoke(JobId job, Time at, Time job_started);
  // The job's steps are gone, so the record need only outlast its credentials.
  void forget_after(JobId job, Time expiry, Time now);

 private:
  struct Record {
    bool used = false;
    std::optional<Time> revoked;
    Time expiry = never;
    std::vector<std::pair<std::uint32_t, Time>> accepted;  // step and when its credential was made
  };

  std::map<JobId, Record> jobs_;
};

}  // namespace launchsim::slurm
