#include "sim/scenario/profile.h"

#include <algorithm>

#include <fmt/core.h>

#include "models/core/text.h"
#include "sim/formats/embedded.h"
#include "sim/formats/files.h"

namespace launchsim {
namespace {

// The files of sim/scenario/profiles, by name.
constexpr EmbeddedFile shipped_profiles[] = {
#include "shipped_profiles.inc"
};

Value profile_document(const PlacedText& name) {
  if (name.text.find_first_of("./") != std::string::npos) {
    const std::filesystem::path path = name.place.resolve(name.text);
    return parse_json(read_text_file(path), path.string());
  }
  std::vector<std::string_view> names;
  for (const auto& shipped : shipped_profiles) names.push_back(shipped.name);
  return parse_json(shipped_profiles[position_of("profile", name.text, names)].text, "the profile " + name.text);
}

Value& member_of(Value& object, std::string_view key, const Value& otherwise) {
  const auto found = std::ranges::find(object.items, key, &Value::key);
  if (found != object.items.end()) return *found;
  Value& added = object.items.emplace_back(otherwise);
  added.key = key;
  return added;
}

}  // namespace

Profile apply_profile(Value& document, const CostValues& overrides) {
  if (document.type != Value::Type::object) document.reject("an object");
  PlacedText name{"default", document.place};
  if (const Value* given = document.find("profile")) read_value(form::text(name), *given);
  Profile profile{name.text};
  Value costs;
  Value unused;
  const Form sizes = form::object({{"nodes", "", form::integer(profile.fitted.nodes, 0, UINT32_MAX), Need::required},
                                   {"ranks", "", form::integer(profile.fitted.ranks, 0, UINT32_MAX), Need::required}});
  read_value(form::object({{"description", "", form::anything(unused)},
                           {"costs", "", form::anything(costs), Need::required},
                           {"fitted_up_to", "", sizes, Need::required},
                           {"errors", "", form::anything(unused)},
                           {"points", "", form::anything(unused)}}),
             name.place.blame([&] { return profile_document(name); }));
  if (costs.type != Value::Type::object) costs.reject("an object");

  Value& own = member_of(document, "costs", {.type = Value::Type::object, .place = document.place});
  for (const Value& cost : costs.items) member_of(own, cost.key, cost);
  for (const auto& [cost, duration] : overrides) {
    Value& value = member_of(own, cost, {.place = document.place});
    value.type = Value::Type::string;
    value.text = fmt::format("{}ns", duration.count());
  }
  return profile;
}

}  // namespace launchsim
