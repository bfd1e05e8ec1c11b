#include "sim/scenario/programs.h"

#include <nlohmann/json.hpp>

#include "models/core/text.h"

namespace launchsim {
namespace {

std::string_view last_part_of(std::string_view path) { return path.substr(path.rfind('/') + 1); }

Form steps_form(std::vector<rank::Step>& steps) {
  return form::list([&steps] {
    return form::parsed([&steps](const Value& value) { steps.push_back(rank::parse_step(value.text)); });
  });
}

void describe_program(Json& schema) {
  const Json steps = {{"type", "array"}, {"items", {{"type", "string"}}}};
  schema = {{"title", "steps, or ranks to steps"},
            {"anyOf", Json::array({steps, {{"type", "object"}, {"additionalProperties", steps}}})}};
}

}  // namespace

Form Programs::form() {
  const auto program_form = [this](const PlacedText& name) {
    return Form{[this, name](const Value& value) { add(name.text, value); }, describe_program};
  };
  return form::then(form::map(program_form), [this](const Value& programs) {
    for (const Value& program : programs.items) {
      for (const std::string& child : scripted_.at(program.key)->spawned_programs()) {
        program.place.blame([&] { find({&child, 1}); });
      }
    }
  });
}

void Programs::add(const std::string& name, const Value& value) {
  if (const Value* exec = value.find("exec")) exec->place.fail("real processes cannot be ranks in this version");
  std::vector<rank::Program::Part> parts;
  const auto part_form = [&parts](const PlacedText& ranks) {
    return steps_form(parts.emplace_back(rank::Program::Part{ranks.text, {}}).steps);
  };
  read_value(value.type == Value::Type::object ? form::map(part_form) : part_form({"*", {}}), value);
  const auto program = std::make_shared<const rank::Program>(name, std::move(parts), costs_);
  for (const std::string& mark : program->marks()) marks_.insert(mark);
  scripted_[name] = program;
}

std::shared_ptr<const rank::Program> Programs::scripted(std::string_view path) const {
  for (const std::string_view name : {path, last_part_of(path)}) {
    if (const auto found = scripted_.find(name); found != scripted_.end()) return found->second;
  }
  return nullptr;
}

std::shared_ptr<const Executable> Programs::find(std::span<const std::string> argv) const {
  if (argv.empty()) throw InputError("no program is named");
  if (auto program = scripted(argv[0])) return program;
  if (auto program = rank::builtin_program(last_part_of(argv[0]), argv.subspan(1), costs_)) return program;
  throw InputError(unknown_name("program", argv[0], names()));
}

std::vector<std::string_view> Programs::names() const {
  std::vector<std::string_view> names;
  names.reserve(scripted_.size());
  for (const auto& program : scripted_) names.emplace_back(program.first);
  for (const std::string_view name : rank::builtin_names()) names.push_back(name);
  return names;
}

}  // namespace launchsim
