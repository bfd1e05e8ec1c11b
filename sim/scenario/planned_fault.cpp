#include "sim/scenario/planned_fault.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace launchsim {
namespace {

Form form_of_kind(PlannedFault& planned, const FaultKind& kind, const Nameable& names) {
  planned.kind = kind.name;
  planned.fault = kind.make();
  std::vector<Field> fields{
      {"name", "Its name in the result.", form::text(planned.name), Need::required},
      {"kind", "Which fault this is.", form::choice("kind", {kind.name}, [](std::size_t) {}), Need::required},
  };
  for (Field& field : planned.trigger.fields(names)) fields.push_back(std::move(field));
  for (Field& field : planned.fault->fields(names)) fields.push_back(std::move(field));
  return form::object(std::move(fields));
}

std::string summary_of(std::string_view kind, const Value& value) {
  static const std::set<std::string_view> said_elsewhere{"name", "kind", "at", "after", "delay"};
  std::string summary(kind);
  for (const Value& member : value.items) {
    if (said_elsewhere.contains(member.key) || member.text.empty()) continue;
    summary +=
        member.key == kind ? fmt::format(" {}", member.text) : fmt::format(", {} {:.60}", member.key, member.text);
  }
  return summary;
}

FaultKind kind_of(const Value& value) {
  if (value.type != Value::Type::object) value.reject("an object");
  const Value* name = value.find("kind");
  if (name == nullptr) throw InputError("the key 'kind' is missing");
  const std::vector<FaultKind> kinds = fault_kinds();
  std::vector<std::string_view> names;
  names.reserve(kinds.size());
  for (const FaultKind& kind : kinds) names.push_back(kind.name);
  std::size_t chosen = 0;
  read_value(form::choice("kind", names, [&](std::size_t at) { chosen = at; }), *name);
  return kinds[chosen];
}

}  // namespace

Form PlannedFault::form(const Nameable& names) {
  return {[&](const Value& value) {
            form_of_kind(*this, kind_of(value), names).read(value);
            summary = summary_of(kind, value);
            trigger.validate();
            fault->validate();
          },
          [&](Json& schema) {
            for (const FaultKind& each : fault_kinds()) {
              Json& alternative = schema["oneOf"].emplace_back();
              form_of_kind(*this, each, names).describe(alternative);
              alternative["title"] = each.name;
              alternative["description"] = each.help;
              alternative["properties"]["kind"].erase("anyOf");
              alternative["properties"]["kind"]["const"] = each.name;
            }
          }};
}

}  // namespace launchsim
