#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "sim/faults/kinds.h"
#include "sim/faults/outages.h"
#include "sim/faults/targets.h"
#include "sim/formats/hostlist.h"

namespace launchsim::faults {
namespace {

class NodeFailures final : public Fault {
 public:
  std::vector<Field> fields(const Nameable& names) override {
    all_ = &names.hosts;
    constexpr auto seconds = RandomVariable::Of::seconds;
    const auto read_trace = [this, &names](const Value& value) {
      const std::filesystem::path path = value.place.resolve(value.text);
      trace_ = read_outage_trace(path);
      for (std::string& rows : trace_->skipped.describe(path)) names.ignore(std::move(rows));
    };
    Field hosts = hosts_.field(names, Need::optional);
    hosts.help = "A host list; by default, every host but `login` and the controllers.";
    return {
        std::move(hosts),
        {"for", "How long outages keep starting; by default, the length of the trace.", form::duration(window_)},
        {"effect", "What an outage is: loss of power, of every frame, or a stop of the host's processes.",
         form::choice<Effect>("effect", effect_,
                              {{"power_off", Effect::power_off}, {"cut", Effect::cut}, {"stall", Effect::stall}})},
        {"trace", "A file of outages.", form::parsed(read_trace)},
        {"trace_nodes", "How many nodes the trace watched, with those that never failed. Scales it to the hosts.",
         form::integer(trace_nodes_, 1, max_hosts)},
        {"time_to_failure", "Of one node, as a distribution.", form::distribution(time_to_failure_, seconds)},
        {"repair", "How long a node's outage lasts.", form::distribution(repair_, seconds)},
        {"rack_time_to_failure", "Of a whole rack.", form::distribution(rack_time_to_failure_, seconds)},
        {"rack_repair", "How long a rack's outage lasts; by default, `repair`.",
         form::distribution(rack_repair_, seconds)},
        {"rack_size", "Consecutive hosts in a rack. By default a rack is a compute domain, or the hosts of one switch.",
         form::integer(rack_size_, 1, max_hosts)},
    };
  }

  void validate() const override {
    const auto require = [](bool holds, const char* message) {
      if (!holds) throw InputError(message);
    };
    const bool racks = rack_time_to_failure_.given();
    require(trace_ || time_to_failure_.given() || racks, "give trace, time_to_failure or rack_time_to_failure");
    require(window_ || trace_, "give 'for', the time in which outages start");
    require(repair_.given() || (!time_to_failure_.given() && (!racks || rack_repair_.given())), "give 'repair'");
    require(!racks || rack_size_ != 0 || !all_->racks().empty() || !all_->cluster().network.switches.empty(),
            "the network has no switches to make racks of; give rack_size");
    if (!trace_) return;
    if (trace_nodes_ != 0) {
      return require(trace_nodes_ >= trace_->nodes.size(), "the trace names more nodes than trace_nodes");
    }
    for (const std::string& node : trace_->nodes) {
      if (all_->find(node)) continue;
      throw InputError(
          fmt::format("the trace's node '{:.80}' is not a host; to scale another machine's trace to this "
                      "one, give trace_nodes, the number of nodes that it watched (at least {})",
                      node, trace_->nodes.size()));
    }
  }

  void apply(const Stage& stage) const override {
    const std::vector<HostId> hosts = hosts_.given() ? hosts_.in(stage.world) : all_->nodes();
    for (const Outage& outage : merge_outages(outages_of(hosts, stage.world.seed()))) {
      const HostId host = hosts[outage.node];
      const Time end = stage.world.now() + outage.end;
      stage.world.at(stage.world.now() + outage.start, [this, stage, host, end] { strike(stage, host, end); });
    }
  }

 private:
  enum class Effect : std::uint8_t { power_off, cut, stall };

  void strike(const Stage& stage, HostId host, Time end) const {
    stage.fire();
    set_out(stage.world, host, true);
    stage.world.at(end, [this, &world = stage.world, host] { set_out(world, host, false); });
  }

  void set_out(World& world, HostId host, bool out) const {
    if (effect_ == Effect::power_off) return out ? world.power_off(host) : world.power_on(host, false);
    if (effect_ == Effect::cut) return world.set_cut(host, out);
    for (const ProcessInfo* process : world.processes_on(host))
      world.signal(process->id, out ? Signal::stop : Signal::cont);
  }

  std::vector<Outage> outages_of(const std::vector<HostId>& hosts, std::uint64_t seed) const {
    const Duration window = window_ ? *window_ : trace_->length + 1ns;
    std::vector<Outage> outages = !trace_             ? std::vector<Outage>{}
                                  : trace_nodes_ == 0 ? replay_trace(hosts, window)
                                                      : scale_trace(*trace_, trace_nodes_, hosts.size(), window, seed);
    const auto stream = [&](std::string_view what, std::size_t first) {
      return RandomStream(seed, fmt::format("{} {} {}", index_of(effect_), what, (*all_)[hosts[first]].name));
    };
    for (std::size_t at = 0; at < hosts.size() && time_to_failure_.given(); ++at) {
      draw_outages({&at, 1}, time_to_failure_, repair_, window, stream("of", at), outages);
    }
    if (!rack_time_to_failure_.given()) return outages;
    for (const auto& [rack, members] : racks_of(hosts)) {
      draw_outages(members, rack_time_to_failure_, rack_repair_.given() ? rack_repair_ : repair_, window,
                   stream("of the rack of", members.front()), outages);
    }
    return outages;
  }

  std::vector<Outage> replay_trace(const std::vector<HostId>& hosts, Duration window) const {
    std::vector<Outage> outages;
    for (const Outage& outage : trace_->outages) {
      const HostId host = all_->named(trace_->nodes[outage.node]);
      const auto found = std::ranges::lower_bound(hosts, host);
      if (found == hosts.end() || *found != host || outage.start >= window) continue;
      outages.push_back({static_cast<std::size_t>(found - hosts.begin()), outage.start, outage.end});
    }
    return outages;
  }

  std::map<std::size_t, std::vector<std::size_t>> racks_of(const std::vector<HostId>& hosts) const {
    std::map<std::size_t, std::vector<std::size_t>> racks;
    for (std::size_t at = 0; at < hosts.size(); ++at) {
      const std::size_t rack = rack_size_ != 0         ? at / rack_size_
                               : all_->racks().empty() ? all_->cluster().network.switch_of(hosts[at])
                                                       : all_->rack_of(hosts[at]).value_or(no_switch);
      racks[rack].push_back(at);
    }
    racks.erase(no_switch);
    return racks;
  }

  const Hosts* all_ = nullptr;
  HostChoice hosts_;
  std::optional<Duration> window_;
  Effect effect_ = Effect::power_off;
  std::optional<OutageTrace> trace_;
  std::size_t trace_nodes_ = 0;
  RandomVariable time_to_failure_;
  RandomVariable repair_;
  RandomVariable rack_time_to_failure_;
  RandomVariable rack_repair_;
  std::size_t rack_size_ = 0;
};

}  // namespace

FaultKind node_failures_kind() {
  return {"node_failures", "Nodes fail and come back, by a trace or at random. It fires with its first outage.",
          [] { return std::make_unique<NodeFailures>(); }};
}

}  // namespace launchsim::faults
