#include "sim/report/load.h"

#include <nlohmann/json.hpp>

#include "models/core/layout.h"

namespace launchsim {
namespace {

class Load final : public Section {
 public:
  explicit Load(const Scenario& scenario) : scenario_(scenario) {}

  void observe(const Event& event) override {
    const ProcessInfo* process = event.process;
    if (process != nullptr && process->cpu_time > busiest_.cpu_time && process->role != Role::rank) busiest_ = *process;
    if (const auto* placed = std::get_if<fact::Placed>(&event.fact)) {
      largest_.nodes = std::max(largest_.nodes, placed->layout->node_count());
      largest_.ranks = std::max(largest_.ranks, placed->layout->rank_count());
    }
  }

  void write(Json& result, Time /*end*/) const override {
    Json& busiest = result["summary"]["busiest"];
    if (busiest_.id != ProcessId::none) {
      busiest = {{"process", busiest_.name},
                 {"host", scenario_.hosts()[busiest_.host].name},
                 {"cpu_s", to_seconds(busiest_.cpu_time)}};
    }
    const auto& [name, fitted] = scenario_.plan().profile;
    const auto json_of = [](LaunchSize size) { return Json{{"nodes", size.nodes}, {"ranks", size.ranks}}; };
    result["profile"] = {{"name", name},
                         {"fitted_up_to", json_of(fitted)},
                         {"largest_launch", json_of(largest_)},
                         {"extrapolated", largest_.nodes > fitted.nodes || largest_.ranks > fitted.ranks}};
  }

 private:
  const Scenario& scenario_;
  ProcessInfo busiest_;
  LaunchSize largest_;
};

}  // namespace

std::unique_ptr<Section> make_load(const Scenario& scenario) { return std::make_unique<Load>(scenario); }

}  // namespace launchsim
