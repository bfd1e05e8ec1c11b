// One actor runs at a time. When the next turn is another's, it rings that actor's semaphore and blocks on its own,
// so the order of events is the World's and never depends on how SimGrid breaks ties.
#include "sim/network/simgrid_backend.h"

#include <algorithm>
#include <array>
#include <csignal>
#include <exception>
#include <unordered_map>
#include <utility>

#include <malloc.h>

#include "sim/network/flows.h"
#include "sim/network/platform.h"

namespace launchsim {
namespace {

#if defined(__SANITIZE_ADDRESS__)
constexpr bool sanitized = true;
#elif defined(__has_feature)
constexpr bool sanitized = __has_feature(address_sanitizer);
#else
constexpr bool sanitized = false;
#endif

constexpr unsigned director_stack_kib = 8192;  // it builds the result
constexpr unsigned actor_stack_kib = sanitized ? 1024 : 128;
// A guard page costs two of Linux's 65,530 memory mappings.
constexpr std::size_t most_guarded_actors = 25000;

// In a large cluster neighbouring hosts share an actor, since each switch to a seldom-used one misses the cache.
std::size_t hosts_per_actor(const Cluster& cluster) {
  constexpr std::size_t most_hosts_with_own_actors = 512;
  constexpr std::size_t actors_beyond_that = 16;
  return cluster.hosts.size() <= most_hosts_with_own_actors ? 1 : cluster.hosts.size() / actors_beyond_that;
}

std::size_t most_actors(const Cluster& cluster, RankActors rank_actors) {
  if (rank_actors == RankActors::shared) return 1;
  std::size_t actors = cluster.hosts.size() / hosts_per_actor(cluster);
  for (const Hardware& host : cluster.hosts) actors += rank_actors == RankActors::each ? host.cpus : 0;
  return actors;
}

// Most settings exist only once there is an Engine, and must be made before there is a zone.
std::unique_ptr<sg::Engine> make_engine(std::size_t actors) {
  std::string program = "launchsim";
  std::string quiet = "--log=root.thres:error";
  // AddressSanitizer does not follow SimGrid's own context switches.
  std::string contexts = sanitized ? "--cfg=contexts/factory:thread" : "--cfg=contexts/factory:raw";
  std::array<char*, 4> arguments{program.data(), quiet.data(), contexts.data(), nullptr};
  // Settings outlive their Engine, and the network model cannot be chosen twice.
  static bool configured = false;
  int count = configured ? 1 : arguments.size() - 1;
  // SimGrid would turn an interrupt into status 1.
  struct sigaction on_interrupt {};
  sigaction(SIGINT, nullptr, &on_interrupt);
  auto engine = std::make_unique<sg::Engine>(&count, arguments.data());
  sigaction(SIGINT, &on_interrupt, nullptr);
  if (!std::exchange(configured, true)) {
    // The default model multiplies latency by 13 and caps bandwidth, to mimic MPI over wide-area TCP.
    sg::Engine::set_config("network/model:CM02");
    sg::Engine::set_config("network/crosstraffic:0");
    sg::Engine::set_config("network/TCP-gamma:0");
  }
  if (actors > most_guarded_actors) {
    sg::Engine::set_config("contexts/guard-size:0");
    // Unguarded stacks come from calloc, which clears, and so makes resident, whatever it finds spare on the heap.
    mallopt(M_TOP_PAD, 0);
  }
  return engine;
}

class SimGridBackend final : public Backend {
 public:
  SimGridBackend(const Cluster& cluster, RankActors rank_actors)
      : engine_(make_engine(most_actors(cluster, rank_actors))),
        platform_(cluster),
        from_file_(cluster.network.topology == Topology::platform),
        rank_actors_(rank_actors),
        hosts_per_actor_(hosts_per_actor(cluster)),
        node_seats_(cluster.hosts.size() / hosts_per_actor_ + 1) {}

  void run(Schedule& schedule) override {
    schedule_ = &schedule;
    call(director_, "director", HostId{}, director_stack_kib);
    engine_->run();
    if (failure_) std::rethrow_exception(failure_);
  }

  Route route(HostId from, HostId to) override { return platform_.route(from, to); }

