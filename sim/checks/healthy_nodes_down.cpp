// healthy_node_down: a launcher gives up on a node that has power, a link and a running daemon.
#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "sim/checks/detector.h"
#include "sim/checks/process_group.h"

namespace launchsim {
namespace {

class HealthyNodesDown final : public Detector {
 public:
  explicit HealthyNodesDown(const Evidence& evidence) : evidence_(evidence) {}

  void observe(const Event& event) override {
    const auto* change = std::get_if<fact::Transition>(&event.fact);
    if (change == nullptr) return;
    if (change->lifecycle == "slurm.contact") {
      change->to == "NOT_RESPONDING" ? void(silent_.emplace(change->subject))
                                     : void(silent_.erase(std::string(change->subject)));
    }
    if (change->to != "DOWN") return;
    // Slurm also sets nodes DOWN when it is told to, and when they reboot.
    if (change->lifecycle == "slurm.node" && silent_.contains(change->subject)) judge(event, change->subject, "slurmd");
    if (change->lifecycle == "orte.node") judge(event, change->subject, "orted");
  }

  void conclude(const Json& /*result*/) override {
    if (!finding_) return;
    finding_->text = fmt::format("{} set {} DOWN, although {} was running there", judge_,
                                 describe_hosts(evidence_.catalog.hosts(), {blamed_.begin(), blamed_.end()}), daemon_);
    finding_->count = blamed_.size();
    evidence_.findings.add(*finding_);
  }

 private:
  void judge(const Event& event, std::string_view node, std::string_view daemon) {
    const World& world = evidence_.world;
    const auto host = evidence_.catalog.hosts().find(node);
    if (!host || world.cut(*host) || !evidence_.findings.any_fault()) return;
    const auto serves = [&](const ProcessInfo* process) {
      return process->name == daemon && !world.stopped(process->id);
    };
    if (std::ranges::none_of(world.processes_on(*host), serves)) return;
    blamed_.insert(*host);
    if (finding_) return;
    judge_ = event.process->name;
    daemon_ = daemon;
    const bool joined = world.reachable(*host, event.process->host) && world.reachable(event.process->host, *host);
    const char* cause = joined ? "it could be reached, but was not heard in time" : "the path to it was broken";
    finding_ = Finding{"healthy_node_down", {}, cause, event.time, CommandId::none, event.origin};
  }

  Evidence evidence_;
  std::set<std::string, std::less<>> silent_;
  std::set<HostId> blamed_;
  std::string_view judge_;
  std::string_view daemon_;
  std::optional<Finding> finding_;
};

}  // namespace

std::unique_ptr<Detector> detect_healthy_nodes_down(const Evidence& evidence) {
  return std::make_unique<HealthyNodesDown>(evidence);
}

}  // namespace launchsim
