#include <map>

#include <fmt/core.h>

#include "models/core/overloaded.h"
#include "models/slurm/mpi/dialer.h"
#include "models/slurm/mpi/pmix/benchmarks.h"

namespace launchsim::slurm::pmixp {
namespace {

constexpr Duration timeout_tick = 1s;
constexpr Duration lost_connection_delay = 1s;  // libpmix holds the event back that long

class StepdHalf final : public StepdMpi, private pmix::ServerHost {
 public:
  StepdHalf(MpiHost& host, std::shared_ptr<const Step> step, std::uint32_t node)
      : host_(host),
        os_(host.context()),
        step_(std::move(step)),
        node_(node),
        server_(os_, *this),
        agent_([this] { watch_timeouts(); }),
        transport_(host, *step_, node, agent_, [this](std::uint32_t from, const Body& body) { receive(from, body); }),
        collectives_(host, *step_, node, agent_, transport_),
        benchmarks_(os_, *step_, node, transport_, collectives_),
        dialer_(os_),
        first_tick_(os_.now()) {
    server_.register_group(step_->group, node);
  }

  void before_tasks(const Callback& ready) override {
    agent_.handle([this, ready] {
      if (step_->settings.early && step_->settings.direct) collectives_.connect_early();
      agent_.then([this, ready] { benchmarks_.run(ready); });
    });
  }

  void task_started(std::uint32_t local, ProcessId process) override {
    processes_.resize(step_->layout().ranks_on(node_).size());
    processes_[local] = process;
    server_.register_client({step_->group, step_->layout().ranks_on(node_)[local]}, process);
  }
  void task_exited(std::uint32_t local, WaitStatus /*status*/) override {
    if (local < processes_.size()) server_.on_exit(processes_[local]);
  }
  void on_told(std::uint32_t local, const Message& message) override { server_.on_told(processes_[local], message); }
  void on_forwarded(const Message& data) override { transport_.on_forwarded(data); }

  std::vector<Wait> waits() const override {
    std::vector<Wait> all = server_.waits();
    collectives_.add_waits(all);
    if (requests_.empty()) return all;
    Wait& wait = all.emplace_back(Wait{.what = "a direct modex", .peer = "slurmstepd"});
    for (const auto& [number, request] : requests_) wait.hosts.push_back(step_->layout().hosts()[request.node]);
    return all;
  }

 private:
  struct Request {
    Time since;
    std::uint32_t node;
    ModexDone done;
  };

  void receive(std::uint32_t from, const Body& body) {
    std::visit(
        Overloaded{
            [](Hello) {},
            [&](const CollectiveData& data) { collectives_.receive(from, data); },
            [&](ModexRequest request) {
              server_.serve_modex({step_->group, request.rank}, [this, from, request](pmix::Status status, Bytes data) {
                agent_.handle([=, this] { transport_.send(from, ModexReply{request.number, status, data}); });
              });
            },
            [&](ModexReply reply) {
              if (const auto request = requests_.extract(reply.number)) request.mapped().done(reply.status);
            },
            [&](Ping ping) { benchmarks_.on_ping(ping); },
        },
        body);
  }

  void fence(const pmix::Fence& fence, FenceDone done) override {
    if (fence.kind != pmix::Fence::Kind::fence) return done(pmix::Status::not_supported, {});
    agent_.handle([this, &algorithm = collectives_.choose(fence.collect && fence.blob.size > 0), own = fence.blob,
                   done = std::move(done)] { collectives_.contribute(algorithm, own, done); });
  }

  void direct_modex(const pmix::Proc& target, ModexDone done) override {
    agent_.handle([this, rank = target.rank, done = std::move(done)] {
      const std::uint32_t node = step_->layout().node_of(rank);
      requests_.emplace(++last_request_, Request{os_.now(), node, done});
      transport_.send(node, ModexRequest{last_request_, rank});
    });
  }

  // The rank is never answered: the kill gets there first.
  void abort(const pmix::Proc& client, int status, Callback /*done*/) override {
    dialer_.ask(step_->abort_agent, std::make_shared<AbortStatus>(status),
                [this, rank = client.rank, status](const Message& /*echo*/) {
                  kill_step(host_, *step_, fmt::format("rank {} has aborted with status {}", rank, status));
                });
  }

  void client_lost(const pmix::Proc& client) override {
    if (std::exchange(lost_a_client_, true)) return;
    os_.after(lost_connection_delay, "lost connection", [this, rank = client.rank] {
      kill_step(host_, *step_, fmt::format("rank {} has ended without finalizing", rank));
    });
  }

  // Upstream compares whole seconds on a tick. Only the first tick that could find something is simulated.
  void watch_timeouts() {
    const Time since = std::min(collectives_.waiting_since().value_or(never),
                                requests_.empty() ? never : requests_.begin()->second.since);
    if (since == never) return os_.cancel(std::exchange(tick_, TimerId::none));
    if (tick_ != TimerId::none) return;
    const Time due = whole_seconds(since) + step_->settings.timeout + 1s + first_tick_ % timeout_tick;
    tick_ = os_.after(due - os_.now(), "PMIx timeout", [this] {
      tick_ = TimerId::none;
      agent_.handle([this] { time_out(whole_seconds(os_.now()) - step_->settings.timeout); });
    });
  }

  void time_out(Time begun_before) {
    collectives_.time_out(begun_before);
    while (!requests_.empty() && requests_.begin()->second.since < begun_before) {
      const Request request = requests_.extract(requests_.begin()).mapped();
      if (step_->is_news("modex timeout")) {
        const std::string text =
            fmt::format("a direct modex from {} has timed out", os_.host_name(step_->layout().hosts()[request.node]));
        os_.note(text);
        print_plugin_error(host_, "pmix", text);
      }
      request.done(pmix::Status::error);
    }
  }

  MpiHost& host_;
  Context& os_;
  std::shared_ptr<const Step> step_;
  std::uint32_t node_;
  pmix::Server server_;
  Agent agent_;
  Transport transport_;
  Collectives collectives_;
  Benchmarks benchmarks_;
  Dialer dialer_;
  std::vector<ProcessId> processes_;
  std::map<std::uint64_t, Request> requests_;
  std::uint64_t last_request_ = 0;
  Time first_tick_;
  TimerId tick_ = TimerId::none;
  bool lost_a_client_ = false;
};

}  // namespace

void kill_step(MpiHost& host, const Step& step, std::string_view why) {
  if (step.is_news("kill")) {
    host.context().note(fmt::format("the PMIx plugin kills the step: {}", why));
    print_plugin_error(host, "pmix", why);
  }
  host.kill_step();
}

std::unique_ptr<StepdMpi> make_stepd_half(MpiHost& host, std::shared_ptr<const Step> step, std::uint32_t node) {
  return std::make_unique<StepdHalf>(host, std::move(step), node);
}

}  // namespace launchsim::slurm::pmixp
