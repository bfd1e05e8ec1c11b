#include "sim/report/commands.h"

#include <nlohmann/json.hpp>

#include "models/core/overloaded.h"
#include "sim/report/phase_clock.h"

namespace launchsim {
namespace {

class CommandRecord {
 public:
  void observe(const Event& event, const Hosts& hosts) {
    const bool own = is_typed_command(*event.process);
    std::visit(Overloaded{
                   [&](fact::Started) {
                     if (own) started_ = event.time;
                   },
                   [&](const fact::Exited& exited) {
                     if (own) end_ = {event.time, exited};
                   },
                   [&](const fact::ExitCodeChosen& chosen) {
                     if (own) exit_rule_ = chosen.rule;
                   },
                   [&](const fact::PhaseReached& reached) {
                     if (!end_) phases_.reach(reached.phase, event.time, event.process->role);
                   },
                   [&](const fact::Placed& placed) {
                     if (!end_) phases_.reach(Phase::launch, event.time);
                     place(*placed.layout, hosts);
                   },
                   [&](const fact::Printed& printed) { print(printed); },
                   [&](const fact::Measured& row) {
                     benchmarks_[std::string(row.table)].push_back(
                         {{"bytes", row.size}, {"repetitions", row.repetitions}, {"mean_s", to_seconds(row.mean)}});
                   },
                   [](const auto&) {},
               },
               event.fact);
  }

  void write(Json& entry, Time stop) const {
    entry.update({{"outcome", started_ ? "running" : "not_started"},
                  {"exit_code", nullptr},
                  {"exit_rule", exit_rule_.empty() ? Json() : Json(exit_rule_)},
                  {"started_s", nullptr},
                  {"ended_s", nullptr},
                  {"orphans", 0},
                  {"phases_s", Json::object()},
                  {"placement", placement_},
                  {"output", output_},
                  {"output_files", output_files_},
                  {"output_lines", output_lines_}});
    if (!benchmarks_.empty()) entry["benchmarks"] = benchmarks_;
    if (!started_) return;
    entry["started_s"] = to_seconds(*started_);
    for (const auto& [phase, duration] : phases_.durations(*started_, end_ ? end_->time : stop)) {
      entry["phases_s"][std::string(name_of(phase))] = to_seconds(duration);
    }
    if (!end_) return;
    entry["ended_s"] = to_seconds(end_->time);
    entry["outcome"] = end_->how.lost_with_host ? "lost" : "exited";
    if (!end_->how.lost_with_host) entry["exit_code"] = end_->how.status.shell_code();
  }

 private:
  struct End {
    Time time;
    fact::Exited how;
  };

  // Later layouts belong to spawned jobs or further steps.
  void place(const Layout& layout, const Hosts& hosts) {
    if (!placement_.empty()) return;
    for (std::uint32_t node = 0; node < layout.node_count(); ++node) {
      if (layout.ranks_on(node).empty()) continue;
      placement_[hosts[layout.hosts()[node]].name] = format_ranges(layout.ranks_on(node));
    }
  }

  void print(const fact::Printed& printed) {
    constexpr std::uint64_t most_lines_kept = 1000;
    if (++output_lines_ > most_lines_kept) return;
    (printed.file.empty() ? output_ : output_files_[std::string(printed.file)]).emplace_back(printed.line);
  }

  std::optional<Time> started_;
  std::optional<End> end_;
  std::string exit_rule_;
  PhaseClock phases_;
  std::map<std::string, std::string> placement_;
  std::vector<std::string> output_;
  std::map<std::string, std::vector<std::string>> output_files_;
  std::uint64_t output_lines_ = 0;
  std::map<std::string, std::vector<Json>> benchmarks_;
};

class CommandLog final : public Section {
 public:
  explicit CommandLog(const Scenario& scenario) : scenario_(scenario), records_(scenario.plan().commands.size()) {}

  bool needs_reads() const override { return false; }

  void observe(const Event& event) override {
    if (event.process == nullptr || event.process->command == CommandId::none) return;
    records_[index_of(event.process->command) - 1].observe(event, scenario_.hosts());
  }

  void write(Json& result, Time end) const override {
    Json& commands = result["commands"] = Json::object();
    for (std::size_t i = 0; i < records_.size(); ++i) {
      const PlannedCommand& planned = scenario_.plan().commands[i];
      commands[planned.name] = {{"run", planned.line}, {"on", scenario_.hosts()[planned.host].name}};
      records_[i].write(commands[planned.name], end);
    }
  }

 private:
  const Scenario& scenario_;
  std::vector<CommandRecord> records_;
};

}  // namespace

std::unique_ptr<Section> make_command_log(const Scenario& scenario) { return std::make_unique<CommandLog>(scenario); }

}  // namespace launchsim
