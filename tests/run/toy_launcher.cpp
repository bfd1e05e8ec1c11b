#include "tests/run/toy_launcher.h"

#include <csignal>
#include <set>

#include <catch2/catch.hpp>

#include "sim/run/children.h"
#include "tests/support/scripted_machine.h"

namespace launchsim::testing {
namespace {

constexpr Port toy_port{7000};

struct ToyLaunch {
  std::shared_ptr<const Executable> program;
  std::shared_ptr<const TaskGroup> group;
  CommandId command;
  std::uint32_t node;
};

template <class Body>
struct ToyMessage final : Payload {
  explicit ToyMessage(Body content) : body(std::move(content)) {}
  std::string_view name() const override { return "TOY"; }
  Bytes size() const override { return 4096; }
  Body body;
};

class ToyDaemon final : public Machine, SocketHandler {
 public:
  using Machine::Machine;

  void on_start() override { os().listen(toy_port, *this); }

  void on_message(Socket socket, const Message& message) override {
    const ToyLaunch& launch = message_as<ToyMessage<ToyLaunch>>(message)->body;
    client_ = socket;
    for (const Rank rank : launch.group->layout->ranks_on(launch.node)) {
      if (os().attempt(Operation::exec, os().host(), launch.program->name())) {
        highest_ = 127;
        continue;
      }
      os().busy(scaled(1ms, os().draw("fork")));
      ranks_.insert(os().spawn({launch.program->name(), Role::rank, rank, launch.command},
                               [&](Context& child) { return launch.program->instantiate(child, launch.group, rank); }));
    }
    report_if_done();
  }

  void on_child_exit(ProcessId child, WaitStatus status) override {
    ranks_.erase(child);
    highest_ = std::max(highest_, status.shell_code());
    report_if_done();
  }

  std::vector<Wait> waits() const override { return {{"its ranks", {ranks_.begin(), ranks_.end()}}}; }

 private:
  void report_if_done() {
    if (ranks_.empty()) os().send(client_, std::make_shared<ToyMessage<int>>(highest_));
  }

  Socket client_ = Socket::none;
  std::set<ProcessId> ranks_;
  int highest_ = 0;
};

class ToyRun final : public Machine, SocketHandler {
 public:
  ToyRun(Context& context, std::shared_ptr<const Executable> program, std::vector<HostId> nodes)
      : Machine(context), program_(std::move(program)), awaited_(std::move(nodes)) {}

  void on_start() override {
    std::vector<std::uint32_t> node_of_rank;
    for (std::uint32_t node = 0; node < awaited_.size(); ++node) {
      node_of_rank.insert(node_of_rank.end(), os().hardware(awaited_[node]).cpus, node);
    }
    const auto group = std::make_shared<TaskGroup>(TaskGroup{std::make_shared<Layout>(awaited_, node_of_rank)});
    os().record(fact::Placed{group->layout.get()});
    for (std::uint32_t node = 0; node < awaited_.size(); ++node) {
      os().send(os().connect({awaited_[node], toy_port}, *this),
                std::make_shared<ToyMessage<ToyLaunch>>(ToyLaunch{program_, group, os().self().command, node}));
    }
    os().busy(10ms);
    os().record(fact::PhaseReached{Phase::run});
  }

  void on_message(Socket socket, const Message& message) override {
    highest_ = std::max(highest_, message_as<ToyMessage<int>>(message)->body);
    std::erase(awaited_, os().peer(socket));
    if (!awaited_.empty()) return;
    os().record(fact::ExitCodeChosen{"the highest code"});
    os().exit(WaitStatus::exited(highest_));
  }

  void on_closed(Socket /*socket*/, SocketError /*error*/) override {
    os().record(fact::Found{"lost_daemon", "a daemon went away"});
  }

  std::vector<Wait> waits() const override { return {{"the nodes", {}, "toyd", awaited_}}; }

 private:
  std::shared_ptr<const Executable> program_;
  std::vector<HostId> awaited_;
  int highest_ = 0;
};

void break_rule(Context& os, const std::string& rule) {
  for (const std::uint32_t job : {1, 2}) {
    if (rule == "cpus") os.record(fact::CpusHeld{os.host(), job, 2, 3, false});
    if (rule == "task") os.record(fact::TaskLaunched{1, 0, 0, 5});
    if (rule == "job") os.record(fact::JobEnded{1, 0});
  }
  if (rule == "transition") LifecycleTable{"toy", {"idle"}, {"poke"}, {}}.advance(os, "1", 0, 0);
  if (rule == "crash") std::raise(SIGKILL);
}

class ToyLauncher final : public Launcher {
 public:
  Vocabulary vocabulary() override {
    return {.commands = {"toyrun", "toybreak"},
            .daemons = {"toyd"},
            .quirks = {{"toy.quirk", "Nothing."}},
            .costs = {{"toy.cost", &cost_, "Nothing.", "assumed"}}};
  }

  Command parse(const CommandLine& line, Catalog& catalog) override {
    if (line.argv[0] == "toybreak") {
      const auto start = [rule = line.argv.at(1)](Context& os, SocketHandler&) { break_rule(os, rule); };
      return {"toybreak", [start](Context& os, const Environment&) { return scripted({start})(os); }};
    }
    return {"toyrun",
            [program = catalog.program(std::span(line.argv).subspan(1)), &catalog](Context& os, const Environment&) {
              return std::make_unique<ToyRun>(os, program, catalog.hosts().nodes());
            }};
  }

  void install(World& world, Catalog& catalog) override {
    for (const HostId node : catalog.hosts().nodes()) {
      world.install_daemon(node, "toyd", [](Context& os) { return std::make_unique<ToyDaemon>(os); });
    }
  }

  void report(const World& /*world*/, const Catalog& catalog, Json& result) override {
    result["toy"] = {{"cost_s", to_seconds(cost_)}, {"quirk", catalog.quirks().has({"toy.quirk"})}};
  }

 private:
  Duration cost_ = 1s;
};

}  // namespace

std::vector<std::unique_ptr<Launcher>> toy_launchers() {
  std::vector<std::unique_ptr<Launcher>> launchers;
  launchers.push_back(std::make_unique<ToyLauncher>());
  return launchers;
}

ScenarioSource toy_source(const std::string& members) {
  Json scenario = Json::parse(R"({"version": 1, "cluster": {"nodes": [{"names": "n[1-3]", "cpus": 2}]},
      "programs": {"app": ["mark up", "sleep 10s"]}, "commands": [{"name": "job", "run": "toyrun app"}]})");
  scenario.update(Json::parse('{' + members + '}'));
  return {"toy.json", scenario.dump()};
}

Outcome toy_outcome(const std::string& members, const RunOptions& options) {
  return run_in_child([&] {
    Scenario scenario(toy_source(members), toy_launchers());
    const Json result = run_scenario(scenario, options);
    return Outcome{status_of(result), result.dump()};
  });
}

Json toy_result(const std::string& members, const RunOptions& options) {
  const Outcome outcome = toy_outcome(members, options);
  INFO(outcome.text);
  REQUIRE(outcome.completed());
  return Json::parse(outcome.text);
}

}  // namespace launchsim::testing
