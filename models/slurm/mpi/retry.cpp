#include "models/slurm/mpi/retry.h"

namespace launchsim::slurm {

void retry(Context& os, Backoff backoff, const std::function<void(Outcome)>& attempt, Outcome done) {
  attempt([&os, backoff, attempt, done = std::move(done)](bool succeeded) {
    if (succeeded || backoff.tries <= 1) return done(succeeded);
    os.after(backoff.first_sleep, "send again", [&os, backoff, attempt, done] {
      retry(os, {backoff.tries - 1, 2 * backoff.first_sleep}, attempt, done);
    });
  });
}

void forward_with_retries(MpiHost& host, Backoff backoff, std::vector<HostId> to, const Message& data, Outcome done) {
  const auto left = std::make_shared<std::vector<HostId>>(std::move(to));
  const auto attempt = [&host, left, data](Outcome outcome) {
    host.forward_data(*left, data, [left, outcome = std::move(outcome)](std::vector<HostId> missed) {
      *left = std::move(missed);
      outcome(left->empty());
    });
  };
  retry(host.context(), backoff, attempt, std::move(done));
}

}  // namespace launchsim::slurm
