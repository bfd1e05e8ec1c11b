// What joins a family of models to scenarios and results. One object serves one scenario, and is called in the order
// of its members. To add a family, list it in launchers.cpp.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "models/core/costs.h"
#include "models/core/executable.h"
#include "models/core/lifecycle.h"
#include "models/core/quirks.h"
#include "sim/formats/command_line.h"
#include "sim/formats/form.h"
#include "sim/launchers/hosts.h"
#include "sim/world/world.h"

namespace launchsim {

// A cost constant, bound to where the scenario's `costs` are written.
struct Cost {
  std::string_view name;
  Duration* value;
  std::string_view help;
  std::string_view source;
};

// The names that a family brings to scenarios. Two families may list the same cost or quirk.
struct Vocabulary {
  std::vector<Field> sections;             // top-level keys, bound to the launcher's members
  std::vector<std::string_view> commands;  // "srun"
  std::vector<std::string_view> daemons;   // what faults may name as a `process`, "slurmstepd" included
  std::vector<std::string_view> messages;
  std::vector<const LifecycleTable*> lifecycles;
  std::vector<Quirk> quirks;
  std::vector<Cost> costs;

  // `table` is a range of CostField<Costs>.
  template <class Table, class Costs>
  void add_costs(const Table& table, Costs& values) {
    for (const CostField<Costs>& field : table) {
      costs.push_back({field.name, &(values.*field.member), field.help, field.source});
    }
  }
};

// The rest of the scenario. It outlives the run, so machines may keep it. Look-ups throw InputError, with the nearest
// valid name.
class Catalog {
 public:
  virtual ~Catalog() = default;

  virtual const Hosts& hosts() const = 0;
  virtual const Quirks& quirks() const = 0;
  // `argv` is a program's name and its arguments. Built-in programs are found too.
  virtual std::shared_ptr<const Executable> program(std::span<const std::string> argv) = 0;
  virtual const std::vector<PlacedText>& script(std::string_view name) const = 0;
  // Whether some launcher owns this first word.
  virtual bool is_command(std::string_view word) const = 0;
  // By whichever launcher owns it, which counts as using that launcher.
  virtual Command parse(const CommandLine& line) = 0;
  // The same for a line whose program is not the scenario's, such as the srun by which mpirun starts its daemons.
  virtual Command parse_with_program(const CommandLine& line, std::shared_ptr<const Executable> program) = 0;
  // Of a file that a command line names.
  virtual std::filesystem::path resolve(std::string_view path) const = 0;
  virtual const std::string& command_name(CommandId command) const = 0;
  // Lists in the result something that was accepted and cannot affect the run, such as "srun --label".
  virtual void ignore(std::string what) = 0;
};

class Launcher {
 public:
  virtual ~Launcher() = default;

  virtual Vocabulary vocabulary() = 0;
  // The sections, costs and quirks have been read. `hosts` holds cluster.nodes; `login` is added afterwards.
  // Called whether or not the scenario uses this launcher.
  virtual void configure(Hosts& /*hosts*/, Catalog& /*catalog*/) {}
  // `line.argv[0]` is one of its commands. Throws InputError. The caller leaves `line.environment` to the launcher.
  virtual Command parse(const CommandLine& line, Catalog& catalog) = 0;

  // Those that it submits by itself, beside the scenario's commands. Known once it is configured.
  virtual std::size_t planned_jobs() const { return 0; }

  // These two are called only if the scenario has one of its sections or commands.

  // Daemons, patience and observers.
  virtual void install(World& world, Catalog& catalog) = 0;
  // When the run stops, with its processes still in place. `result` already has /commands/NAME.
  virtual void report(const World& world, const Catalog& catalog, Json& result) = 0;
};

std::vector<std::unique_ptr<Launcher>> make_launchers();

}  // namespace launchsim
