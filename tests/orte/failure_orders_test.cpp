// Seeded storms of faults. An unlisted transition throws, so passing means that the tables cover every order met.
#include <algorithm>
#include <random>

#include <catch2/catch.hpp>

#include "models/orte/daemon/ssh.h"
#include "models/orte/mpirun/mpirun.h"
#include "models/orte/quirks.h"
#include "models/rank/program.h"
#include "tests/support/bench.h"

namespace launchsim::orte {
namespace {

constexpr std::uint32_t storm_hosts = 6;

std::shared_ptr<const Executable> program_of(const std::string& name, const std::vector<std::string>& lines) {
  rank::Program::Part part{"*", {}};
  for (const std::string& line : lines) part.steps.push_back(rank::parse_step(line));
  return std::make_shared<rank::Program>(name, std::vector{part});
}

class Storm {
 public:
  explicit Storm(std::uint32_t seed)
      : random_(seed), bench_(storm_hosts, {.seed = seed, .until = 20min}), request_(make_request()) {
    World& world = bench_.world;
    for (std::uint32_t host = 0; host < storm_hosts; ++host) world.install_daemon(HostId{host}, "sshd", make_sshd);
    world.add_patience([](bool) { return 10s; });
    bench_.start(HostId{0}, "mpirun", [this](Context& os) { return std::make_unique<Mpirun>(os, request_, account_); });
    bench_.on<fact::Exited>([this](const Event& event, const fact::Exited& exited) {
      if (event.process->name == "mpirun") status_ = exited.status;
    });
  }

  void add_faults() {
    for (std::uint32_t faults = 1 + below(4); faults > 0; --faults) {
      // Launch, wire-up and teardown are short, so most faults come early.
      bench_.world.at(100us * below(one_in(2) ? 6'000 : 50'000), [this] { strike(HostId{below(storm_hosts)}); });
    }
  }

  // If mpirun has not returned, it must be able to say what it waits for.
  std::optional<WaitStatus> run() {
    bench_.world.run([this](Time) {
      for (const ProcessInfo* process : bench_.world.processes_on(HostId{0})) {
        if (process->name == "mpirun" && !bench_.world.stopped(process->id))
          CHECK_FALSE(bench_.world.waits_of(process->id).empty());
      }
    });
    return status_;
  }

 private:
  std::uint32_t below(std::uint32_t bound) { return static_cast<std::uint32_t>(random_() % bound); }
  bool one_in(std::uint32_t odds) { return below(odds) == 0; }

  Request make_request() {
    static const auto child = program_of("child", {"mpi_init", "sleep 0.5s", "mpi_disconnect", "mpi_finalize"});
    static const std::array programs{
        program_of("plain", {"sleep 2s"}), program_of("mpi", {"mpi_init", "sleep 1s", "mpi_barrier", "mpi_finalize"}),
        program_of("modex", {"pmi_init", "put k 8B", "barrier", "get k all", "sleep 1s", "fence", "pmi_finalize"}),
        program_of("parent", {"mpi_init", "mpi_spawn child 1", "mpi_disconnect", "mpi_finalize"})};
    Request request{.apps = {{programs[below(programs.size())], 1 + below(storm_hosts)}},
                    .policy = {.by = one_in(2) ? MappingPolicy::By::node : MappingPolicy::By::slot}};
    for (std::uint32_t host = 0; host < storm_hosts; ++host)
      request.nodes.push_back({"n" + std::to_string(host), HostId{host}, 2});
    request.parameters = {.radix = 1 + below(5),
                          .no_tree_spawn = one_in(3),
                          .sigkill_timeout = below(3),
                          .startup_timeout = below(2),
                          .keepalive_time = one_in(2) ? 3U : 300U,
                          .abort_on_non_zero_status = !one_in(5),
                          .allowed_exit_without_sync = one_in(5),
                          .max_restarts = one_in(2) ? below(3) : 0,
                          .errmgr = one_in(2) ? "hnp" : "",
                          .sample_rate = one_in(4) ? 1U : 0U,
                          .forward_job_control = one_in(4)};
    request.timeout = one_in(5) ? 10s : 0s;
    request.continuous = one_in(8);
    request.find_program = [](const std::string&) { return child; };
    for (const Quirk& quirk : quirk::all) {
      if (one_in(5)) request.quirks.turn_off(quirk.name);
    }
    return request;
  }

  void strike(HostId host) {
    using enum Signal;
    static constexpr std::array signals{kill, kill, term, interrupt, stop, cont, tstp, usr1};
    static constexpr std::array mishaps{
        std::pair{Operation::exec, Mishap::Kind::missing}, std::pair{Operation::exec, Mishap::Kind::bad_format},
        std::pair{Operation::ssh, Mishap::Kind::fail}, std::pair{Operation::heartbeat, Mishap::Kind::fail}};
    World& world = bench_.world;
    if (one_in(10)) return world.power_off(host);
    if (one_in(10)) return world.set_cut(host, !world.cut(host));
    if (one_in(6)) {
      return world.add_mishap_rule(
          [host, mishap = mishaps[below(mishaps.size())]](Operation tried, HostId on, std::string_view) {
            return tried == mishap.first && on == host ? std::optional(Mishap{mishap.second}) : std::nullopt;
          });
    }
    std::vector<const ProcessInfo*> victims = world.processes_on(host);
    std::erase_if(victims, [](const ProcessInfo* process) { return process->name == "sshd"; });
    if (!victims.empty()) world.signal(victims[below(victims.size())]->id, signals[below(signals.size())]);
  }

  std::mt19937 random_;
  testing::Bench bench_;
  Request request_;
  std::shared_ptr<Account> account_ = std::make_shared<Account>();
  std::optional<WaitStatus> status_;
};

}  // namespace

TEST_CASE("with no fault, every configuration ends with 0") {
  for (std::uint32_t seed = 0; seed < 100; ++seed) {
    CAPTURE(seed);
    REQUIRE(Storm(seed).run() == WaitStatus::exited(0));
  }
}

TEST_CASE("no order of failures meets an unlisted transition or an unexplained hang") {
  constexpr std::uint32_t storms = 1000;
  for (std::uint32_t seed = Catch::rngSeed() * storms; seed < (Catch::rngSeed() + 1) * storms; ++seed) {
    CAPTURE(seed);
    Storm storm(seed);
    storm.add_faults();
    REQUIRE_NOTHROW(storm.run());
  }
}

}  // namespace launchsim::orte
