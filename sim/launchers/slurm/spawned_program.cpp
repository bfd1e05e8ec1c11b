#include "sim/launchers/slurm/spawned_program.h"

#include <cerrno>
#include <map>

#include "models/rank/program.h"

namespace launchsim::slurm {
namespace {

std::shared_ptr<const Executable> find_or_missing(const pmi::SpawnCommand& command, Catalog& catalog) {
  static const auto missing = std::make_shared<const rank::Program>(
      "missing program", std::vector<rank::Program::Part>{{"*", {rank::parse_step("exit " + std::to_string(ENOENT))}}});
  std::vector<std::string> argv = command.arguments;
  argv.insert(argv.begin(), command.program);
  try {
    return catalog.program(argv);
  } catch (const InputError&) {
    return missing;
  }
}

class MultiProgram final : public Executable {
 public:
  MultiProgram(const std::vector<pmi::SpawnCommand>& commands, Catalog& catalog) {
    Rank end = 0;
    for (const pmi::SpawnCommand& command : commands)
      by_end_.emplace(end += command.ranks, find_or_missing(command, catalog));
  }

  std::string_view name() const override { return by_end_.begin()->second->name(); }
  std::unique_ptr<Machine> instantiate(Context& os, const std::shared_ptr<const TaskGroup>& group,
                                       Rank rank) const override {
    return by_end_.upper_bound(rank)->second->instantiate(os, group, rank);
  }

 private:
  std::map<Rank, std::shared_ptr<const Executable>> by_end_;
};

}  // namespace

std::shared_ptr<const Executable> spawned_program(const std::vector<pmi::SpawnCommand>& commands, Catalog& catalog) {
  return std::make_shared<MultiProgram>(commands, catalog);
}

}  // namespace launchsim::slurm
