#include "sim/scenario/programs.h"

#include <nlohmann/json.hpp>

#include "models/core/text.h"
#include "sim/live/live_program.h"

namespace launchsim {
namespace {

std::string_view last_part_of(std::string_view path) { return path.substr(path.rfind('/') + 1); }

template <class Map>
typename Map::mapped_type by_path(const Map& programs, std::string_view path) {
  for (const std::string_view name : {path, last_part_of(path)}) {
    if (const auto found = programs.find(name); found != programs.end()) return found->second;
  }
  return nullptr;
}

Form steps_form(std::vector<rank::Step>& steps) {
  return form::list([&steps] {
    return form::parsed([&steps](const Value& value) { steps.push_back(rank::parse_step(value.text)); });
  });
}

void describe_program(Json& schema) {
  const Json steps = {{"type", "array"}, {"items", {{"type", "string"}}}};
  schema = {{"title", "steps, ranks to steps, or exec"},
            {"anyOf", Json::array({steps, {{"type", "object"}, {"additionalProperties", steps}}})}};
}

}  // namespace

Form Programs::form() {
  const auto program_form = [this](const PlacedText& name) {
    return Form{[this, name](const Value& value) { add(name.text, value); }, describe_program};
  };
  return form::then(form::map(program_form), [this](const Value& programs) {
    for (const Value& program : programs.items) {
      if (real_.contains(program.key)) continue;
      for (const std::string& child : scripted_.at(program.key)->spawned_programs()) {
        program.place.blame([&] { find({&child, 1}); });
      }
    }
  });
}

void Programs::add(const std::string& name, const Value& value) {
  if (value.find("exec") != nullptr) return add_real(name, value);
  std::vector<rank::Program::Part> parts;
  const auto part_form = [&parts](const PlacedText& ranks) {
    return steps_form(parts.emplace_back(rank::Program::Part{ranks.text, {}}).steps);
  };
  read_value(value.type == Value::Type::object ? form::map(part_form) : part_form({"*", {}}), value);
  const auto program = std::make_shared<const rank::Program>(name, std::move(parts), costs_);
  for (const std::string& mark : program->marks()) marks_.insert(mark);
  scripted_[name] = program;
}

void Programs::add_real(const std::string& name, const Value& value) {
  std::vector<PlacedText> words;
  read_value(form::object({{"exec", "A real program and its arguments.", form::lines(words)}}), value);
  if (!exec_allowed_) value.place.fail("this would run a real program on this machine; pass --allow-exec to permit it");
  std::vector<std::string> argv;
  argv.reserve(words.size());
  for (const PlacedText& word : words) argv.push_back(word.text);
  real_[name] = std::make_shared<const live::LiveProgram>(name, std::move(argv), value.place.resolve("."));
}

std::shared_ptr<const rank::Program> Programs::scripted(std::string_view path) const {
  return by_path(scripted_, path);
}

std::shared_ptr<const Executable> Programs::find(std::span<const std::string> argv) const {
  if (argv.empty()) throw InputError("no program is named");
  if (auto program = scripted(argv[0])) return program;
  auto& program = with_arguments_[{argv.begin(), argv.end()}];
  if (const auto real = by_path(real_, argv[0]); real && !program) program = real->with_arguments(argv.subspan(1));
  if (!program) program = rank::builtin_program(last_part_of(argv[0]), argv.subspan(1), costs_);
  if (!program) throw InputError(unknown_name("program", argv[0], names()));
  return program;
}

std::vector<std::string_view> Programs::names() const {
  std::vector<std::string_view> names;
  names.reserve(scripted_.size());
  for (const auto& program : scripted_) names.emplace_back(program.first);
  for (const auto& program : real_) names.emplace_back(program.first);
  for (const std::string_view name : rank::builtin_names()) names.push_back(name);
  return names;
}

}  // namespace launchsim
