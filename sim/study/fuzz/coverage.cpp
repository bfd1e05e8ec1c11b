#include "sim/study/fuzz/coverage.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace launchsim::study::fuzz {
namespace {

std::string_view family_of(std::string_view lifecycle) { return lifecycle.substr(0, lifecycle.find('.')); }

struct LifecycleCoverage {
  std::map<std::string_view, bool> states;
  std::size_t transitions = 0;
  std::vector<std::string> unreached;
};

}  // namespace

void write_coverage(const TransitionIndex& index, const std::set<std::uint32_t>& reached, Json& coverage) {
  std::map<std::string_view, LifecycleCoverage> lifecycles;
  std::set<std::string_view> families;
  for (std::uint32_t number = 0; number < index.rows().size(); ++number) {
    const TransitionIndex::Row& row = index.rows()[number];
    LifecycleCoverage& lifecycle = lifecycles[row.lifecycle];
    const bool taken = reached.contains(number);
    lifecycle.states[row.from] |= taken;
    lifecycle.states[row.to] |= taken;
    ++lifecycle.transitions;
    if (taken) families.insert(family_of(row.lifecycle));
    if (!taken) lifecycle.unreached.push_back(fmt::format("{} -> {} ({})", row.from, row.to, row.cause));
  }
  coverage = Json::array();
  for (const auto& [name, lifecycle] : lifecycles) {
    if (!families.contains(family_of(name))) continue;
    Json states = Json::array();
    for (const auto& [state, taken] : lifecycle.states) {
      if (!taken) states.push_back(state);
    }
    coverage.push_back({{"lifecycle", name},
                        {"states", lifecycle.states.size()},
                        {"transitions", lifecycle.transitions},
                        {"reached", lifecycle.transitions - lifecycle.unreached.size()},
                        {"unreached_states", states},
                        {"unreached_transitions", lifecycle.unreached}});
  }
}

}  // namespace launchsim::study::fuzz
