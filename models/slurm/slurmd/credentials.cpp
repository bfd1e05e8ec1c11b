#include "models/slurm/slurmd/credentials.h"

#include <algorithm>
#include <utility>

namespace launchsim::slurm {

Error Credentials::accept(StepId step, Time made, Time now, Duration life) {
  if (now > made + life) return Error::credential_expired;
  notice_reissue(step.job, made);
  if (is_revoked(step.job, made)) return Error::credential_revoked;
  auto& accepted = jobs_[step.job].accepted;
  std::erase_if(accepted, [&](const auto& credential) { return now > credential.second + life; });
  if (std::ranges::count(accepted, std::pair{step.step, made}) > 0) return Error::credential_replayed;
  accepted.emplace_back(step.step, made);
  return Error::none;
}

void Credentials::notice_reissue(JobId job, Time made) {
  const auto found = jobs_.find(job);
  if (found != jobs_.end() && found->second.revoked && made > *found->second.revoked) jobs_.erase(found);
}

bool Credentials::is_revoked(JobId job, Time made) const {
  const auto found = jobs_.find(job);
  return found != jobs_.end() && found->second.revoked >= made;
}

bool Credentials::first_use(JobId job) { return !std::exchange(jobs_[job].used, true); }

void Credentials::revoke(JobId job, Time at, Time job_started) {
  Record& record = jobs_[job];
  if (record.revoked >= job_started) return;
  record.revoked = at;
  record.expiry = never;
}

void Credentials::forget_after(JobId job, Time expiry, Time now) {
  std::erase_if(jobs_, [&](const auto& entry) { return entry.second.expiry < now; });
  if (const auto found = jobs_.find(job); found != jobs_.end()) found->second.expiry = expiry;
}

}  // namespace launchsim::slurm
