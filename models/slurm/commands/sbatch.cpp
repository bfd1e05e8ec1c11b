#include "models/slurm/commands/sbatch.h"

#include <fmt/core.h>

#include "models/slurm/commands/client.h"
#include "models/slurm/commands/submission.h"

namespace launchsim::slurm {
namespace {

constexpr int sbatch_retries = 15;
constexpr Duration longest_poll = 32s;

class Sbatch final : public Client {
 public:
  Sbatch(Context& os, const Installation& site, const Environment& inherited, SbatchOptions options)
      : Client(os, site, inherited), options_(std::move(options)), caller_(os, site) {}

  std::vector<Wait> waits() const override { return {controller_.wait_for(fmt::format("job {} to end", job_))}; }

 private:
  void run() override {
    using Purpose = msg::Submit::Purpose;
    os().record(fact::PhaseReached{Phase::allocate});
    const auto submit =
        msg::submit(options_.test_only ? Purpose::test : Purpose::batch, options_.job, os().self().command);
    submit_job(os(), controller_, submit, sbatch_retries, [this](const Answer& answer) {
      if (const auto* forecast = unpack<msg::Listing>(answer.reply)) {
        print(forecast->lines.front());
        return leave(0, "--test-only returns 0 if the job could run");
      }
      const auto* submitted = unpack<msg::Submitted>(answer.reply);
      if (submitted == nullptr) return fail(fmt::format("the job was not accepted: {}", describe(answer.error)));
      job_ = submitted->job;
      print(fmt::format("Submitted batch job {}", job_));
      options_.wait ? poll_after(2s) : leave(0, "without --wait, sbatch returns 0 once the job is queued");
    });
  }

  void poll_after(Duration pause) {
    const bool slows = pause < caller_.site.config.min_job_age / 2 && pause < longest_poll;
    os().idle_after(pause, "sbatch --wait", [this, next = slows ? 4 * pause : pause] {
      controller_.call(msg::list(Table::jobs, true, std::to_string(job_)), [this, next](const Answer& answer) {
        const auto* listing = unpack<msg::Listing>(answer.reply);
        if (answer.error == Error::invalid_job && !caller_.site.quirks.has(quirk::sbatch_wait_polls_for_ever))
          return fail(describe(answer.error));
        if (listing == nullptr || !listing->job_status) return poll_after(next);
        if (listing->job_status->signalled()) return leave(1, "sbatch --wait returns 1 if the script died of a signal");
        leave(listing->job_status->code(), "sbatch --wait returns the job's recorded exit code, whatever its state");
      });
    });
  }

  SbatchOptions options_;
  Caller caller_;
  ControllerClient controller_{caller_};
  JobId job_ = 0;
};

}  // namespace

Command sbatch_command(const Installation& site, SbatchOptions options) {
  return {"sbatch", [&site, options = std::move(options)](Context& os, const Environment& inherited) {
            return std::make_unique<Sbatch>(os, site, inherited, options);
          }};
}

}  // namespace launchsim::slurm
