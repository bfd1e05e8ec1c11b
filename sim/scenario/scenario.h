// A scenario file, read strictly, with every name in it resolved. Its launchers keep state, so it serves one run.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "sim/launchers/launcher.h"
#include "sim/scenario/expectation.h"
#include "sim/scenario/families.h"
#include "sim/scenario/planned_fault.h"
#include "sim/scenario/profile.h"
#include "sim/scenario/programs.h"

namespace launchsim {

inline constexpr std::int64_t max_seed = (std::int64_t{1} << 53) - 1;  // what every JSON reader keeps exactly

struct ScenarioSource {
  std::string file;  // for messages and relative paths
  std::string text;
  std::vector<std::string> settings;  // NAME=VALUE
  std::optional<std::uint64_t> seed;
  bool allow_exec = false;  // whether programs may be real processes
  CostValues costs;         // in place of the scenario's
};

struct PlannedCommand {
  std::string name;
  std::string line;
  HostId host{};
  Trigger trigger;
  Command command;
};

struct FuzzSettings {
  std::vector<PlacedText> kinds;
  std::vector<PlacedText> accept;
  std::size_t max_faults = 3;
};

// What a scenario says, apart from what launchers look up in the Catalog.
struct Plan {
  std::string description;
  Value params{.type = Value::Type::object};
  std::uint64_t seed = 1;
  std::optional<Time> until;
  Profile profile;
  FuzzSettings fuzz;
  std::deque<PlannedCommand> commands;  // in the order of their ids
  std::deque<PlannedFault> faults;
  std::deque<Expectation> expectations;
  std::vector<Launcher*> launchers;  // those that it uses
  std::set<std::string> ignored;
};

class Scenario final : public Catalog {
 public:
  // Throws InputError.
  explicit Scenario(const ScenarioSource& source, std::vector<std::unique_ptr<Launcher>> launchers = make_launchers());
  Scenario(const Scenario&) = delete;
  Scenario& operator=(const Scenario&) = delete;

  // The JSON Schema of all scenarios.
  static void describe(Json& schema);

  // Before any profile.
  static CostValues built_in_costs() { return Scenario(make_launchers()).costs(); }

  CostValues costs() const { return families_.costs(); }
  const Plan& plan() const { return plan_; }
  const Nameable& names() const { return names_; }
  const Programs& programs() const { return programs_; }

  const Hosts& hosts() const override { return hosts_; }
  const Quirks& quirks() const override { return quirks_; }
  std::shared_ptr<const Executable> program(std::span<const std::string> argv) override;
  const std::vector<PlacedText>& script(std::string_view name) const override;
  bool is_command(std::string_view word) const override { return families_.owns(word); }
  Command parse(const CommandLine& line) override { return families_.parse(line, *this); }
  Command parse_with_program(const CommandLine& line, std::shared_ptr<const Executable> program) override;
  std::filesystem::path resolve(std::string_view path) const override { return file_.resolve(path); }
  const std::string& command_name(CommandId command) const override;
  void ignore(std::string what) override { plan_.ignored.insert(std::move(what)); }

 private:
  explicit Scenario(std::vector<std::unique_ptr<Launcher>> launchers);

  Form form();
  Form once_hosts_are_fixed(Form inner);
  Form command_form(PlannedCommand& command);
  Form commands_form();
  Form faults_form();

  Place file_;
  Hosts hosts_;
  Quirks quirks_;
  Programs programs_;
  std::shared_ptr<const Executable> given_program_;
  std::map<std::string, std::vector<PlacedText>, std::less<>> scripts_;
  Families families_;
  Nameable names_;
  Plan plan_;
  std::vector<Callback> deferred_reads_;
};

}  // namespace launchsim
