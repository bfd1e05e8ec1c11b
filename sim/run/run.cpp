#include "sim/run/run.h"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "models/rank/file_system.h"
#include "sim/checks/inquest.h"
#include "sim/checks/invariants.h"
#include "sim/checks/outlook.h"
#include "sim/live/live_rank.h"
#include "sim/report/commands.h"
#include "sim/report/critical_path.h"
#include "sim/report/digest.h"
#include "sim/report/load.h"
#include "sim/report/resources.h"
#include "sim/report/story.h"
#include "sim/report/tally.h"
#include "sim/run/director.h"

namespace launchsim {
namespace {

constexpr std::uint64_t most_cpus_run_exactly = 4096;
constexpr std::uint64_t most_cpus_with_rank_actors = 1024;

std::uint64_t compute_cpus(const Hosts& hosts) {
  std::uint64_t cpus = 0;
  for (const HostId node : hosts.nodes()) cpus += hosts[node].cpus;
  return cpus;
}

bool has_long_job_stream(const Plan& plan) {
  constexpr std::size_t most_jobs_run_exactly = 100;
  return std::ranges::any_of(plan.launchers,
                             [](const Launcher* launcher) { return launcher->planned_jobs() > most_jobs_run_exactly; });
}

RankActors hosting_for(const Scenario& scenario, const RunOptions& options) {
  const bool small =
      compute_cpus(scenario.hosts()) <= most_cpus_with_rank_actors && !has_long_job_stream(scenario.plan());
  return options.rank_actors.value_or(small ? RankActors::each : RankActors::packed);
}

RunSettings settings_for(const Scenario& scenario, const RunOptions& options) {
  const bool small = compute_cpus(scenario.hosts()) <= most_cpus_run_exactly && !has_long_job_stream(scenario.plan());
  const Shortcuts if_small = options.searching ? Shortcuts::for_searches() : Shortcuts::for_small_runs();
  const Shortcuts usual = small ? if_small : Shortcuts::for_large_runs();
  return {scenario.plan().seed, scenario.plan().until, options.exact ? Shortcuts{} : usual};
}

void add_verdict(const Plan& plan, Json& result) {
  bool passed = true;
  for (const Json& fault : result["faults"]) passed = passed && !fault["fired_s"].is_null();
  Json verdicts = Json::array();
  for (const Expectation& expectation : plan.expectations) passed &= expectation.judge(result, verdicts.emplace_back());
  result["expectations"] = std::move(verdicts);
  result["passed"] = passed;
}

class EventLimit final : public Observer {
 public:
  explicit EventLimit(EventId most) : most_(most) {}

  void observe(const Event& event) override {
    if (event.id <= most_) return;
    throw InputError("the run has more than " + std::to_string(most_) +
                     " events; give it an `until`, or raise --max-events");
  }

 private:
  EventId most_;
};

void install_file_systems(const Hosts& hosts, World& world) {
  std::set<HostId> servers;
  for (const HostId node : hosts.nodes()) {
    const auto server = hosts[node].file_server;
    if (!server) continue;
    if (servers.insert(*server).second) world.install_daemon(*server, rank::file_server_name, rank::make_file_server);
    world.install_daemon(node, rank::file_client_name,
                         [at = *server](Context& os) { return rank::make_file_client(os, at); });
  }
  if (!servers.empty()) world.add_patience([](bool disturbed) { return disturbed ? rank::file_client_patience : 0ns; });
}

class Run {
 public:
  Run(Scenario& scenario, const RunOptions& options)
      : scenario_(scenario),
        limit_(options.max_events),
        backend_(make_simgrid_backend(scenario.hosts().cluster(), hosting_for(scenario, options))),
        world_(scenario.hosts().cluster(), *backend_, settings_for(scenario, options)),
        director_(scenario.plan(), world_),
        inquest_(world_, scenario, scenario.plan().until.has_value()),
        outlook_(world_, scenario) {
    sections_.push_back(make_digest());
    sections_.push_back(make_tally(scenario));
    sections_.push_back(make_command_log(scenario));
    sections_.push_back(make_story(scenario));
    sections_.push_back(make_load(scenario));
    if (options.critical_path) sections_.push_back(make_critical_path(scenario));
    // First, so that a trace holds the event that breaks an invariant.
    for (Observer* observer : options.observers) world_.observe(*observer);
    world_.observe(limit_);
    world_.observe(invariants_);
    world_.observe(director_);
    world_.observe(inquest_);
    if (scenario.programs().any_real()) world_.observe(live::LiveRank::stop_relay());
    for (const auto& section : sections_) world_.observe(*section);
    install_file_systems(scenario.hosts(), world_);
    for (Launcher* launcher : scenario.plan().launchers) launcher->install(world_, scenario);
  }

  Json execute() {
    Json result;
    const Ending ending = world_.run([&](Time end) {
      write(result, end);
      inquest_.inspect(director_.commands(), result);
      look_ahead();
    });
    inquest_.conclude(ending, result);
    outlook_.write(result, ending);
    add_verdict(scenario_.plan(), result);
    return result;
  }

  bool leaves_traces() const { return backend_->leaves_traces() || scenario_.programs().any_real(); }

 private:
  void look_ahead() {
    if (!scenario_.plan().until || scenario_.programs().any_real()) return;
    for (const ProcessId command : director_.commands()) {
      if (const ProcessInfo* process = world_.find(command)) outlook_.await(process->command);
    }
    if (outlook_.awaits_any()) outlook_.begin({&director_});
  }

  void write(Json& result, Time end) {
    const Plan& plan = scenario_.plan();
    result = {{"description", plan.description},           {"seed", plan.seed},      {"ended_s", to_seconds(end)},
              {"approximations", world_.approximations()}, {"jobs", Json::object()}, {"nodes", Json::object()}};
    plan.params.write(result["params"]);
    write_resources(scenario_.hosts(), "*", result["resources"]);
    for (const auto& section : sections_) section->write(result, end);
    for (Launcher* launcher : plan.launchers) launcher->report(world_, scenario_, result);
    result["repeatable"] = !scenario_.programs().any_real();
    result["ignored"] = plan.ignored;
  }

  Scenario& scenario_;
  EventLimit limit_;
  std::unique_ptr<Backend> backend_;
  World world_;
  Director director_;
  Inquest inquest_;
  Outlook outlook_;
  Invariants invariants_;
  std::vector<std::unique_ptr<Section>> sections_;
};

// Usually never freed: the process has no further use for the memory, and taking a million ranks apart takes seconds.
Run* current_run = nullptr;

}  // namespace

Json run_scenario(Scenario& scenario, const RunOptions& options) {
  ensure(can_run_scenario(), "a process can run only one scenario");
  current_run = new Run(scenario, options);
  Json result = current_run->execute();
  if (options.searching && !current_run->leaves_traces()) delete std::exchange(current_run, nullptr);
  return result;
}

bool can_run_scenario() { return current_run == nullptr; }

}  // namespace launchsim
