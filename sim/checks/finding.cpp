#include "sim/checks/finding.h"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "models/core/text.h"

namespace launchsim {

std::string without_numbers(std::string_view text) {
  std::vector<std::string_view> words = split(text, ' ');
  for (std::string_view& word : words) {
    if (word.find_first_of("0123456789") != std::string_view::npos) word = "N";
  }
  return fmt::format("{}", fmt::join(words, " "));
}

void FindingList::trace(const Event& milestone) {
  const Culprit* culprit = culprit_of(milestone.origin);
  if (const auto* fired = std::get_if<fact::FaultFired>(&milestone.fact)) {
    culprit = &faults_.emplace_back(Culprit{std::string(fired->fault), std::string(fired->kind)});
  }
  if (culprit != nullptr) descendants_.emplace_back(milestone.id, culprit);
}

const FindingList::Culprit* FindingList::culprit_of(EventId milestone) const {
  const auto found = std::ranges::lower_bound(descendants_, milestone, {}, [](const auto& each) { return each.first; });
  return found != descendants_.end() && found->first == milestone ? found->second : nullptr;
}

void FindingList::add(Finding finding) {
  const auto [known, is_new] = position_of_.try_emplace({finding.command, finding.kind}, findings_.size());
  if (is_new) return findings_.push_back(std::move(finding));
  findings_[known->second].count += finding.count;
  ++findings_[known->second].untold;
}

void FindingList::write(Json& result) const {
  Json& list = result["findings"] = Json::array();
  for (const Finding& finding : findings_) {
    const Culprit* culprit = culprit_of(finding.origin);
    const std::string blame =
        culprit != nullptr ? fmt::format(". This goes back to the fault '{}' ({})", culprit->name, culprit->kind) : "";
    const std::string more = finding.untold > 0 ? fmt::format(", with {} more like it", finding.untold) : "";
    list.push_back(
        {{"kind", finding.kind},
         {"text", fmt::format("{}{}{}", finding.text, more, blame)},
         {"cause", finding.cause},
         {"fault", culprit != nullptr ? Json(culprit->name) : Json()},
         {"at_s", to_seconds(finding.time)},
         {"count", finding.count},
         {"command", finding.command == CommandId::none ? Json() : Json(catalog_.command_name(finding.command))}});
  }
}

}  // namespace launchsim
