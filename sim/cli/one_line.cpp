#include "sim/cli/one_line.h"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <regex>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "models/core/text.h"
#include "sim/formats/command_line.h"
#include "sim/formats/value.h"
#include "sim/report/json_text.h"
#include "sim/scenario/params.h"

namespace launchsim::cli {
namespace {

constexpr std::array ready_made_programs{
    "mpi_hello=mpi_init; mark ready; mpi_barrier; mpi_finalize",
    "mpi_work=mpi_init; mark ready; sleep 10min; mpi_barrier; mpi_finalize",
};

std::pair<std::string, std::string> parted_at(std::string_view text, char separator) {
  const std::size_t at = text.find(separator);
  return {std::string(text.substr(0, at)), at == std::string_view::npos ? "" : std::string(text.substr(at + 1))};
}

void add_program(Json& programs, std::string_view option) {
  const auto [who, steps] = parted_at(option, '=');
  if (who.empty() || steps.empty()) throw InputError("expected NAME=STEP;STEP or NAME:RANKS=STEP;STEP");
  const auto [name, ranks] = parted_at(who, ':');
  Json& list = programs[name][ranks.empty() ? "*" : ranks] = Json::array();
  for (const std::string_view step : split(steps, ';')) {
    if (!trimmed(step).empty()) list.push_back(escape_placeholders(std::string(trimmed(step))));
  }
}

// A time, or a mark with an optional delay: "5s", "ready+2s".
void add_moment(Json& fault, const std::string& when) {
  if (std::isdigit(static_cast<unsigned char>(when[0])) != 0) {
    fault["at"] = when;
    return;
  }
  const auto [mark, delay] = parted_at(when, '+');
  fault["after"]["mark"] = mark;
  if (!delay.empty()) fault["delay"] = delay;
}

Json fault_of(std::string_view option, std::size_t number) {
  const std::vector<std::string> words = split_command_line(option).argv;
  if (words.empty()) throw InputError("expected KIND[:HOSTS][@WHEN], and then any KEY=VALUE");
  const auto [what, when] = parted_at(words[0], '@');
  const auto [kind, hosts] = parted_at(what, ':');
  Json fault{{"name", std::to_string(number)}, {"kind", kind}};
  if (!hosts.empty()) fault["hosts"] = hosts;
  if (!when.empty()) add_moment(fault, when);
  for (const std::string& word : std::span(words).subspan(1)) {
    const auto [key, text] = parted_at(word, '=');
    if (text.empty()) throw InputError(fmt::format("expected KEY=VALUE, but found '{}'", word));
    const Json value = Json::parse(text, nullptr, /*allow_exceptions=*/false);
    (key == "count" && fault.contains("after") ? fault["after"] : fault)[key] =
        value.is_discarded() ? Json(text) : value;
  }
  const bool strikes_ranks = kind == "exit" || kind == "abort" || kind == "out_of_memory" || kind == "unkillable";
  if (strikes_ranks || (kind == "signal" && !fault.contains("process"))) fault.emplace("command", "job");
  return fault;
}

Json programs_of(const std::vector<std::string>& command, const std::vector<std::string>& options) {
  Json programs = Json::object();
  for (const std::string_view program : ready_made_programs) {
    const std::string name = parted_at(program, '=').first;
    const auto names_it = [&](const std::string& word) { return word.find(name) != std::string::npos; };
    if (std::ranges::any_of(command, names_it)) add_program(programs, program);
  }
  for (const std::string& option : options) {
    Place{.file = "--program " + option}.blame([&] { add_program(programs, option); });
  }
  return programs;
}

}  // namespace

std::string scenario_text(const OneLine& line, std::optional<std::uint64_t> seed) {
  // A single word is a whole line in quotation marks.
  const std::string run = line.command.size() == 1 ? line.command[0] : join_command_line(line.command);
  Json scenario{{"version", 1}, {"commands", Json::array({{{"name", "job"}, {"run", escape_placeholders(run)}}})}};
  scenario["programs"] = programs_of(split_command_line(run).argv, line.programs);
  if (line.nodes != 0) {
    scenario["cluster"]["nodes"].push_back({{"names", fmt::format("n[1-{}]", line.nodes)}, {"cpus", line.cpus}});
  }
  if (!line.slurm_conf.empty())
    scenario["slurm"]["file"] = escape_placeholders(std::filesystem::absolute(line.slurm_conf));
  if (seed) scenario["seed"] = *seed;
  if (!line.until.empty()) scenario["until"] = line.until;
  for (const std::string& option : line.faults) {
    Json& faults = scenario["faults"];
    faults.push_back(Place{.file = "--fault " + option}.blame([&] { return fault_of(option, faults.size() + 1); }));
  }
  return json_text(scenario, 2) + '\n';
}

std::string in_typed_terms(const OneLine& line, std::string message) {
  std::smatch place;
  if (std::regex_search(message, place,
                        std::regex("^" + std::string(one_line_file) + R"((:\d+)?: (/(\w+)(/(\d+))?\S*: )?)"))) {
    const std::string section = place[3];
    const std::string option = section == "faults" && place[5].matched
                                   ? "--fault " + line.faults.at(std::stoul(place[5])) + ": "
                               : section == "programs" ? "--program: "
                               : section == "until"    ? "--until: "
                                                       : "";
    message = option + place.suffix().str();
  }
  if (message.find("unknown program") != std::string::npos)
    message += "\nUse mpi_hello or mpi_work, or say what it does with --program.";
  if (message.find("unknown script") != std::string::npos)
    message += "\nUse --wrap, or put its lines under `scripts` in a scenario.";
  return message;
}

}  // namespace launchsim::cli
