#include "sim/report/state_diagram.h"

#include <map>

#include <fmt/format.h>

namespace launchsim {

std::string state_diagram(const LifecycleTable& table) {
  std::map<std::pair<std::size_t, std::size_t>, std::vector<std::string_view>> causes;
  for (const LifecycleTable::Row& row : table.rows) causes[{row.from, row.to}].push_back(table.causes[row.cause]);
  std::string dot = fmt::format("digraph \"{0}\" {{\n  label=\"{0}\"\n  node [shape=box, style=rounded]\n", table.name);
  for (const auto& [states, names] : causes) {
    dot += fmt::format("  \"{}\" -> \"{}\" [label=\"{}\"{}]\n", table.states[states.first], table.states[states.second],
                       fmt::join(names, "\\n"), states.first == states.second ? ", style=dashed" : "");
  }
  return dot + "}\n";
}

}  // namespace launchsim
