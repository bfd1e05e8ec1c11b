#include "sim/launchers/slurm/job_options.h"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "models/core/distinct.h"
#include "models/core/text.h"
#include "sim/formats/slurm_time.h"

namespace launchsim::slurm {
namespace {

constexpr std::uint64_t most_tasks = 50'000'000;

constexpr std::string_view without_effect =
    "account,A= acctg-freq= chdir,D= comment= cpu-freq= error,e= export= gid= gpu-bind= gpu-freq= input,i= mail-type= "
    "mail-user= mem-bind= network= open-mode= profile= propagate? quiet,Q uid= verbose,v wckey=";
constexpr std::string_view not_modelled =
    "bb= bbf= cluster-constraint= clusters,M= container= context= core-spec,S= cores-per-socket= cpus-per-gpu= "
    "deadline= delay-boot= extra-node-info,B= gpus,G= gpus-per-node= gpus-per-socket= gpus-per-task= gres= gres-flags= "
    "help,h hint= licenses,L= mcs-label= mem-per-gpu= mincpus= nice? nodefile,F= ntasks-per-core= ntasks-per-gpu= "
    "ntasks-per-socket= power= prefer= priority= qos,q= reboot reservation= signal= sockets-per-node= spread-job "
    "switches= thread-spec= threads-per-core= time-min= use-min-nodes usage version,V";

// In mebibytes unless it ends in K, M, G or T.
Bytes parse_memory(std::string_view text) {
  constexpr std::string_view units = "KMGT";
  if (text.size() > 2 && (text.ends_with('B') || text.ends_with('b'))) text.remove_suffix(1);
  const std::size_t unit = text.empty() ? units.npos : units.find(static_cast<char>(std::toupper(text.back())));
  if (unit != units.npos) text.remove_suffix(1);
  const int shift = unit == units.npos ? 20 : 10 * static_cast<int>(unit + 1);
  return std::min<Bytes>(parse_count(text, 0), (Bytes{1} << 50) >> shift) << shift;
}

std::uint32_t parse_node_count(std::string_view text) {
  constexpr std::uint32_t kibi = 1024;
  if (!text.ends_with('k') && !text.ends_with('K')) return parse_count(text);
  return std::min(parse_count(text.substr(0, text.size() - 1)), kibi * kibi) * kibi;
}

Distribution parse_distribution(std::string_view text) {
  using Kind = Distribution::Kind;
  const auto parts = split(text, ',');
  const bool packed = parts.size() > 1 && equal_ignoring_case(parts[1], "pack");
  // What follows a colon orders tasks within a node.
  const std::string_view method = split(parts.front(), ':').front();
  if (method == "*" || equal_ignoring_case(method, "block")) return {packed ? Kind::packed_block : Kind::block};
  if (equal_ignoring_case(method, "cyclic")) return {Kind::cyclic};
  if (equal_ignoring_case(method.substr(0, 6), "plane=")) return {Kind::plane, parse_count(method.substr(6))};
  throw InputError(fmt::format("expected block, cyclic or plane=N, but found '{}'", text));
}

std::vector<Dependency> parse_dependencies(std::string_view text) {
  constexpr auto kinds = std::to_array<std::string_view>({"after", "afterany", "afterok", "afternotok"});
  std::vector<Dependency> dependencies;
  for (const std::string_view clause : split(text, ',')) {
    auto parts = split(clause, ':');
    if (parts.size() == 1) parts.insert(parts.begin(), "afterany");
    const auto* kind = std::ranges::find(kinds, parts.front());
    if (kind == kinds.end()) throw InputError(unknown_name("kind of dependency", parts.front(), kinds));
    for (const std::string_view job : std::span(parts).subspan(1)) {
      dependencies.push_back({static_cast<Dependency::Kind>(kind - kinds.begin()), parse_count(job)});
    }
  }
  return dependencies;
}

Duration parse_begin(std::string_view text) {
  constexpr auto units = std::to_array<std::pair<std::string_view, Duration>>(
      {{"", 1s}, {"seconds", 1s}, {"minutes", 1min}, {"hours", 1h}, {"days", 24h}});
  constexpr std::uint32_t most_units = 30'000;
  if (text == "now") return 0s;
  if (text.starts_with("now+")) {
    text.remove_prefix(4);
    const std::size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
    for (const auto& [name, unit] : units) {
      if (!name.starts_with(text.substr(digits))) continue;
      const std::uint32_t count = parse_count(text.substr(0, digits), 0);
      if (unit == 1s || count <= most_units) return count * unit;
    }
  }
  throw InputError("a run has no calendar, so give a delay such as now+90 or now+5minutes");
}

std::vector<HostId> sorted_hosts(const Hosts& hosts, std::string_view list) {
  std::vector<HostId> found = hosts.expand(list);
  make_distinct(found);
  return found;
}

void add_shape_options(OptionReader& reader, Shape& shape, const Hosts& hosts) {
  using Text = const std::string&;
  reader.add("nodes,N=", [&](Text value) {
    const auto ends = split(value, '-');
    shape.min_nodes = parse_node_count(ends.front());
    shape.max_nodes = parse_node_count(ends.back());
    if (ends.size() > 2 || shape.min_nodes > shape.max_nodes)
      throw InputError("expected a count, or a range such as 2-4");
  });
  reader.add("ntasks,n=", [&](Text value) { shape.tasks = parse_count(value); });
  reader.add("ntasks-per-node=", [&](Text value) { shape.tasks_per_node = parse_count(value); });
  reader.add("tasks-per-node=", [&](Text value) { shape.tasks_per_node = parse_count(value); });
  reader.add("cpus-per-task,c=", [&](Text value) { shape.cpus_per_task = parse_count(value); });
  reader.add("distribution,m=", [&](Text value) { shape.distribution = parse_distribution(value); });
  reader.add("nodelist,w=", [&](Text value) { shape.required = sorted_hosts(hosts, value); });
  reader.add("exclude,x=", [&](Text value) { shape.excluded = sorted_hosts(hosts, value); });
  reader.add_flag("overcommit,O", shape.overcommit);
}

}  // namespace

void add_job_options(OptionReader& reader, JobRequest& job, const Hosts& hosts) {
  using Text = const std::string&;
  add_shape_options(reader, job.shape, hosts);
  reader.add("job-name,J=", [&](Text value) { job.name = value; });
  reader.add("partition,p=", [&](Text value) {
    if (value.find(',') != value.npos) throw InputError("a choice of several partitions is not modelled");
    job.partition = value;
  });
  reader.add("time,t=", [&](Text value) { job.time_limit = parse_time_limit(value); });
  reader.add("begin,b=", [&](Text value) { job.begin_after = parse_begin(value); });
  reader.add("dependency,d=", [&](Text value) { job.dependencies = parse_dependencies(value); });
  reader.add("constraint,C=", [&](Text value) {
    if (value.find_first_of("|*[(") != value.npos) throw InputError("only features joined by & are modelled");
    job.features.clear();
    for (const std::string_view group : split(value, '&')) {
      for (const std::string_view feature : split(group, ',')) job.features.emplace_back(feature);
    }
  });
  reader.add("mem=", [&](Text value) { job.memory_per_node = parse_memory(value); });
  reader.add("mem-per-cpu=", [&](Text value) { job.memory_per_cpu = parse_memory(value); });
  reader.add("tmp=", [&](Text value) { job.tmp_disk = parse_memory(value); });
  reader.add("exclusive?", [&](Text value) {
    if (!value.empty()) throw InputError("users and groups are not modelled");
    job.exclusive = true;
  });
  reader.add("no-kill,k?", [&](Text value) { job.no_kill = value != "off" && value != "no"; });
  reader.add_flag("oversubscribe,s", job.oversubscribe);
  reader.add_flag("contiguous", job.contiguous);
  reader.add_flag("hold,H", job.hold);
  reader.ignore(without_effect);
  reader.refuse(not_modelled);
}

void check_shape(const Shape& shape, const Config& config) {
  constexpr std::uint64_t most_cpus_per_node = 65'533;
  if (shape.max_nodes > 0 && shape.required.size() > shape.max_nodes) {
    throw InputError(
        fmt::format("--nodelist names {} hosts, but --nodes allows {}", shape.required.size(), shape.max_nodes));
  }
  for (const HostId host : shape.required) {
    if (std::ranges::binary_search(shape.excluded, host))
      throw InputError("--nodelist and --exclude name the same host");
  }
  const std::uint64_t nodes = std::min<std::uint64_t>(std::max(shape.max_nodes, 1U), config.nodes.size());
  if (std::max<std::uint64_t>(shape.tasks, nodes * shape.tasks_per_node) > most_tasks) {
    throw InputError(fmt::format("a job may have at most {} tasks", most_tasks));
  }
  if (std::uint64_t{std::max(shape.tasks_per_node, 1U)} * shape.task_cpus() > most_cpus_per_node) {
    throw InputError(fmt::format("Slurm counts at most {} CPUs on a node", most_cpus_per_node));
  }
}

std::vector<std::string> options_from(const Environment& environment,
                                      std::span<const std::pair<std::string_view, std::string_view>> table) {
  std::vector<std::string> words;
  for (const auto& [variable, option] : table) {
    const auto found = environment.find(variable);
    if (found == environment.end()) continue;
    words.push_back(fmt::format("--{}{}", option, option.ends_with('=') ? found->second : ""));
  }
  return words;
}

Duration parse_time_limit(std::string_view text) {
  const Duration limit = parse_slurm_time(text);
  return limit == 0s || limit >= never ? never : std::chrono::ceil<std::chrono::minutes>(limit);
}

}  // namespace launchsim::slurm
