#include "sim/report/reference.h"

#include <algorithm>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "models/rank/step.h"

namespace launchsim {
namespace {

std::string table_row(std::vector<std::string> cells) {
  for (std::string& cell : cells) boost::replace_all(cell, "|", "\\|");
  return fmt::format("| {} |\n", fmt::join(cells, " | "));
}

std::string as_code(const Json& value) {
  return fmt::format("`{}`", value.is_string() ? value.get<std::string>() : value.dump());
}

std::string type_words(const Json& schema) {
  if (schema.contains("const")) return as_code(schema["const"]);
  if (schema.contains("title")) return schema["title"];
  if (!schema.contains("anyOf")) return schema.value("type", Json()) == "array" ? "list" : "object";
  std::vector<std::string> names;
  for (const Json& name : schema["anyOf"][0].value("enum", Json::array())) names.push_back(as_code(name));
  return fmt::format("{}", fmt::join(names, ", "));
}

std::string key_table(const Json& object) {
  const Json required = object.value("required", Json::array());
  std::string table = "| Key | Type | Default | Meaning |\n|---|---|---|---|\n";
  for (const auto& member : object["properties"].items()) {
    const Json& schema = member.value();
    std::string initial = schema.contains("default") ? as_code(schema["default"]) : "";
    if (std::count(required.begin(), required.end(), member.key()) > 0) initial = "required";
    table += table_row({as_code(member.key()), type_words(schema), initial, schema["description"]});
  }
  return table;
}

// The schemas inside this one, each under the pointer that leads to it.
std::vector<std::pair<std::string, Json>> parts_of(const Json& schema, const std::string& pointer) {
  std::vector<std::pair<std::string, Json>> parts;
  const Json properties = schema.value("properties", Json::object());
  for (const auto& member : properties.items()) parts.emplace_back(pointer + '/' + member.key(), member.value());
  if (schema.contains("items")) parts.emplace_back(pointer + "/N", schema["items"]);
  if (schema.value("additionalProperties", Json()).is_object()) {
    parts.emplace_back(pointer + "/NAME", schema["additionalProperties"]);
  }
  return parts;
}

// Keys that every alternative has are listed once.
std::string alternatives(Json kinds, const std::string& pointer) {
  Json shared = kinds.front();
  for (const auto& member : kinds.front()["properties"].items()) {
    const auto differs = [&](const Json& kind) {
      return kind["properties"].value(member.key(), Json()) != member.value();
    };
    if (std::any_of(kinds.begin(), kinds.end(), differs)) shared["properties"].erase(member.key());
  }
  std::string page = fmt::format("\n## `{}`\n\n{}", pointer, key_table(shared));
  for (Json& kind : kinds) {
    for (const auto& member : shared["properties"].items()) kind["properties"].erase(member.key());
    page += fmt::format("\n### {}\n\n{}\n\n{}", as_code(kind["title"]), kind["description"].get<std::string>(),
                        key_table(kind));
  }
  return page;
}

std::string key_sections(const Json& schema, const std::string& pointer) {
  if (schema.contains("oneOf")) return alternatives(schema["oneOf"], pointer);
  std::string page;
  if (!schema.value("properties", Json()).empty()) {
    page = fmt::format("\n## {}\n\n{}", pointer.empty() ? "Top level" : as_code(pointer), key_table(schema));
  }
  for (const auto& [inner_pointer, inner] : parts_of(schema, pointer)) page += key_sections(inner, inner_pointer);
  return page;
}

}  // namespace

std::string reference_page(const Json& schema) {
  std::string page =
      "# Scenario reference\n\nEvery key, cost, quirk, fault and step. [scenarios.md](scenarios.md) explains how they "
      "fit together.\n"
      "`cmake --build build --target reference` writes this page from the declarations that the reader uses.\n";
  page += key_sections(schema, "");
  page += "\n## Steps\n\n| Step | Meaning |\n|---|---|\n";
  for (const rank::StepSyntax& step : rank::step_syntax()) {
    page += table_row({fmt::format("`{}{}{}`", step.name, step.arguments.empty() ? "" : " ", step.arguments),
                       std::string(step.help)});
  }
  return page;
}

}  // namespace launchsim
