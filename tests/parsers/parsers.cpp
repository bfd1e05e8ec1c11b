#include "tests/parsers/parsers.h"

#include <sys/mman.h>
#include <unistd.h>

#include "models/core/quantity.h"
#include "models/core/text.h"
#include "models/rank/step.h"
#include "sim/formats/distribution.h"
#include "sim/formats/files.h"
#include "sim/formats/hostlist.h"
#include "sim/formats/job_trace.h"
#include "sim/formats/outage_trace.h"
#include "sim/formats/slurm_time.h"
#include "sim/launchers/orte/mca.h"
#include "sim/launchers/orte/node_files.h"
#include "sim/scenario/scenario.h"
#include "sim/study/journal.h"
#include "sim/study/measurements.h"

namespace launchsim::testing {
namespace {

using Text = const std::string&;

// The path of a file in memory, which holds `text` until the next call.
std::string file_of(Text text) {
  static const int file = memfd_create("input", MFD_CLOEXEC);
  ensure(ftruncate(file, 0) == 0 && pwrite(file, text.data(), text.size(), 0) >= 0, "cannot write the input");
  return "/proc/self/fd/" + std::to_string(file);
}

void read_scenario(Text text) { const Scenario scenario({.file = "input", .text = text}); }

void read_slurm_conf(Text text) { read_scenario(R"({"version": 1, "slurm": {"file": ")" + file_of(text) + "\"}}"); }

void read_command(Text text) {
  static Scenario scenario(ScenarioSource{.file = "input", .text = R"({"version": 1, "programs": {"app": ["exit 0"]},
      "cluster": {"nodes": [{"names": "n[1-4]", "cpus": 4}]}, "scripts": {"job.sh": ["srun app"]}})"});
  scenario.parse(split_command_line(text));
}

void read_hostlist(Text text) {
  const std::vector<std::string> names = expand_hostlist(text);
  ensure(expand_hostlist(compress_hostlist(names)) == names, "folding a host list changed it");
}

void read_mca_file(Text text) {
  orte::McaValues values;
  orte::read_mca_lines(values, read_lines(file_of(text)));
  orte::policy_from(orte::parameters_from(values));
}

void read_timings(Text text) { study::read_measurements(file_of(text), parse_json(R"({"nodes": 1})", "params")); }

std::vector<Parser> make_parsers() {
  return {
      {"scenario",
       {R"({"version": 1, "params": {"n": 4}, "cluster": {"nodes": [{"names": "n[1-${n}]", "cpus": 2}]}, // a comment
         "programs": {"app": {"*": ["mpi_init", "mark up", "sleep 1s"], "1-2": ["exit 3"]}},
         "scripts": {"job.sh": ["#SBATCH -N2", "srun app &", "wait", "kill -TERM $$"]},
         "commands": [{"name": "job", "run": "sbatch job.sh", "at": "1s"}],
         "faults": [{"name": "f", "kind": "cut", "hosts": "n2", "after": {"mark": "up", "count": 2}}],
         "expect": {"/jobs/1/state": {"one_of": ["FAILED"]}, "/ended_s": {"min": 1}}})"},
       {read_scenario}},
      {"slurm_conf",
       {"ClusterName=c\nSlurmctldHost=ctl(10.0.0.1)\nSlurmdTimeout=30 # s\nSchedulerParameters=bf_interval=10,defer\n"
        "NodeName=DEFAULT RealMemory=1000\nNodeName=n[1-4] Sockets=2 CoresPerSocket=2 \\\n Feature=\"a,b\"\n"
        "PartitionName=p Nodes=ALL Default=YES MaxTime=1-00:00 OverSubscribe=FORCE:2\n"},
       {read_slurm_conf}},
      {"commands",
       {"A=1 srun --mpi=pmix -N2-4 -n8 -c2 -m plane=2 -w 'n[1-2]' --mem=1G -t 1:30 --export=ALL,B=2 app",
        "sbatch -N2 --dependency=afterok:1 --requeue -o out.%j job.sh", "scancel -s TERM 1.0", "sattach 1.0",
        "scontrol update NodeName=n[1-2] State=DRAIN Reason=\"bad disk\"",
        "mpirun -np 2 --host n1:2,n2 --map-by ppr:2:node --mca routed radix -x A=1 app : -np 1 hostname"},
       {read_command}},
      {"values",
       {"rack[1-2]n[01-03,7],login", "1.5min", "4KiB", "100Gbps", "1-12:00:05", "weibull 10min 0.7", "on TERM exit 3",
        "first_attempt get key neighbours", "mpi_spawn app 2", "2(x3),1"},
       {read_hostlist, parse_duration, parse_size, parse_bandwidth, parse_slurm_time, rank::parse_step,
        orte::parse_slurm_counts, [](Text text) { RandomVariable(text, RandomVariable::Of::seconds).duration(0.5); }}},
      {"openmpi_files",
       {"n1 slots=2 max_slots=4 # first\nme@n2\n^n3\n", "rank 0=n1 slot=0\nrank 1=+n1 slot=1:0-2\n",
        "routed = radix\n--mca rmaps_base_mapping_policy node\n"},
       {[](Text text) { orte::parse_hostfile(read_lines(file_of(text))); },
        [](Text text) { orte::parse_rankfile(read_lines(file_of(text))); },
        [](Text text) { orte::parse_fault_groups(read_lines(file_of(text))); },
        [](Text text) {
          orte::parse_dash_host({&text, 1});
        },
        read_mca_file}},
      {"tables",
       {"; MaxProcs: 8\n1 0 5 100 4 -1 -1 4 200 -1 1 3 1 -1 1 -1 -1 -1\n",
        read_text_file("scenarios/site/files/jobs.sacct"), read_text_file("scenarios/site/files/outages.csv"),
        "Launch times\nnodes;seconds;held_out\n1;0.1;no\n2;0.2;no\n\"4\";0.3;yes\n"},
       {parse_swf, [](Text text) { read_sacct(file_of(text)); }, [](Text text) { read_outage_trace(file_of(text)); },
        read_timings, [](Text text) { study::merge_journals(std::vector{file_of(text)}); }}},
  };
}

}  // namespace

bool Parser::accepts(const std::string& text) const {
  std::size_t refusals = 0;
  for (const auto& read : readers) {
    try {
      read(text);
    } catch (const InputError&) {
      ++refusals;
    }
  }
  return refusals < readers.size();
}

std::span<const Parser> parsers() {
  static const std::vector<Parser> all = make_parsers();
  return all;
}

}  // namespace launchsim::testing
