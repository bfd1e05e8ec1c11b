#include "sim/report/findings.h"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "sim/checks/finding.h"

namespace launchsim {
namespace {

class Findings final : public Section {
 public:
  explicit Findings(const Catalog& catalog) : catalog_(catalog) {}

  // Many nodes may find the same thing, so a command has one entry of a kind, with the words of the first.
  void observe(const Event& event) override {
    const auto* found = std::get_if<fact::Found>(&event.fact);
    if (found == nullptr) return;
    const CommandId command = event.process->command;
    const auto [known, is_new] = position_of_.try_emplace({command, std::string(found->kind)}, findings_.size());
    if (is_new) {
      findings_.push_back({std::string(found->kind), std::string(found->text), event.time, command});
    } else {
      ++findings_[known->second].count;
    }
  }

  void write(Json& result, Time /*end*/) const override {
    result["findings"] = Json::array();
    for (const Finding& finding : findings_) finding.add_to(result, catalog_);
  }

 private:
  const Catalog& catalog_;
  std::vector<Finding> findings_;
  std::map<std::pair<CommandId, std::string>, std::size_t> position_of_;
};

}  // namespace

std::unique_ptr<Section> make_findings(const Catalog& catalog) { return std::make_unique<Findings>(catalog); }

}  // namespace launchsim
