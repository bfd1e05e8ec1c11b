// A World with no SimGrid under it, for driving machines in unit tests.
#pragma once

#include <string>
#include <vector>

#include "sim/world/world.h"

namespace launchsim::testing {

// Every transfer has its route to itself.
class PlainBackend final : public Backend {
 public:
  explicit PlainBackend(const NetworkSpec& network) : route_{2 * network.latency, network.bandwidth} {}

  void run(Schedule& schedule) override {
    schedule_ = &schedule;
    while (schedule.next_turn().seat != Turn::Seat::nobody) schedule.take_turn();
  }
  Route route(HostId /*from*/, HostId /*to*/) override { return route_; }
  void start_transfer(std::uint64_t transfer, HostId /*from*/, HostId /*to*/, Bytes size, Time now) override {
    schedule_->transfer_ended(transfer, now + route_.transit(size));
  }

 private:
  Route route_;
  Schedule* schedule_ = nullptr;
};

// Hosts are named n0, n1, ... and have four CPUs.
class Bench : private Observer {
 public:
  explicit Bench(std::size_t hosts, const RunSettings& settings = {})
      : cluster_(make_cluster(hosts)), backend_(cluster_.network), world(cluster_, backend_, settings) {
    world.observe(*this);
  }

  // Starts a command at time 0.
  void start(HostId host, std::string_view name, const MachineFactory& factory) {
    world.at(0s, [=, this] { world.start_process(host, {.name = name, .role = Role::command}, factory); });
  }
  // Calls `handler(event, fact)` for each event with that kind of fact.
  template <class Kind, class Handler>
  void on(Handler handler) {
    handlers_.emplace_back([handler](const Event& event) mutable {
      if (const auto* fact = std::get_if<Kind>(&event.fact)) handler(event, *fact);
    });
  }
  Ending run() {
    return world.run([](Time) {});
  }

 private:
  static Cluster make_cluster(std::size_t hosts) {
    Cluster cluster;
    for (std::size_t i = 0; i < hosts; ++i) cluster.hosts.push_back({.name = "n" + std::to_string(i), .cpus = 4});
    return cluster;
  }
  void observe(const Event& event) override {
    for (auto& handler : handlers_) handler(event);
  }

  Cluster cluster_;
  PlainBackend backend_;
  std::vector<std::function<void(const Event&)>> handlers_;

 public:
  World world;
};

}  // namespace launchsim::testing
