#include "models/slurm/mpi/pmix/collectives.h"

#include <utility>

#include <fmt/core.h>

namespace launchsim::slurm::pmixp {

class Collectives::Instance final : public fence::Group {
 public:
  Instance(Collectives& owner, const fence::Algorithm& kind) : algorithm(kind), owner_(owner) {
    collective = kind.make(*this, owner.shape_);
  }

  Context& os() override { return owner_.host_.context(); }
  void send(fence::Member to, const fence::Packet& packet, Sent sent) override {
    owner_.transport_.send(to, CollectiveData{&algorithm, packet}, std::move(sent));
  }
  void broadcast(const fence::Packet& packet, Sent sent) override {
    owner_.transport_.broadcast(CollectiveData{&algorithm, packet}, std::move(sent));
  }
  void kill_step(std::string_view why) override { pmixp::kill_step(owner_.host_, owner_.step_, why); }

  void deliver(fence::Blob all) override {
    const Step& step = owner_.step_;
    if (all.nodes < owner_.shape_.members && step.is_news("early_fence")) {
      os().record(
          fact::Found{"early_fence", fmt::format("a PMIx tree fence ended on {} without hearing from any other node, "
                                                 "because TreeWidth ({}) exceeds the {} nodes",
                                                 os().host_name(os().host()), step.tree_width, owner_.shape_.members)});
    }
    release(pmix::Status::success, all);
  }

  void fail(fence::Failure failure) override {
    release(failure == fence::Failure::timed_out ? pmix::Status::timeout : pmix::Status::error, {});
  }

  const fence::Algorithm& algorithm;
  std::unique_ptr<fence::Collective> collective;
  Done done;

 private:
  void release(pmix::Status status, fence::Blob all) {
    if (done) owner_.agent_.then([waiting = std::exchange(done, {}), status, all] { waiting(status, all); });
  }

  Collectives& owner_;
};

Collectives::Collectives(MpiHost& host, const Step& step, std::uint32_t node, Agent& agent, Transport& transport)
    : host_(host),
      step_(step),
      shape_{node, step.layout().node_count(), step.tree_width, step.settings.direct, step.wide_tree_has_no_edges},
      agent_(agent),
      transport_(transport) {}

Collectives::~Collectives() = default;

const fence::Algorithm& Collectives::choose(bool has_data) const {
  return step_.settings.algorithm != nullptr ? *step_.settings.algorithm
                                             : *fence::find_algorithm(has_data ? "ring" : "tree");
}

void Collectives::connect_early() {
  for (const bool has_data : {true, false}) {
    if (const auto peer = choose(has_data).first_peer(shape_)) transport_.connect_early(*peer);
  }
}

Collectives::Instance& Collectives::instance(const fence::Algorithm& algorithm) {
  for (const auto& each : instances_) {
    if (&each->algorithm == &algorithm) return *each;
  }
  return *instances_.emplace_back(std::make_unique<Instance>(*this, algorithm));
}

void Collectives::contribute(const fence::Algorithm& algorithm, fence::Blob own, Done done) {
  Instance& chosen = instance(algorithm);
  chosen.done = std::move(done);
  chosen.collective->contribute(own);
}

void Collectives::receive(std::uint32_t from, const CollectiveData& data) {
  instance(*data.algorithm).collective->receive(from, data.packet);
}

std::optional<Time> Collectives::waiting_since() const {
  std::optional<Time> oldest;
  for (const auto& each : instances_) {
    if (const auto since = each->collective->waiting_since()) oldest = std::min(oldest.value_or(never), *since);
  }
  return oldest;
}

void Collectives::time_out(Time begun_before) {
  for (const auto& each : instances_) {
    if (each->collective->waiting_since().value_or(never) >= begun_before) continue;
    if (step_.is_news("timeout")) {
      const std::string text = fmt::format("a {} fence has timed out", each->algorithm.name);
      host_.context().note(text + "; the ranks in it get PMIX_ERR_TIMEOUT, and the step is not killed");
      print_plugin_error(host_, "pmix", text);
    }
    each->collective->time_out();
  }
}

void Collectives::add_waits(std::vector<Wait>& waits) const {
  for (const auto& each : instances_) {
    Wait wait{.what = fmt::format("the {} fence", each->algorithm.name), .peer = "slurmstepd"};
    for (const fence::Member member : each->collective->awaited()) wait.hosts.push_back(step_.layout().hosts()[member]);
    if (!wait.hosts.empty()) waits.push_back(std::move(wait));
  }
}

}  // namespace launchsim::slurm::pmixp
