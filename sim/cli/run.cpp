#include <CLI/CLI.hpp>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "sim/cli/arguments.h"
#include "sim/cli/colour.h"
#include "sim/cli/examples.h"
#include "sim/cli/huge_pages.h"
#include "sim/cli/one_line.h"
#include "sim/cli/run_files.h"
#include "sim/formats/hostlist.h"
#include "sim/report/account.h"
#include "sim/report/json_text.h"
#include "sim/run/provenance.h"

namespace launchsim::cli {
namespace {

constexpr const char* run_examples = R"(Examples:
  launchsim run node_dies --set timeout=30 --report run.html
  launchsim run --nodes 1024 --cpus 64 -- srun --mpi=pmix -N1024 mpi_hello
  launchsim run --nodes 8 --fault power_off:n3@5s --save mine.json -- mpirun -np 32 mpi_work
  launchsim run --nodes 2 --program 'app=mpi_init; mpi_finalize' --program 'app:1=exit 0' -- srun --mpi=pmi2 -n4 app)";

struct RunArguments {
  ScenarioSource source;
  RunOptions options;
  OneLine line;
  RunPaths paths;
  bool json = false;
  bool is_one_line = false;
};

void read_source(RunArguments& arguments) {
  ScenarioSource& source = arguments.source;
  if (arguments.is_one_line) {
    source.file = one_line_file;
    source.text = scenario_text(arguments.line, source.seed);
  } else {
    source.file = arguments.line.command.front();
    source.text = read_file_or_example(source.file);
    restore_from_result(source, arguments.options);
  }
}

Status run_one(RunArguments& arguments) try {
  read_source(arguments);
  Scenario scenario(arguments.source);
  use_huge_pages_if_large(scenario);
  const Json result = run_into_files(scenario, arguments.source, arguments.options, arguments.paths);
  fmt::print("{}", arguments.json ? json_text(result, 2) + '\n' : coloured(account_of(result)));
  return status_of(result);
} catch (const InputError& error) {
  if (!arguments.is_one_line) throw;
  throw InputError(in_typed_terms(arguments.line, error.what()));
}

CLI::App& add_one_line_arguments(CLI::App& command, OneLine& line, std::string& save) {
  CLI::App& group = *command.add_option_group("With a command in place of FILE");
  add_count_option(group, "--nodes", line.nodes, max_hosts, "Compute nodes, called n1 and up");
  add_count_option(group, "--cpus", line.cpus, UINT16_MAX, "CPUs of each node; by default 4");
  group.add_option("--slurm-conf", line.slurm_conf, "A site's slurm.conf")->type_name("FILE");
  group.add_option("--fault", line.faults, "KIND[:HOSTS][@TIME or @MARK+DELAY], and then any KEY=VALUE")
      ->type_name("FAULT")
      ->allow_extra_args(false);
  group.add_option("--program", line.programs, "NAME[:RANKS]=STEP;STEP... mpi_hello and mpi_work are ready-made")
      ->type_name("PROGRAM")
      ->allow_extra_args(false);
  group.add_option("--until", line.until, "The run stops then")->type_name("TIME");
  group.add_option("--save", save, "Writes the scenario there")->type_name("FILE");
  return group;
}

}  // namespace

Action declare_run(CLI::App& command) {
  const auto arguments = std::make_shared<RunArguments>();
  RunPaths& paths = arguments->paths;
  command.description("Runs one scenario or command line, and says what happened and why");
  command.footer(run_examples);
  command.add_option("FILE", arguments->line.command, "A scenario, an example or a result; or -- and a command")
      ->required()
      ->type_name("");
  add_setting_arguments(command, arguments->source);
  command.add_flag("--json", arguments->json, "Prints the whole result as JSON");
  add_report_argument(command, paths.report);
  command.add_option("--trace", paths.trace, "Writes every event there, as JSON Lines")->type_name("FILE");
  command.add_option("--trace-events", paths.trace_events, "Writes every event there, for Perfetto")->type_name("FILE");
  command.add_flag("--critical-path", arguments->options.critical_path,
                   "Adds each command's critical path to the result");
  add_run_arguments(command, arguments->options, arguments->source);
  const CLI::App& one_line = add_one_line_arguments(command, arguments->line, paths.scenario);
  return [arguments, &one_line] {
    const OneLine& line = arguments->line;
    arguments->is_one_line = line.nodes != 0 || !line.slurm_conf.empty();
    for (const CLI::Option* option : one_line.get_options()) {
      if (arguments->is_one_line || option->count() == 0) continue;
      throw InputError(option->get_name() +
                       " needs --nodes or --slurm-conf, and a command; with a FILE, edit the scenario");
    }
    if (!arguments->is_one_line && line.command.size() > 1) {
      throw InputError("give one FILE, or else --nodes or --slurm-conf, then -- and a command");
    }
    const RunPaths& outputs = arguments->paths;
    refuse_to_clash(arguments->is_one_line ? line.slurm_conf : line.command.front(),
                    {outputs.trace, outputs.trace_events, outputs.report, outputs.scenario});
    return run_one(*arguments);
  };
}

}  // namespace launchsim::cli
