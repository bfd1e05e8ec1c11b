#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "models/core/text.h"
#include "models/slurm/commands/operator.h"
#include "sim/launchers/slurm/command_lines.h"
#include "sim/launchers/slurm/job_options.h"

namespace launchsim::slurm {
namespace {

using Words = std::span<const std::string>;

// The KEY=VALUE words of an update. Every one has to be taken.
class Assignments {
 public:
  explicit Assignments(Words words) {
    for (const std::string& word : words) {
      const std::size_t equals = word.find('=');
      if (equals == word.npos) throw InputError(fmt::format("expected KEY=VALUE, but found '{}'", word));
      left_.emplace_back(word.substr(0, equals), word.substr(equals + 1));
    }
  }

  std::optional<std::string> take(std::string_view key) {
    const auto found =
        std::ranges::find_if(left_, [&](const auto& pair) { return equal_ignoring_case(pair.first, key); });
    if (found == left_.end()) return std::nullopt;
    std::string value = std::move(found->second);
    left_.erase(found);
    return value;
  }

  void expect_all_taken() const {
    if (!left_.empty()) throw InputError(fmt::format("scontrol update of {} is not modelled", left_.front().first));
  }

 private:
  std::vector<std::pair<std::string, std::string>> left_;
};

msg::UpdateNode node_update(const std::string& names, Assignments& settings, const Hosts& hosts, const Config& config) {
  using To = msg::UpdateNode::To;
  const auto state = static_cast<To>(position_ignoring_case("node state", settings.take("State").value_or(""),
                                                            {"DOWN", "DRAIN", "UNDRAIN", "RESUME", "IDLE"}));
  const auto reason = settings.take("Reason");
  if (!reason && (state == To::down || state == To::drain))
    throw InputError("scontrol needs a Reason to take a node out");
  if (!equal_ignoring_case(names, "ALL")) return {hosts.expand(names), state, reason.value_or("")};
  std::vector<HostId> all(config.nodes.size());
  std::ranges::transform(config.nodes, all.begin(), &NodeConfig::host);
  return {std::move(all), state, reason.value_or("")};
}

msg::UpdateJob job_update(const std::string& id, Assignments& settings) {
  msg::UpdateJob update{.job = parse_count(id), .partition = settings.take("Partition")};
  if (const auto limit = settings.take("TimeLimit")) {
    if (limit->starts_with('+') || limit->starts_with('-'))
      throw InputError("give the whole TimeLimit, not a change to it");
    update.time_limit = parse_time_limit(*limit);
  }
  if (const auto requeue = settings.take("Requeue")) update.requeue = parse_count(*requeue, 0) > 0;
  return update;
}

msg::UpdatePartition partition_update(const std::string& name, Assignments& settings) {
  msg::UpdatePartition update{name};
  if (const auto state = settings.take("State")) {
    update.state = static_cast<PartitionState>(position_ignoring_case(
        "partition state", *state, {partition_state_names.begin(), partition_state_names.end()}));
  }
  if (const auto nodes = settings.take("MinNodes")) update.min_nodes = parse_count(*nodes, 0);
  if (const auto nodes = settings.take("MaxNodes")) {
    update.max_nodes = equal_ignoring_case(*nodes, "UNLIMITED") ? unlimited : parse_count(*nodes);
  }
  if (const auto limit = settings.take("MaxTime")) update.max_time = parse_time_limit(*limit);
  return update;
}

msg::Body read_update(Words words, const Hosts& hosts, const Config& config) {
  Assignments settings(words);
  const auto checked = [&](msg::Body update) {
    settings.expect_all_taken();
    return update;
  };
  for (const std::string_view key : {"JobId", "Job"}) {
    if (const auto id = settings.take(key)) return checked(job_update(*id, settings));
  }
  for (const std::string_view key : {"NodeName", "Node"}) {
    if (const auto names = settings.take(key)) return checked(node_update(*names, settings, hosts, config));
  }
  for (const std::string_view key : {"PartitionName", "Partition"}) {
    if (const auto name = settings.take(key)) return checked(partition_update(*name, settings));
  }
  throw InputError("scontrol update needs a JobId, NodeName or PartitionName");
}

msg::Body read_show(Words words) {
  if (words.empty() || words.size() > 2)
    throw InputError("expected scontrol show config, job, step, node or partition");
  std::string_view entity = words.front();
  if (entity.ends_with('s')) entity.remove_suffix(1);
  const auto table = static_cast<Table>(
      position_ignoring_case("thing to show", entity, {"config", "job", "step", "node", "partition"}));
  return msg::list(table, true, words.size() == 2 ? words.back() : "");
}

enum class Verb : std::uint8_t {
  update,
  show,
  ping,
  reconfigure,
  reconfig,
  shutdown,
  takeover,
  suspend,
  resume,
  requeue,
  requeuehold,
  hold,
  release
};

msg::Body job_request(Verb verb, JobId job) {
  if (verb == Verb::suspend || verb == Verb::resume) return msg::Suspend{job, verb == Verb::resume};
  if (verb == Verb::requeue || verb == Verb::requeuehold) return msg::Requeue{job, verb == Verb::requeuehold};
  return msg::UpdateJob{.job = job, .hold = verb == Verb::hold};
}

std::vector<msg::Body> read_requests(Verb verb, Words words, const Hosts& hosts, const Config& config) {
  if (verb == Verb::update) return {read_update(words, hosts, config)};
  if (verb == Verb::show) return {read_show(words)};
  if (verb == Verb::shutdown) {
    if (!words.empty()) position_ignoring_case("thing to shut down", words.front(), {"slurmctld", "controller"});
    return {msg::Shutdown{words.empty()}};
  }
  if (verb < Verb::suspend) {
    if (!words.empty()) throw InputError(fmt::format("'{}' is one word too many", words.front()));
    if (verb == Verb::ping) return {msg::Ping{}};
    return {verb == Verb::takeover ? msg::Body(msg::Takeover{}) : msg::Reconfigure{}};
  }
  std::vector<msg::Body> requests;
  for (const std::string& word : words) {
    for (const std::string_view id : split(word, ',')) requests.push_back(job_request(verb, parse_count(id)));
  }
  if (requests.empty()) throw InputError("scontrol needs a job id here");
  return requests;
}

}  // namespace

Command read_scontrol(const CommandLine& line, const Installation& site, Catalog& catalog) {
  OptionReader reader("scontrol", catalog);
  reader.ignore("all,a details,d oneliner,o quiet,Q verbose,v");
  const std::vector<std::string> words = reader.read(arguments_of(line), false);
  const auto verb = static_cast<Verb>(
      position_ignoring_case("scontrol command", words.empty() ? "" : words.front(),
                             {"update", "show", "ping", "reconfigure", "reconfig", "shutdown", "takeover", "suspend",
                              "resume", "requeue", "requeuehold", "hold", "release"}));
  return operator_command(site, "scontrol", read_requests(verb, Words(words).subspan(1), catalog.hosts(), site.config));
}

}  // namespace launchsim::slurm
