#include "models/slurm/ctld/requests.h"

#include "models/core/errors.h"
#include "models/slurm/ctld/admission.h"
#include "models/slurm/ctld/job_end.h"
#include "models/slurm/ctld/job_start.h"
#include "models/slurm/ctld/listing.h"
#include "models/slurm/ctld/node_health.h"
#include "models/slurm/ctld/operator_requests.h"
#include "models/slurm/ctld/scheduler.h"
#include "models/slurm/ctld/steps.h"

namespace launchsim::slurm {
namespace {

class RequestServer {
 public:
  RequestServer(Controller& ctld, Socket socket) : ctld_(ctld), socket_(socket), peer_(ctld.os.peer(socket)) {}

  void operator()(const msg::Submit& m) { answer(admit_job(ctld_, m)); }
  void operator()(const msg::CreateStep& m) { answer(create_step(ctld_, m)); }
  void operator()(const msg::LookUpStep& m) { answer(look_up_step(ctld_, m.id)); }
  void operator()(const msg::List& m) { answer(list_records(ctld_, m)); }
  void operator()(const msg::StepComplete& m) { answer(complete_step(ctld_, m)); }
  void operator()(const msg::CompleteAllocation& m) { answer(complete_job(ctld_, m.job, m.status)); }
  void operator()(const msg::KillJob& m) { answer(signal_job(ctld_, m)); }
  void operator()(const msg::CancelStep& m) { answer(signal_step(ctld_, m.id, m.signal)); }
  void operator()(const msg::Requeue& m) { answer(requeue_job(ctld_, m.job, m.hold)); }
  void operator()(const msg::Suspend& m) { answer(suspend_job(ctld_, m)); }
  void operator()(const msg::UpdateJob& m) { answer(update_job(ctld_, m)); }
  void operator()(const msg::UpdateNode& m) { answer(update_nodes(ctld_, m)); }
  void operator()(const msg::UpdatePartition& m) { answer(update_partition(ctld_, m)); }
  void operator()(const msg::Ping& /*m*/) { answer(Error::none); }
  void operator()(const msg::Takeover& /*m*/) { answer(Error::none); }

  void operator()(const msg::Reconfigure& /*m*/) {
    reconfigure(ctld_);
    answer(Error::none);
  }

  void operator()(const msg::JobReady& m) { answer(msg::ReturnCode{allocation_error(m.job), msg::job_ready_reply}); }

  void operator()(const msg::LookUpAllocation& m) {
    const Error error = allocation_error(m.job);
    if (error != Error::none) return answer(error);
    msg::Allocated found = allocation_of(*ctld_.find_job(m.job));
    found.name = msg::allocation_lookup_reply;
    answer(std::move(found));
  }

  void operator()(const msg::CompleteBatch& m) {
    Job* job = ctld_.find_job(m.job);
    // After a requeue, a report from the earlier attempt's node says nothing about this one.
    if (job != nullptr && job->holding.batch_host != peer_) return answer(Error::none);
    if (job != nullptr) close_batch_step(ctld_, *job, m.status);
    answer(complete_job(ctld_, m.job, m.status));
  }

  void operator()(const msg::Registration& m) {
    register_node(ctld_, ctld_.config.node_on(peer_), m);
    answer(msg::ReturnCode{Error::none, msg::registration_reply});
  }

  void operator()(const msg::EpilogComplete& m) {
    ctld_.os.close(socket_);
    if (finish_epilog(ctld_, m.job, ctld_.config.node_on(peer_), m.error)) schedule(ctld_);
  }

  template <class Other>
  void operator()(const Other& /*m*/) {
    throw Defect("slurmctld received a message that is not for it");
  }

 private:
  void answer(Error error) { answer(msg::ReturnCode{error}); }
  void answer(msg::Body body) { reply(ctld_.os, socket_, std::move(body)); }

  Error allocation_error(JobId id) {
    const Job* job = ctld_.find_job(id);
    if (job == nullptr) return Error::invalid_job;
    if (job->state == JobState::pending) return Error::job_pending;
    return job->is_finished() ? Error::already_done : Error::none;
  }

  Controller& ctld_;
  Socket socket_;
  HostId peer_;
};

}  // namespace

void serve_request(Controller& ctld, Socket socket, const msg::Body& request) {
  std::visit(RequestServer(ctld, socket), request);
}

}  // namespace launchsim::slurm
