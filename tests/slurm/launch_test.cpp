// The daemons and srun together, with no SimGrid and no scenario reader.
#include <algorithm>
#include <array>

#include <catch2/catch.hpp>

#include "models/rank/program.h"
#include "models/slurm/ctld/slurmctld.h"
#include "models/slurm/ctld/take_charge.h"
#include "models/slurm/slurmd/slurmd.h"
#include "models/slurm/srun/srun.h"
#include "tests/support/bench.h"

namespace launchsim::slurm {
namespace {

// Two nodes, and a third host for the controller and srun.
struct SmallCluster {
  static constexpr HostId head{2};

  explicit SmallCluster(const std::string& seconds) {
    site.config.controllers = {head};
    site.config.nodes = {{"n0", HostId{0}}, {"n1", HostId{1}}};
    site.config.node_of_host = {0, 1};
    site.config.partitions = {{"all", {0, 1}, true}};
    bench.world.install_daemon(head, "slurmctld", [this](Context& os) { return make_slurmctld(os, site, directory); });
    for (const NodeConfig& node : site.config.nodes) {
      bench.world.install_daemon(node.host, "slurmd",
                                 [this](Context& os) { return make_slurmd(os, site, spools[index_of(os.host())]); });
    }
    bench.world.add_patience([this](bool disturbed) { return housekeeping_patience(site.config, disturbed); });

    auto options = std::make_shared<SrunOptions>();
    options->job.shape = {.min_nodes = 2, .max_nodes = 2};
    options->program = rank::builtin_program("sleep", {&seconds, 1});
    bench.start(head, "srun", [srun = srun_command(site, options)](Context& os) { return srun.start(os, {}); });
    bench.on<fact::Exited>([this](const Event& event, const fact::Exited& exited) {
      if (event.process->role == Role::command) exit_code = exited.status.shell_code();
    });
  }

  Installation site;
  StateDirectory directory;
  std::array<Spool, 2> spools;
  testing::Bench bench{3};
  int exit_code = -1;
};

TEST_CASE("a clean srun sends the recorded messages in the recorded order") {
  SmallCluster cluster("1");
  std::vector<std::string_view> first_sent;
  cluster.bench.on<fact::Sent>([&](const Event&, const fact::Sent& sent) {
    const bool plain = sent.message == "RESPONSE_SLURM_RC" || sent.message == "REQUEST_STEP_COMPLETE";
    if (!plain && std::ranges::count(first_sent, sent.message) == 0) first_sent.push_back(sent.message);
  });
  cluster.bench.run();

  std::erase(first_sent, "SRUN_JOB_COMPLETE");  // it races with srun's exit
  first_sent.resize(12);
  CHECK(first_sent == std::vector<std::string_view>{
                          "REQUEST_RESOURCE_ALLOCATION", "RESPONSE_RESOURCE_ALLOCATION", "REQUEST_JOB_READY",
                          "RESPONSE_JOB_READY", "REQUEST_JOB_STEP_CREATE", "RESPONSE_JOB_STEP_CREATE",
                          "REQUEST_LAUNCH_TASKS", "SLURM_IO_INIT", "RESPONSE_LAUNCH_TASKS", "MESSAGE_TASK_EXIT",
                          "REQUEST_COMPLETE_JOB_ALLOCATION", "REQUEST_TERMINATE_JOB"});
  CHECK(cluster.exit_code == 0);
}

TEST_CASE("with the default SlurmdTimeout a crashed node is DOWN after about 403 s") {
  SmallCluster cluster("1000");
  cluster.bench.world.at(1s, [&] { cluster.bench.world.power_off(HostId{1}); });
  cluster.bench.run();

  CHECK(to_seconds(cluster.directory.first_down.at(1)) == Approx(403).margin(1));
  CHECK(cluster.directory.latest->jobs.at(1).state == JobState::node_fail);
  CHECK(cluster.exit_code == 143);
}

}  // namespace
}  // namespace launchsim::slurm
