#include "sim/launchers/orte/invocation.h"

#include <fmt/core.h>

#include "models/core/text.h"
#include "sim/formats/files.h"
#include "sim/launchers/orte/options.h"

namespace launchsim::orte {
namespace {

Duration parse_timeout(const std::string& text) {
  const auto seconds = parse_integer<std::uint32_t>(text);
  if (!seconds) throw InputError(fmt::format("mpirun's timeout is a whole number of seconds, not '{:.80}'", text));
  return std::chrono::seconds(std::min<std::uint32_t>(*seconds, INT32_MAX));
}

// 4.1.4, plm_slurm_module.c.
CommandLine srun_line(const Hosts& hosts, const std::vector<HostId>& nodes, bool recovers) {
  CommandLine line{.argv = {"srun", "--ntasks-per-node=1", "--mpi=none", fmt::format("--nodes={}", nodes.size()),
                            "--nodelist=" + hosts.compress(nodes), fmt::format("--ntasks={}", nodes.size())}};
  if (!recovers) line.argv.emplace_back("--kill-on-bad-exit");
  line.argv.emplace_back("orted");
  return line;
}

}  // namespace

Invocation::Invocation(const CommandLine& line, const Installation& installation, Catalog& catalog)
    : installation_(installation),
      catalog_(catalog),
      prefixes_(line.environment),
      from_files_(installation.parameters) {
  const Options options = parse_options(std::span(line.argv).subspan(1));
  for (const std::string& option : options.ignored) catalog.ignore("mpirun " + option);
  read_mca_environment(from_line_, line.environment);
  for (const auto& [name, value] : options.parameters) set_mca_value(from_line_, name, value);
  std::vector<std::string> files = options.parameter_files;
  if (const auto listed = from_line_.extract("mca_base_param_files")) {
    for (const std::string_view file : split(listed.mapped(), ',')) files.emplace_back(file);
  }
  // The file named first wins.
  for (auto file = files.rbegin(); file != files.rend(); ++file) read_mca_lines(from_files_, lines_of(*file));

  const McaValues values = values_with({});
  for (const auto& [name, value] : values) {
    if (find_parameter(name) == nullptr && !is_rank_parameter(name)) catalog.ignore("MCA parameter " + name);
  }
  const Parameters parameters = parameters_from(values);
  policy_from(parameters);
  if (parameters.staged_execution) catalog.ignore("orte_staged_execution: running more ranks than slots in waves");

  for (const AppOptions& app : options.apps) {
    if (app.ranks == 0 && options.apps.size() > 1 && parameters.rankfile.empty()) {
      throw InputError("with several app contexts, each needs -np");
    }
    request_.apps.push_back({catalog.program(app.argv), app.ranks});
    NodeChoices::App& nodes = choices_.apps.emplace_back();
    if (!app.hostfile.empty()) nodes.hostfile = parse_hostfile(lines_of(app.hostfile));
    if (!app.hosts.empty()) nodes.dash_host = parse_dash_host(app.hosts);
  }
  read_node_files(parameters);
  if (const auto variable = prefixes_.find("MPIEXEC_TIMEOUT"); options.timeout || variable != prefixes_.end()) {
    request_.timeout = parse_timeout(options.timeout ? *options.timeout : variable->second);
  }
  request_.continuous = options.continuous;
  request_.environment = options.exported;
  request_.find_program = [&catalog](const std::string& name) { return catalog.program({&name, 1}); };
  if (!parameters.debugger_test_daemon.empty()) request_.find_program(parameters.debugger_test_daemon);
}

std::vector<PlacedText> Invocation::lines_of(const std::string& path) const {
  return read_lines(catalog_.resolve(path));
}

void Invocation::read_node_files(const Parameters& parameters) {
  if (!parameters.default_hostfile.empty() && parameters.default_hostfile != "none") {
    choices_.default_hostfile = parse_hostfile(lines_of(parameters.default_hostfile));
  }
  if (!parameters.rankfile.empty()) choices_.rankfile = parse_rankfile(lines_of(parameters.rankfile));
  if (!parameters.fault_grp_file.empty())
    choices_.fault_groups = parse_fault_groups(lines_of(parameters.fault_grp_file));
  choices_.states = installation_.states;
}

McaValues Invocation::values_with(const Environment& inherited) const {
  McaValues values = from_files_;
  read_mca_environment(values, inherited);
  for (const auto& [name, value] : from_line_) values[name] = value;
  return values;
}

Request Invocation::request_on(HostId here, const Environment& inherited) const {
  Request request = request_;
  const McaValues values = values_with(inherited);
  request.parameters = parameters_from(values);
  request.policy = policy_from(request.parameters);
  request.costs = installation_.costs;
  request.quirks = catalog_.quirks();
  for (const auto& [name, value] : values) {
    if (is_rank_parameter(name)) request.environment["OMPI_MCA_" + name] = value;
  }
  request.environment.insert(inherited.begin(), inherited.end());
  allocate_nodes(request, choices_, catalog_.hosts(), here, inherited);
  request.make_srun = [&catalog = catalog_, inherited, recovers = request.parameters.recovers()](
                          const std::vector<HostId>& hosts, std::shared_ptr<const Executable> orted) {
    const Command srun = catalog.parse_with_program(srun_line(catalog.hosts(), hosts, recovers), std::move(orted));
    return MachineFactory([srun, inherited](Context& os) { return srun.start(os, inherited); });
  };
  return request;
}

std::vector<std::string> Invocation::unrecorded() const {
  const McaValues values = values_with({});
  std::vector<std::string> found;
  for (const Parameter& parameter : parameter_table()) {
    const auto value = values.find(parameter.name);
    if (parameter.releases.empty() || value == values.end() || value->second == "0") continue;
    found.push_back(fmt::format("{} (Open MPI {})", parameter.name, parameter.releases));
  }
  if (parameters_from(values).errmgr == "hnp") found.emplace_back("errmgr hnp (Open MPI trunk of 2010 to 2012)");
  if (!installation_.states.empty()) found.emplace_back("node states (read by Open MPI 4.1, which never sets them)");
  return found;
}

}  // namespace launchsim::orte
