// Reaching whichever controller is in charge (slurm_protocol_api.c).
#pragma once

#include "models/slurm/rpc/caller.h"

namespace launchsim::slurm {

class ControllerClient {
 public:
  explicit ControllerClient(Caller& caller) : caller_(caller) {}

  // Connecting is retried, and so is a standby controller. A request that was sent and not answered is not.
  void call(msg::Body request, OnAnswer done = {});
  void notify(msg::Body notice);

  Wait wait_for(std::string what) const;

 private:
  struct Attempt {
    Message request;
    OnAnswer done;
    bool expects_reply;
    Time began;
    std::uint32_t pass = 0;
    std::size_t controller = 0;
  };

  void begin_pass(Attempt attempt);
  void connect(const Attempt& attempt);
  void on_answer(Attempt attempt, const Answer& answer);

  Caller& caller_;
  bool use_backup_ = false;
};

}  // namespace launchsim::slurm
