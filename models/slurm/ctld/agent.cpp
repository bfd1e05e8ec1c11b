#include "models/slurm/ctld/agent.h"

#include <algorithm>

#include "models/slurm/ctld/job_end.h"
#include "models/slurm/ctld/node_health.h"
#include "models/slurm/ctld/scheduler.h"
#include "models/slurm/rpc/tree.h"

namespace launchsim::slurm {
namespace {

constexpr Duration retry_period = 60s;  // RPC_RETRY_INTERVAL

// A watchdog collects the answers. It looks after 5 ms, and then at doubling intervals of up to a second.
Duration watchdog_delay(Duration elapsed) {
  Duration looked{};
  for (Duration pause = 5ms; looked <= elapsed; pause = std::min<Duration>(2 * pause, 1s)) looked += pause;
  return looked - elapsed;
}

struct Errand {
  Message request;
  Time sent;
  Callback done;
};

void dispatch(Controller& ctld, std::vector<HostId> hosts, Message request, Callback done);

// True if that finished some job's clean-up.
bool take_clean_nodes(Controller& ctld, const Errand& errand, const std::vector<NodeResult>& results) {
  const auto* end = unpack<msg::EndJob>(errand.request);
  bool finished = false;
  for (const NodeResult& result : results) {
    if (end != nullptr && result.error == Error::already_complete) {
      finished |= finish_epilog(ctld, end->job, ctld.config.node_on(result.host), Error::none);
    }
  }
  return finished;
}

void apply_results(Controller& ctld, const Errand& errand, const std::vector<NodeResult>& results) {
  std::vector<HostId> silent;
  for (const NodeResult& result : results) {
    const NodeIndex node = ctld.config.node_on(result.host);
    if (is_silence(result.error)) {
      silent.push_back(result.host);
      node_was_silent(ctld, node, whole_seconds(errand.sent));
    } else if (result.error == Error::duplicate_job) {
      drain_node(ctld, node, "Duplicate jobid");
    } else {
      node_responded(ctld, node);
    }
  }
  if (silent.empty()) return;

  if (const auto* launch = unpack<msg::Launch>(errand.request)) {
    requeue_failed_launch(ctld, launch->plan->id.job, launch->plan->tasks->attempt);
  } else if (unpack<msg::SignalTasks>(errand.request) || unpack<msg::TerminateTasks>(errand.request)) {
    std::ranges::sort(silent);
    ctld.idle_at(ctld.next_tick(1s, ctld.second() + retry_period), "RPC retry", [&ctld, errand, silent]() mutable {
      // The retry queue gives up on nodes that are DOWN.
      std::erase_if(silent, [&](HostId host) { return !ctld.records->nodes[ctld.config.node_on(host)].is_up(); });
      dispatch(ctld, std::move(silent), errand.request, {});
    });
  }
}

void dispatch(Controller& ctld, std::vector<HostId> hosts, Message request, Callback done) {
  if (hosts.empty()) return done ? done() : void();
  const Errand errand{request, ctld.os.now(), std::move(done)};
  send_by_tree(ctld.caller, HostRun::of(std::move(hosts)), std::move(request), 0s,
               [&ctld, errand](std::vector<NodeResult> results) {
                 if (!ctld.in_charge()) return;
                 if (take_clean_nodes(ctld, errand, results)) queue_schedule(ctld);
                 const Time now = ctld.os.now();
                 ctld.at(now + watchdog_delay(now - errand.sent), "agent watchdog",
                         [&ctld, errand, results = std::move(results)] {
                           apply_results(ctld, errand, results);
                           if (errand.done) errand.done();
                         });
               });
}

}  // namespace

void send_to_nodes(Controller& ctld, std::vector<HostId> hosts, msg::Body request, Callback done) {
  dispatch(ctld, std::move(hosts), pack(std::move(request)), std::move(done));
}

void notify_all_nodes(Controller& ctld, const msg::Body& notice, const Callback& done) {
  const Message message = pack(notice);
  const auto left = std::make_shared<std::size_t>(1);
  const auto count_down = [left, done](const Answer&) {
    if (--*left == 0 && done) done();
  };
  for (NodeIndex node = 0; node < ctld.config.nodes.size(); ++node) {
    if (ctld.records->nodes[node].state == NodeState::future) continue;
    ++*left;
    ctld.caller.notify({ctld.config.nodes[node].host, slurmd_port}, message, count_down);
  }
  count_down({});
}

void notify_job_client(Controller& ctld, const Job& job, msg::Body notice) {
  if (job.client) ctld.caller.notify(*job.client, pack(std::move(notice)));
}

void notify_step_client(Controller& ctld, const Address& srun, msg::Body notice) {
  if (ctld.site.notices_need_node_name && ctld.config.node_on(srun.host) == no_node) return;
  ctld.caller.notify(srun, pack(std::move(notice)));
}

}  // namespace launchsim::slurm
