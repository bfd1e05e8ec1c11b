#include "models/slurm/ctld/node_health.h"

#include <fmt/core.h>

#include "models/slurm/ctld/job_end.h"
#include "models/slurm/ctld/reconcile.h"
#include "models/slurm/ctld/scheduler.h"

namespace launchsim::slurm {
namespace {

void set_contact(Controller& ctld, NodeIndex index, Flag silent) {
  Node& node = ctld.records->nodes[index];
  if (node.not_responding == silent) return;
  contact_lifecycle.advance(ctld.os, ctld.node_name(index), node.not_responding, silent);
  ctld.changed(index);
}

void undrain(Controller& ctld, NodeIndex index) {
  Node& node = ctld.records->nodes[index];
  drain_lifecycle.advance(ctld.os, ctld.node_name(index), node.drain, Flag::clear);
  if (node.state != NodeState::down) node.reason.clear();
  ctld.changed(index);
}

bool may_return(const Config& config, const Node& node) {
  return node.state == NodeState::down &&
         (config.return_to_service == 2 || (config.return_to_service == 1 && node.reason == silence_reason));
}

void judge_registration(Controller& ctld, NodeIndex index, Error status) {
  Node& node = ctld.records->nodes[index];
  const std::string shortfall = hardware_shortfall(ctld, index);
  node.invalid_registration = !shortfall.empty();
  const bool rebooted = node.last_response && node.boot_time > node.last_response;
  if (node.invalid_registration) {
    if (node.state != NodeState::down) drain_node(ctld, index, shortfall);
  } else if (status == Error::prolog_failed) {
    drain_node(ctld, index, "Prolog error");
  } else if (node.state == NodeState::unknown || node.state == NodeState::future ||
             (may_return(ctld.config, node) && (!rebooted || ctld.config.return_to_service == 2))) {
    return_node_to_service(ctld, index);
  } else if (rebooted && ctld.config.return_to_service != 2) {
    set_node_down(ctld, index, "Node unexpectedly rebooted");
  }
}

Error update_node(Controller& ctld, NodeIndex index, const msg::UpdateNode& update) {
  using To = msg::UpdateNode::To;
  Node& node = ctld.records->nodes[index];
  switch (update.state) {
    case To::down:
      node.reason.clear();
      set_node_down(ctld, index, update.reason);
      return Error::none;
    case To::drain:
      drain_node(ctld, index, update.reason);
      node.reason = update.reason;
      return Error::none;
    case To::undrain:
      if (node.drain == Flag::clear || node.invalid_registration) return Error::invalid_node_state;
      break;
    case To::resume:
    case To::idle: {
      const bool out = node.state == NodeState::down || node.state == NodeState::future;
      if (node.invalid_registration || (update.state == To::resume && !out && node.drain == Flag::clear)) {
        return Error::invalid_node_state;
      }
      if (!out) break;
      // It takes no jobs until the next ping round has heard from it.
      return_node_to_service(ctld, index);
      set_contact(ctld, index, Flag::set);
      node.last_response = ctld.second();
      node.boot_time.reset();
    }
  }
  undrain(ctld, index);
  return Error::none;
}

}  // namespace

void node_responded(Controller& ctld, NodeIndex index) {
  Node& node = ctld.records->nodes[index];
  node.last_response = ctld.second();
  set_contact(ctld, index, Flag::clear);
  if (node.state == NodeState::unknown || (may_return(ctld.config, node) && !node.invalid_registration)) {
    return_node_to_service(ctld, index);
  }
}

void node_was_silent(Controller& ctld, NodeIndex index, Time asked) {
  const Node& node = ctld.records->nodes[index];
  if (node.not_responding == Flag::set || node.last_response >= asked) return;
  ctld.os.attribute_to(ctld.config.nodes[index].host);
  set_contact(ctld, index, Flag::set);
}

void drain_node(Controller& ctld, NodeIndex index, std::string_view reason) {
  Node& node = ctld.records->nodes[index];
  if (node.drain == Flag::set) return;
  ctld.os.note(fmt::format("slurmctld drains {}: {}", ctld.node_name(index), reason));
  drain_lifecycle.advance(ctld.os, ctld.node_name(index), node.drain, Flag::set);
  node.reason = reason;
  ctld.changed(index);
}

void set_node_down(Controller& ctld, NodeIndex index, std::string_view reason) {
  Node& node = ctld.records->nodes[index];
  if (node.reason.empty() || node.reason == silence_reason) node.reason = reason;
  if (node.state != NodeState::down) {
    ctld.os.note(fmt::format("slurmctld sets {} DOWN: {}", ctld.node_name(index), reason));
  }
  ctld.advance(index, NodeCause::go_down);
  ctld.directory.first_down.try_emplace(index, ctld.os.now());
  fail_jobs_on(ctld, index);
}

void return_node_to_service(Controller& ctld, NodeIndex index) {
  Node& node = ctld.records->nodes[index];
  if (node.state == NodeState::down) ctld.os.note(fmt::format("{} returns to service", ctld.node_name(index)));
  ctld.advance(index, NodeCause::come_up);
  if (ctld.records->usage[index].running > 0) ctld.advance(index, NodeCause::allocate);
  if (node.drain == Flag::clear) node.reason.clear();
}

std::string hardware_shortfall(const Controller& ctld, NodeIndex node) {
  if (ctld.config.config_overrides) return {};
  const NodeConfig& promised = ctld.config.nodes[node];
  const Hardware& found = ctld.os.hardware(promised.host);
  if (found.cpus < promised.cpus) return "Low CPUs";
  if (found.memory < promised.memory) return "Low RealMemory";
  return found.tmp_disk < promised.tmp_disk ? "Low TmpDisk" : "";
}

void register_node(Controller& ctld, NodeIndex index, const msg::Registration& registration) {
  Node& node = ctld.records->nodes[index];
  const bool took_jobs = node.takes_jobs();
  const bool new_boot = std::exchange(node.boot_time, registration.boot_time) != registration.boot_time;
  reconcile_jobs(ctld, index, registration.steps);
  set_contact(ctld, index, Flag::clear);
  judge_registration(ctld, index, registration.status);
  node.last_response = ctld.second();
  if (new_boot) ctld.changed(index);
  if (!took_jobs && node.takes_jobs()) queue_schedule(ctld);
}

Error update_nodes(Controller& ctld, const msg::UpdateNode& update) {
  Error outcome = Error::none;
  for (const HostId host : update.hosts) {
    const NodeIndex node = ctld.config.node_on(host);
    const Error error = node == no_node ? Error::invalid_node : update_node(ctld, node, update);
    if (error != Error::none) outcome = error;
  }
  queue_schedule(ctld);
  return outcome;
}

}  // namespace launchsim::slurm
