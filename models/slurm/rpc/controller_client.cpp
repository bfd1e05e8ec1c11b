#include "models/slurm/rpc/controller_client.h"

namespace launchsim::slurm {

void ControllerClient::call(msg::Body request, OnAnswer done) {
  begin_pass({pack(std::move(request)), std::move(done), true, whole_seconds(caller_.os.now())});
}

void ControllerClient::notify(msg::Body notice) {
  begin_pass({pack(std::move(notice)), {}, false, whole_seconds(caller_.os.now())});
}

Wait ControllerClient::wait_for(std::string what) const {
  return {std::move(what), {}, "slurmctld", caller_.site.config.controllers};
}

void ControllerClient::begin_pass(Attempt attempt) {
  attempt.controller = use_backup_ ? 1 : 0;
  connect(attempt);
}

void ControllerClient::connect(const Attempt& attempt) {
  const Config& config = caller_.site.config;
  const Address to{config.controllers[attempt.controller], controller_port};
  OnAnswer done = [this, attempt](const Answer& answer) { on_answer(attempt, answer); };
  if (!attempt.expects_reply) return caller_.notify(to, attempt.request, std::move(done));
  caller_.call(to, attempt.request, config.message_timeout, std::move(done));
}

void ControllerClient::on_answer(Attempt attempt, const Answer& answer) {
  const Config& config = caller_.site.config;
  Context& os = caller_.os;
  if (answer.unconnected) {
    if (++attempt.controller < config.controllers.size()) return connect(attempt);
    use_backup_ = false;
    if (++attempt.pass < config.message_timeout / 1s) {
      os.after(1s, "controller connect retry", [this, attempt] { begin_pass(attempt); });
    } else if (attempt.done) {
      attempt.done({Error::controller_connection, nullptr, answer.unconnected});
    }
    return;
  }

  use_backup_ = attempt.controller > 0;
  const Duration half_timeout = whole_seconds(config.slurmctld_timeout / 2);
  if (answer.error == Error::standby && attempt.expects_reply &&
      whole_seconds(os.now()) - attempt.began < config.slurmctld_timeout + half_timeout) {
    attempt.pass = 0;
    os.after(half_timeout, "wait for takeover", [this, attempt] {
      use_backup_ = false;
      begin_pass(attempt);
    });
  } else if (attempt.done) {
    attempt.done(answer);
  }
}

}  // namespace launchsim::slurm
