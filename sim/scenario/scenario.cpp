#include "sim/scenario/scenario.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "models/core/text.h"
#include "sim/scenario/cluster_form.h"
#include "sim/scenario/params.h"

namespace launchsim {
namespace {

std::vector<Cost> costs_of(Programs& programs) {
  Vocabulary vocabulary;
  vocabulary.add_costs(rank::cost_fields(), programs.costs());
  return vocabulary.costs;
}

void start_paths_from(const std::string& folder, Value& value) {
  value.place.folder = folder;
  for (Value& item : value.items) start_paths_from(folder, item);
}

Form fuzz_form(FuzzSettings& into) {
  return form::object({
      {"kinds", "The kinds of fault to draw from.", form::lines(into.kinds)},
      {"accept", "Kinds of finding that are no failure.", form::lines(into.accept)},
      {"max_faults", "The most that a run is given.", form::integer(into.max_faults, 1, 8)},
  });
}

// Names become keys of the result.
void check_names(const Value& list) {
  std::set<std::string_view> names;
  for (const Value& item : list.items) {
    const Value& name = *item.find("name");
    if (name.text.empty()) name.reject("a name");
    if (!names.insert(name.text).second) name.place.fail(fmt::format("the name '{:.80}' is used twice", name.text));
  }
}

}  // namespace

Scenario::Scenario(std::vector<std::unique_ptr<Launcher>> launchers)
    : families_(std::move(launchers), costs_of(programs_)), names_{hosts_, programs_.marks()} {
  Vocabulary known = families_.names();
  names_.daemons = std::move(known.daemons);
  names_.command_words = std::move(known.commands);
  names_.messages = std::move(known.messages);
  names_.lifecycles = std::move(known.lifecycles);
  names_.ignore = [this](std::string what) { ignore(std::move(what)); };
}

Scenario::Scenario(const ScenarioSource& source, std::vector<std::unique_ptr<Launcher>> launchers)
    : Scenario(std::move(launchers)) {
  file_.file = source.file;
  Value document = parse_json(source.text, source.file);
  if (document.find("digest") != nullptr && document.find("scenario") != nullptr)
    file_.fail("this is a result, which only `run` and `explain` take; its /scenario is a scenario");
  fill_in_params(document, source.settings);
  if (const Value* folder = document.find("paths_from")) file_.folder = folder->text;
  if (!file_.folder.empty()) start_paths_from(file_.folder, document);
  plan_.profile = apply_profile(document, source.costs);
  programs_.allow_exec(source.allow_exec);
  read_value(form(), document);
  file_.blame([&] { families_.configure(hosts_, *this); });
  hosts_.add_service_host(std::string(default_front_end));
  names_.programs = programs_.names();
  for (const Callback& read : std::exchange(deferred_reads_, {})) read();
  plan_.seed = source.seed.value_or(plan_.seed);
  plan_.launchers = families_.used();
}

void Scenario::describe(Json& schema) {
  Scenario blank(make_launchers());
  blank.form().describe(schema);
  schema["$schema"] = "http://json-schema.org/draft-07/schema#";
  schema["title"] = "launchsim scenario";
  schema["definitions"]["placeholder"] = {{"type", "string"}, {"pattern", R"(\$\{.+\})"}};
}

Form Scenario::form() {
  const auto script_form = [this](const PlacedText& name) { return form::lines(scripts_[name.text]); };
  const auto expectation_form = [this](const PlacedText& pointer) {
    return plan_.expectations.emplace_back(pointer.text).form();
  };
  std::vector<Field> fields{
      {"$schema", "For editors.", form::parsed([](const Value&) {})},
      {"version", "Of this format: 1.", form::integer(1, 1, 1, [](std::int64_t) {}), Need::required},
      {"description", "What it shows.", form::text(plan_.description)},
      {"params", "Names to values. `${name}` stands for one anywhere else.", form::anything(plan_.params)},
      {"paths_from", "The folder where relative paths start; by default, the file's own.",
       form::parsed([](const Value&) {})},
      {"seed", "Decides all jitter.", form::integer(plan_.seed, 0, max_seed)},
      {"until", "The run stops then. By default it stops when only housekeeping is left.", form::duration(plan_.until)},
      {"cluster", "The hardware.", cluster_form(hosts_, deferred_reads_)},
      {"profile", "Fitted costs: `default`, `slurm-2003`, or a file that `launchsim calibrate` wrote.",
       form::text(plan_.profile.name)},
      {"costs", "How long things take, in place of the profile's values.", families_.costs_form()},
      {"quirks", "Upstream defects. Set one to false to see what a fix would change.", families_.quirks_form(quirks_)},
      {"programs", "Names to what ranks do.", programs_.form()},
      {"scripts", "Names to the lines of batch scripts.", form::map(script_form)},
      {"commands", "What people type.", once_hosts_are_fixed(commands_form())},
      {"faults", "What goes wrong.", once_hosts_are_fixed(faults_form())},
      {"fuzz", "For `launchsim fuzz`.", fuzz_form(plan_.fuzz)},
      {"expect", "JSON Pointers into the result, to what should be there.", form::map(expectation_form)},
  };
  for (Field& section : families_.sections()) fields.push_back(std::move(section));
  return form::object(std::move(fields));
}

Form Scenario::once_hosts_are_fixed(Form inner) {
  return {[this, inner](const Value& value) {
            deferred_reads_.emplace_back([inner, &value] { read_value(inner, value); });
          },
          std::move(inner.describe)};
}

Form Scenario::command_form(PlannedCommand& command) {
  const auto read_line = [this, &command](const Value& value) {
    command.line = value.text;
    command.command = parse(split_command_line(value.text));
  };
  const auto read_host = [this, &command](const Value& value) { command.host = hosts_.named(value.text); };
  command.host = hosts_.front_end().value_or(HostId{});
  std::vector<Field> fields = command.trigger.fields(names_);
  fields.push_back({"name", "Its name in faults and in the result.", form::text(command.name), Need::required});
  fields.push_back(
      {"run", "The command line, with any `VAR=value` prefixes.", form::parsed(read_line), Need::required});
  fields.push_back(
      {"on", "The host that it is typed on; by default, the front end or `login`.", form::parsed(read_host)});
  return form::then(form::object(std::move(fields)), [this, &command](const Value&) {
    command.trigger.validate();
    names_.commands.emplace_back(command.name);
  });
}

Form Scenario::commands_form() {
  return form::then(form::list([this] { return command_form(plan_.commands.emplace_back()); }), check_names);
}

Form Scenario::faults_form() {
  const auto fault_form = [this] { return plan_.faults.emplace_back().form(names_); };
  return form::then(form::list(fault_form), check_names);
}

std::shared_ptr<const Executable> Scenario::program(std::span<const std::string> argv) {
  if (given_program_) return given_program_;
  auto found = programs_.find(argv);
  if (argv.size() > 1 && programs_.is_scripted(argv[0])) ignore(fmt::format("the arguments of {}", found->name()));
  return found;
}

Command Scenario::parse_with_program(const CommandLine& line, std::shared_ptr<const Executable> program) {
  given_program_ = std::move(program);
  Command command = parse(line);
  given_program_ = nullptr;
  return command;
}

const std::vector<PlacedText>& Scenario::script(std::string_view name) const {
  if (name.starts_with("./") && !scripts_.contains(name)) name.remove_prefix(2);
  if (const auto found = scripts_.find(name); found != scripts_.end()) return found->second;
  std::vector<std::string_view> names;
  names.reserve(scripts_.size());
  for (const auto& known : scripts_) names.emplace_back(known.first);
  throw InputError(unknown_name("script", name, names));
}

const std::string& Scenario::command_name(CommandId command) const {
  return plan_.commands.at(index_of(command) - 1).name;
}

}  // namespace launchsim
