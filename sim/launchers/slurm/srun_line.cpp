#include <algorithm>
#include <array>

#include "models/slurm/commands/sbatch.h"
#include "models/slurm/srun/srun.h"
#include "sim/launchers/slurm/command_lines.h"
#include "sim/launchers/slurm/job_options.h"
#include "sim/launchers/slurm/spawned_program.h"

namespace launchsim::slurm {
namespace {

constexpr auto srun_variables = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"SLURM_CONSTRAINT", "constraint="},
    {"SLURM_DISTRIBUTION", "distribution="},
    {"SLURM_EXACT", "exact"},
    {"SLURM_EXCLUSIVE", "exclusive"},
    {"SLURM_IMMEDIATE", "immediate="},
    {"SLURM_JOB_ID", "jobid="},
    {"SLURM_JOB_NUM_NODES", "nodes="},
    {"SLURM_KILL_BAD_EXIT", "kill-on-bad-exit="},
    {"SLURM_LABELIO", "label"},
    {"SLURM_MPI_TYPE", "mpi="},
    {"SLURM_NNODES", "nodes="},
    {"SLURM_NO_KILL", "no-kill="},
    {"SLURM_NTASKS", "ntasks="},
    {"SLURM_NTASKS_PER_NODE", "ntasks-per-node="},
    {"SLURM_OVERCOMMIT", "overcommit"},
    {"SLURM_OVERLAP", "overlap"},
    {"SLURM_PARTITION", "partition="},
    {"SLURM_TIMELIMIT", "time="},
    {"SLURM_WAIT", "wait="},
    {"SRUN_CPUS_PER_TASK", "cpus-per-task="},
});

void add_srun_options(OptionReader& reader, SrunOptions& options) {
  using Text = const std::string&;
  reader.add("jobid=", [&](Text value) { options.job_id = parse_count(value); });
  reader.add("immediate,I?", [&](Text value) { options.immediate = (value.empty() ? 1 : parse_count(value)) * 1s; });
  reader.add("wait,W=", [&](Text value) { options.wait = parse_count(value, 0) * 1s; });
  reader.add("kill-on-bad-exit,K?",
             [&](Text value) { options.kill_on_bad_exit = value.empty() || parse_count(value, 0) > 0; });
  reader.add("output,o=", [&](Text value) { options.output = value == "all" ? "" : value; });
  reader.add_flag("label,l", options.label);
  reader.add_flag("quit-on-interrupt", options.quit_on_interrupt);
  reader.add_flag("exact", options.step.exact);
  reader.add_flag("overlap?", options.step.overlap);
  reader.ignore("accel-bind= cpu-bind= cpu_bind= preserve-env,E pty slurmd-debug= threads,T= unbuffered,u whole x11?");
  reader.refuse(
      "bcast? disable-status,X epilog= het-group= msg-timeout= multi-prog no-allocate,Z prolog= relative,r= "
      "resv-ports? "
      "task-epilog= task-prolog=");
}

// As Slurm's pmi2 plugin writes it. Only a single command may say where it runs.
CommandLine spawn_line(const std::vector<pmi::SpawnCommand>& commands, const Environment& environment) {
  std::uint64_t ranks = 0;
  for (const pmi::SpawnCommand& command : commands) ranks += command.ranks;
  CommandLine line{environment, {"srun", "--ntasks=" + std::to_string(ranks)}};
  for (const auto& [key, value] : commands.front().info) {
    if (key == "host" && commands.size() == 1) line.argv.push_back("--nodelist=" + value);
  }
  line.argv.emplace_back("true");  // stands in for the programs
  return line;
}

// `adjust` has the last word on the options.
Command read_srun_line(const CommandLine& line, const Installation& site, const MpiCosts& mpi_costs, Catalog& catalog,
                       const std::function<void(SrunOptions&)>& adjust) {
  auto options = std::make_shared<SrunOptions>();
  MpiChoice mpi{site.config.mpi_default, line.environment, site.config.mpi_conf, catalog.quirks(), mpi_costs};
  bool test_only = false;
  OptionReader reader("srun", catalog);
  add_job_options(reader, options->job, catalog.hosts());
  add_srun_options(reader, *options);
  reader.add("mpi=", [&](const std::string& value) { mpi.name = value; });
  reader.add_flag("test-only", test_only);

  reader.read(options_from(line.environment, srun_variables), true);
  const std::vector<std::string> program = reader.read(arguments_of(line), true);
  if (program.empty()) throw InputError("srun needs a program to run");
  if (std::ranges::count(program, ":") > 0) throw InputError("heterogeneous jobs (srun A : B) are not modelled");
  check_shape(options->job.shape, site.config);
  if (options->job.name.empty()) options->job.name = program.front();
  options->job.environment = line.environment;
  options->program = catalog.program(program);
  options->mpi = make_mpi_plugin(mpi);
  options->spawned_srun = [&, environment = line.environment](const auto& commands, const SrunMpiFactory& plugin) {
    return read_srun_line(spawn_line(commands, environment), site, mpi_costs, catalog, [&](SrunOptions& child) {
      child.program = spawned_program(commands, catalog);
      child.job.name = child.program->name();
      child.mpi = plugin;
    });
  };
  adjust(*options);

  if (!test_only) return srun_command(site, std::move(options));
  return {"srun", sbatch_command(site, {.job = {options, &options->job}, .test_only = true}).start};
}

}  // namespace

Command read_srun(const CommandLine& line, const Installation& site, const MpiCosts& mpi_costs, Catalog& catalog) {
  return read_srun_line(line, site, mpi_costs, catalog, [](SrunOptions& /*options*/) {});
}

}  // namespace launchsim::slurm
