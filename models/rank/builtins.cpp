#include <array>

#include <fmt/format.h>

#include "models/core/errors.h"
#include "models/core/quantity.h"
#include "models/rank/program.h"

namespace launchsim::rank {
namespace {

// sleep(1) adds up its arguments, writes minutes as "m" and takes "infinity".
Step sleep_step(std::span<const std::string> arguments) {
  if (arguments.empty()) throw InputError("sleep needs a duration, such as 'sleep 10'");
  Step step = parse_step("sleep 0");
  step.text = "sleep";
  for (const std::string& argument : arguments) {
    step.text += " " + argument;
    if (argument == "inf" || argument == "infinity") {
      step.verb = Verb::hang;
    } else {
      step.duration =
          std::min(never, step.duration + parse_duration(argument.ends_with('m') ? argument + "in" : argument));
    }
  }
  return step;
}

}  // namespace

std::span<const std::string_view> builtin_names() {
  static constexpr std::array<std::string_view, 5> names = {"true", "false", "hostname", "sleep", "work"};
  return names;
}

std::shared_ptr<const Program> builtin_program(std::string_view name, std::span<const std::string> arguments,
                                               const Costs& costs) {
  const auto of_one_step = [&](const Step& step) {
    return std::make_shared<Program>(std::string(name), std::vector<Program::Part>{{"*", {step}}}, costs);
  };
  if (name == "true") return of_one_step(parse_step("exit 0"));
  if (name == "false") return of_one_step(parse_step("exit 1"));
  if (name == "hostname") return of_one_step(parse_step("hostname"));
  if (name == "sleep") return of_one_step(sleep_step(arguments));
  if (name == "work") return of_one_step(parse_step(fmt::format("work {}", fmt::join(arguments, " "))));
  return nullptr;
}

}  // namespace launchsim::rank
