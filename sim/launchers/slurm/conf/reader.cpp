#include "sim/launchers/slurm/conf/reader.h"

#include <algorithm>

#include <fmt/core.h>

#include "models/core/text.h"
#include "sim/formats/files.h"
#include "sim/launchers/slurm/conf/nodes.h"
#include "sim/launchers/slurm/conf/partitions.h"
#include "sim/launchers/slurm/conf/settings.h"
#include "sim/launchers/slurm/conf/topology.h"

namespace launchsim::slurm {
namespace {

struct SortedLines {
  std::vector<ConfLine> nodes, down_nodes, node_sets, partitions, controllers;
  ConfRecord settings;
};

SortedLines sort_conf_lines(const std::vector<ConfLine>& lines) {
  SortedLines sorted;
  const std::pair<std::string_view, std::vector<ConfLine>*> kinds[] = {
      {"NodeName", &sorted.nodes},           {"DownNodes", &sorted.down_nodes},      {"NodeSet", &sorted.node_sets},
      {"PartitionName", &sorted.partitions}, {"SlurmctldHost", &sorted.controllers},
  };
  for (const ConfLine& line : lines) {
    const auto* const kind = std::find_if(std::begin(kinds), std::end(kinds), [&](const auto& candidate) {
      return equal_ignoring_case(candidate.first, line.front().key);
    });
    if (kind == std::end(kinds)) {
      sorted.settings.add(line);
    } else {
      kind->second->push_back(line);
    }
  }
  for (const auto& kind : kinds) {
    if (const ConfPair* stray = sorted.settings.take(kind.first)) {
      stray->place.fail(fmt::format("{} must start its line", kind.first));
    }
  }
  return sorted;
}

void read_controllers(SortedLines& lines, Hosts& hosts, Config& config) {
  std::vector<const ConfPair*> named{lines.settings.take("ControlMachine"), lines.settings.take("BackupController")};
  if (!lines.controllers.empty()) named.clear();
  for (const ConfLine& line : lines.controllers) {
    if (line.size() > 1) line.front().place.fail("SlurmctldHost stands alone on its line");
    named.push_back(&line.front());
  }
  if (named.front() == nullptr) config.controllers.push_back(hosts.add_service_host("ctl0"));
  for (const ConfPair* pair : named) {
    if (pair == nullptr) continue;
    // An address may follow in brackets, and aliases after commas.
    const std::string name = pair->value.substr(0, pair->value.find_first_of("(,"));
    if (name.empty()) pair->place.fail(fmt::format("{} needs a host name", pair->key));
    const HostId host = hosts.add_service_host(name);
    if (std::count(config.controllers.begin(), config.controllers.end(), host) != 0) {
      pair->place.fail(fmt::format("controller '{}' is listed twice", name));
    }
    config.controllers.push_back(host);
  }
}

class ConfFiles {
 public:
  explicit ConfFiles(const ConfSource& source) : source_(source) {}

  ConfParser parser() const {
    std::vector<PathMapping> mappings;
    mappings.reserve(source_.paths.size());
    for (const auto& [from, to] : source_.paths) mappings.push_back({from, to.place.resolve(to.text)});
    return ConfParser(std::move(mappings));
  }

  std::vector<ConfLine> main_lines() const {
    ConfParser main = parser();
    if (!source_.file.text.empty()) source_.file.place.blame([&] { main.add_file(main_path()); });
    main.add_lines(source_.lines);
    return main.lines();
  }

  std::vector<ConfLine> topology_lines(bool plugin_reads_file) const {
    ConfParser topology = parser();
    if (!source_.topology.empty()) {
      topology.add_lines(source_.topology);
    } else if (const auto path = plugin_reads_file ? beside("topology.conf") : std::nullopt) {
      source_.file.place.blame([&] { topology.add_file(*path); });
    }
    return topology.lines();
  }

  std::optional<std::filesystem::path> beside(std::string_view name) const {
    if (source_.file.text.empty()) return std::nullopt;
    std::filesystem::path path = main_path().replace_filename(name);
    std::error_code unreadable;
    return std::filesystem::exists(path, unreadable) ? std::optional(std::move(path)) : std::nullopt;
  }

 private:
  std::filesystem::path main_path() const { return source_.file.place.resolve(source_.file.text); }

  const ConfSource& source_;
};

void take_topology(ConfRecord& settings, const ConfFiles& files, Hosts& hosts, Omissions& omissions, Config& config) {
  bool route = settings.take_choice("RoutePlugin", {"route/default", "route/topology"}).value_or(0) == 1;
  for (const ConfPair& option : settings.take_options("TopologyParam")) {
    if (equal_ignoring_case(option.key, "RouteTree")) {
      route = true;
    } else {
      omissions.ignore(fmt::format("TopologyParam={:.40}", option.key));
    }
  }
  const ConfPair* plugin = settings.take("TopologyPlugin");
  const bool tree = plugin != nullptr && equal_ignoring_case(plugin->value, "topology/tree");
  read_switches(files.topology_lines(tree), hosts, omissions, config);
  lay_cables(config, hosts.network());
  if (plugin != nullptr && config.switches.empty()) {
    omissions.ignore("TopologyPlugin", tree ? "there is no topology.conf beside slurm.conf" : "nodes form one row");
  }
  if (!config.switches.empty())
    omissions.ignore("TopologyPlugin", "only its choice of nodes: jobs get consecutive ones");
  config.route_by_topology = route && !config.switches.empty();
  if (route && config.switches.empty()) omissions.ignore("RoutePlugin", "there are no switches to follow");
}

}  // namespace

std::vector<Field> ConfSource::fields() {
  return {
      {"file", "A slurm.conf. topology.conf and mpi.conf are read from its folder.", form::text(file)},
      {"lines", "Lines of slurm.conf, read after the file.", form::lines(lines)},
      {"topology", "Lines of topology.conf, in place of that file.", form::lines(topology)},
      {"paths", "Where the absolute paths of Include lines are on this machine, as folder to folder.",
       form::map([this](const PlacedText& from) { return form::text(paths[from.text]); })},
      {"leave_out", "Keys of slurm.conf that are not modelled or not known, to run without.", form::lines(leave_out)},
  };
}

Config read_config(const ConfSource& source, Hosts& hosts, Catalog& catalog) {
  const ConfFiles files(source);
  SortedLines lines = sort_conf_lines(files.main_lines());
  Omissions omissions(source.leave_out);
  Config config;
  take_settings(lines.settings, omissions, config);
  read_nodes(lines.nodes, hosts, omissions, config);
  read_down_nodes(lines.down_nodes, hosts, omissions, config);
  read_partitions(lines.partitions, lines.node_sets, lines.settings, hosts, omissions, config);
  read_controllers(lines, hosts, config);
  take_topology(lines.settings, files, hosts, omissions, config);
  lines.settings.dismiss_rest(ConfScope::cluster, omissions);
  if (const auto path = files.beside("mpi.conf")) {
    config.mpi_conf = source.file.place.blame([&] { return read_text_file(*path); });
  }
  for (const std::string& setting : omissions.ignored()) catalog.ignore(setting);
  return config;
}

}  // namespace launchsim::slurm
