#include "models/slurm/commands/submission.h"

namespace launchsim::slurm {
namespace {

void try_submitting(Context& os, ControllerClient& controller, const msg::Submit& submit, int retries, int retried,
                    const OnAnswer& done) {
  controller.call(submit, [=, &os, &controller](const Answer& answer) {
    if (answer.error != Error::try_again || retried == retries) return done(answer);
    os.after((retried + 1) * 1s, "submission retry",
             [=, &os, &controller] { try_submitting(os, controller, submit, retries, retried + 1, done); });
  });
}

}  // namespace

void submit_job(Context& os, ControllerClient& controller, const msg::Submit& submit, int retries,
                const OnAnswer& done) {
  try_submitting(os, controller, submit, retries, 0, done);
}

}  // namespace launchsim::slurm