  void start_transfer(std::uint64_t transfer, HostId from, HostId to, Bytes size, Time now) override {
    if (platform_.share_port(from, to)) return schedule_->transfer_ended(transfer, now + route(from, to).transit(size));
    flows_.start(transfer, platform_.host(from), platform_.host(to), size, now);
  }

  void process_ended(const ProcessInfo& process) override {
    if (!has_own_actor(process)) return;
    auto ended = own_seats_.extract(process.id);
    if (ended && ended.mapped()) spare_seats_[process.host].push_back(std::move(ended.mapped()));
  }

  // SimGrid's clock cannot be set back, and its rounding depends on it. Reading a platform file needs a process that
  // has had no Engine.
  bool leaves_traces() const override { return flows_.used() || from_file_; }

 private:
  struct Seat {
    sg::SemaphorePtr bell = sg::Semaphore::create(0);
    bool retired = false;
  };
  using SeatPtr = std::shared_ptr<Seat>;

  bool has_own_actor(const ProcessInfo& process) const {
    return process.role == Role::command || (process.role == Role::rank && rank_actors_ == RankActors::each);
  }

  SeatPtr& seat_of(const ProcessInfo& process) {
    if (!has_own_actor(process)) return node_seats_[index_of(process.host) / hosts_per_actor_];
    SeatPtr& seat = own_seats_[process.id];
    if (seat) return seat;
    if (std::vector<SeatPtr>& spares = spare_seats_[process.host]; !spares.empty()) {
      seat = std::move(spares.back());
      spares.pop_back();
    }
    return seat;
  }

  // Gives the turn to a seat, whose actor starts the first time.
  void call(SeatPtr& seat, std::string_view name, HostId host, unsigned stack_kib) {
    if (seat) return seat->bell->release();
    seat = std::make_shared<Seat>();
    simgrid_api::start_actor(std::string(name), platform_.host(host), stack_kib, [this, mine = seat] { act(*mine); });
  }

  static void retire(const SeatPtr& seat) {
    if (!seat) return;
    seat->retired = true;
    seat->bell->release();
  }

  void act(Seat& mine) {
    try {
      while (take_turns(mine)) {
        mine.bell->acquire();
        if (mine.retired) return;
      }
    } catch (const std::exception&) {
      failure_ = std::current_exception();
    }
    // In one simcall, since each costs a round of the scheduler.
    simgrid::kernel::actor::simcall_answered([this] {
      retire(director_);
      for (const SeatPtr& seat : node_seats_) retire(seat);
      for (const auto& [process, seat] : own_seats_) retire(seat);
      for (const auto& [host, spares] : spare_seats_) std::ranges::for_each(spares, retire);
    });
  }

  // Returns true once it has passed the turn on, and false if the run is over.
  bool take_turns(const Seat& mine) {
    while (true) {
      const Turn turn = schedule_->next_turn();
      if (turn.seat == Turn::Seat::nobody) return false;
      if (!flows_.advance_to(turn.at, *schedule_)) continue;
      if (turn.seat == Turn::Seat::director && director_.get() != &mine) {
        director_->bell->release();
        return true;
      }
      if (turn.seat == Turn::Seat::process && rank_actors_ != RankActors::shared) {
        if (SeatPtr& seat = seat_of(*turn.process); seat.get() != &mine) {
          call(seat, turn.process->name, turn.process->host, actor_stack_kib);
          return true;
        }
      }
      schedule_->take_turn();
    }
  }

  std::unique_ptr<sg::Engine> engine_;
  Platform platform_;
  bool from_file_;
  Flows flows_;
  RankActors rank_actors_;
  Schedule* schedule_ = nullptr;
  SeatPtr director_;
  std::size_t hosts_per_actor_;
  std::vector<SeatPtr> node_seats_;  // a host's daemons share an actor
  std::unordered_map<ProcessId, SeatPtr> own_seats_;
  std::unordered_map<HostId, std::vector<SeatPtr>> spare_seats_;  // actors whose process has ended, for the next
  std::exception_ptr failure_;
};

}  // namespace

std::unique_ptr<Backend> make_simgrid_backend(const Cluster& cluster, RankActors rank_actors) {
  return std::make_unique<SimGridBackend>(cluster, rank_actors);
}

}  // namespace launchsim
