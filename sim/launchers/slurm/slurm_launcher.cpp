#include "sim/launchers/slurm/slurm_launcher.h"

#include <algorithm>

#include "models/slurm/ctld/slurmctld.h"
#include "models/slurm/ctld/take_charge.h"
#include "models/slurm/slurmd/slurmd.h"
#include "models/slurm/srun/srun.h"
#include "sim/launchers/slurm/command_lines.h"
#include "sim/launchers/slurm/conf/reader.h"
#include "sim/launchers/slurm/records_report.h"
#include "sim/launchers/slurm/workload/workload.h"

namespace launchsim::slurm {
namespace {

class SlurmLauncher final : public Launcher {
 public:
  Vocabulary vocabulary() override {
    std::vector<Field> fields = source_.fields();
    fields.push_back({"cold_start", "Every daemon boots at time 0, and nodes are UNKNOWN until they register.",
                      form::flag(site_.cold_start)});
    fields.push_back({"notices_need_node_name",
                      "As in 22.05.7 and 22.05.8, notices about a step reach srun only on a host with a NodeName line.",
                      form::flag(site_.notices_need_node_name)});
    Vocabulary vocabulary{
        .sections = {{"slurm", "Slurm's configuration.", form::object(std::move(fields))}, workload_.section()},
        .commands = {"srun", "sbatch", "scancel", "scontrol", "sattach", "squeue", "sinfo", "sstat"},
        .daemons = {"slurmctld", "slurmd", "slurmstepd"},
        .messages = msg::all_names(),
        .lifecycles = {&controller_lifecycle.table(), &job_lifecycle.table(), &cleanup_lifecycle.table(),
                       &node_lifecycle.table(), &contact_lifecycle.table(), &drain_lifecycle.table(),
                       &srun_lifecycle.table(), &stepd_lifecycle.table()},
        .quirks = {quirk::sbatch_wait_polls_for_ever, quirk::last_task_code_wins}};
    std::ranges::copy(mpi_quirks(), std::back_inserter(vocabulary.quirks));
    std::ranges::copy(mpi_message_names(), std::back_inserter(vocabulary.messages));
    std::ranges::copy(mpi_lifecycles(), std::back_inserter(vocabulary.lifecycles));
    vocabulary.add_costs(cost_fields(), site_.costs);
    vocabulary.add_costs(mpi_cost_fields(), mpi_costs_);
    return vocabulary;
  }

  void configure(Hosts& hosts, Catalog& catalog) override {
    site_.config = read_config(source_, hosts, catalog);
    site_.hostlist = [&hosts](std::span<const HostId> members) { return hosts.compress(members); };
    site_.quirks = catalog.quirks();
    workload_.configure(catalog);
  }

  Command parse(const CommandLine& line, Catalog& catalog) override {
    const std::string& word = line.argv.front();
    if (word == "srun") return read_srun(line, site_, mpi_costs_, catalog);
    if (word == "sbatch") return read_sbatch(line, site_, catalog);
    if (word == "scancel") return read_scancel(line, site_, catalog);
    if (word == "scontrol") return read_scontrol(line, site_, catalog);
    if (word == "sattach") return read_sattach(line, site_, catalog);
    if (word == "squeue") return read_squeue(line, site_, catalog);
    return word == "sinfo" ? read_sinfo(line, site_, catalog) : read_sstat(line, site_, catalog);
  }

  std::size_t planned_jobs() const override { return workload_.planned_jobs(); }

  void install(World& world, Catalog& catalog) override {
    const Config& config = site_.config;
    for (const HostId host : config.controllers) {
      world.install_daemon(host, "slurmctld", [this](Context& os) { return make_slurmctld(os, site_, directory_); });
    }
    spools_.resize(config.nodes.size());
    for (NodeIndex node = 0; node < config.nodes.size(); ++node) {
      world.install_daemon(config.nodes[node].host, "slurmd",
                           [this, node](Context& os) { return make_slurmd(os, site_, spools_[node]); });
    }
    site_.calm_since = [&world] { return world.calm_since(); };
    world.add_patience([&config](bool disturbed) { return housekeeping_patience(config, disturbed); });
    workload_.install(world, catalog);
  }

  void report(const World& /*world*/, const Catalog& /*catalog*/, Json& result) override {
    report_records(site_, directory_, result);
    workload_.report(result);
  }

 private:
  ConfSource source_;
  Installation site_;
  MpiCosts mpi_costs_;
  StateDirectory directory_;
  std::vector<Spool> spools_;
  Workload workload_{site_, directory_};
};

}  // namespace

std::unique_ptr<Launcher> make_slurm_launcher() { return std::make_unique<SlurmLauncher>(); }

}  // namespace launchsim::slurm
