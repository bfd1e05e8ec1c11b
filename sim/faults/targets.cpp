#include "sim/faults/targets.h"

#include <algorithm>

#include <fmt/core.h>

#include "models/core/distinct.h"
#include "models/core/text.h"
#include "sim/formats/hostlist.h"

namespace launchsim::faults {
namespace {

std::vector<Rank> parse_ranks(const Value& value) {
  if (value.text == "*") return {};
  std::vector<Rank> ranks;
  try {
    for (const std::string& digits : expand_hostlist(fmt::format("[{}]", value.text))) {
      const auto rank = parse_integer<Rank>(digits);
      if (!rank) throw InputError("not a rank");
      ranks.push_back(*rank);
    }
  } catch (const InputError&) {
    value.reject(R"("*" or ranks such as "0-7,12")");
  }
  std::sort(ranks.begin(), ranks.end());
  return ranks;
}

}  // namespace

Form hosts_form(const Nameable& names, HostChoice& into) {
  return form::parsed([&hosts = into.hosts_, &names](const Value& value) {
    hosts = names.hosts.expand(value.text);
    if (hosts.empty()) value.reject("at least one host");
    make_distinct(hosts);
  });
}

Form message_form(const Nameable& names, std::string_view& into) {
  return form::parsed([&into, &names](const Value& value) {
    into = names.messages[position_of("message", value.text, names.messages)];
  });
}

Field HostChoice::field(const Nameable& names, Need need) {
  return {"hosts", need == Need::required ? "A host list." : "A host list; by default, every host.",
          hosts_form(names, *this), need};
}

bool HostChoice::contains(HostId host) const {
  return !given() || std::binary_search(hosts_.begin(), hosts_.end(), host);
}

std::vector<HostId> HostChoice::in(const World& world) const {
  if (given()) return hosts_;
  std::vector<HostId> all(world.cluster().hosts.size());
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = static_cast<HostId>(i);
  return all;
}

std::vector<Field> HostsOrSwitches::fields(const Nameable& names, std::string switches_help) {
  const auto read_switches = [this, &names](const Value& value) {
    std::vector<std::string_view> known;
    for (const Switch& each : names.hosts.cluster().network.switches) known.emplace_back(each.name);
    if (known.empty()) throw InputError("this network has no switch with a name");
    for (const std::string& name : expand_hostlist(value.text)) switches_.push_back(position_of("switch", name, known));
  };
  return {{"hosts", "A host list.", hosts_form(names, hosts_)},
          {"switches", std::move(switches_help), form::parsed(read_switches)}};
}

void HostsOrSwitches::validate() const {
  if (!hosts_.given() && switches_.empty()) throw InputError("give 'hosts' or 'switches'");
}

std::vector<HostId> HostsOrSwitches::hosts(const World& world) const {
  return hosts_.given() ? hosts_.in(world) : std::vector<HostId>{};
}

Field Lasting::field(std::string help) { return {"duration", std::move(help), form::duration(duration_)}; }

void Lasting::afterwards(const Stage& stage, Callback undo) const {
  if (duration_) stage.world.at(stage.world.now() + *duration_, std::move(undo));
}

Field CommandChoice::command_field(const Nameable& names, Need need) {
  const auto store = [this, &names](const Value& value) {
    command_ = static_cast<CommandId>(position_of("command", value.text, names.commands) + 1);
  };
  return {"command", "The name of one of the scenario's commands.", form::parsed(store), need};
}

Field CommandChoice::ranks_field(std::string help) {
  return {"ranks", std::move(help),
          form::then(form::text(ranks_text_), [this](const Value& value) { ranks_ = parse_ranks(value); })};
}

std::vector<ProcessId> CommandChoice::process(const Stage& stage) const {
  const ProcessId process = stage.commands[index_of(command_) - 1];
  if (process == ProcessId::none || stage.world.find(process) == nullptr) return {};
  return {process};
}

std::vector<ProcessId> CommandChoice::ranks(const World& world, const HostChoice& hosts) const {
  std::vector<ProcessId> found;
  for (const HostId host : hosts.in(world)) {
    for (const ProcessInfo* process : world.processes_on(host)) {
      if (process->role != Role::rank || process->command != command_) continue;
      if (ranks_.empty() || std::binary_search(ranks_.begin(), ranks_.end(), process->rank)) {
        found.push_back(process->id);
      }
    }
  }
  return found;
}

Field daemon_field(const Nameable& names, std::string_view& into, Need need) {
  return {"process", "A daemon.",
          form::choice("process", names.daemons, [&into, &names](std::size_t at) { into = names.daemons[at]; }), need};
}

std::vector<ProcessId> processes_named(const World& world, HostId host, std::string_view name) {
  std::vector<ProcessId> found;
  for (const ProcessInfo* process : world.processes_on(host)) {
    if (process->role != Role::rank && process->name == name) found.push_back(process->id);
  }
  return found;
}

void stand_in_the_way(const Stage& stage, Operation operation, const HostChoice& hosts, const Lasting& lasting,
                      Mishap mishap, std::string_view subject) {
  const auto over = std::make_shared<bool>(false);
  lasting.afterwards(stage, [over] { *over = true; });
  stage.world.add_mishap_rule([=, &hosts, &world = stage.world, fire = stage.fire, first = true](
                                  Operation tried, HostId host, std::string_view on) mutable {
    if (*over || tried != operation || !hosts.contains(host) || (!subject.empty() && on != subject)) {
      return std::optional<Mishap>();
    }
    fire();
    // Only a silence needs this: any other mishap is carried to its consequences by events.
    if (std::exchange(first, false) && (mishap.kind == Mishap::Kind::hang || operation == Operation::heartbeat)) {
      for (const HostId struck : hosts.in(world)) {
        if (world.powered(struck)) world.implicate(struck);
      }
    }
    return std::optional(mishap);
  });
}

}  // namespace launchsim::faults
