#include "sim/launchers/orte/allocation.h"

#include <algorithm>
#include <unordered_map>

#include <fmt/core.h>

#include "models/core/distinct.h"
#include "models/core/text.h"
#include "sim/formats/hostlist.h"

namespace launchsim::orte {
namespace {

class Allocation {
 public:
  Allocation(Request& request, const NodeChoices& choices, const Hosts& hosts, HostId here)
      : request_(request), choices_(choices), hosts_(hosts), here_(here) {
    add(hosts[here].name);
  }

  void from_slurm(std::string_view node_list, std::string_view tasks_per_node) {
    const std::vector<std::string> names = expand_hostlist(node_list);
    const std::vector<std::uint32_t> slots = parse_slurm_counts(tasks_per_node);
    if (slots.size() != names.size()) throw InputError("SLURM_TASKS_PER_NODE does not match the job's nodes");
    for (std::size_t i = 0; i < names.size(); ++i) request_.nodes[add(names[i])].slots = slots[i];
    managed_ = true;
  }

  // The first kind of list that is given makes the pool; --host then chooses from a hostfile.
  void from_lists() {
    for (const NodeChoices::App& app : choices_.apps) add_all(app.hostfile);
    if (allocated_.empty()) add_all(choices_.default_hostfile);
    const bool from_file = !allocated_.empty();
    for (const NodeChoices::App& app : choices_.apps) {
      if (!from_file) add_all(app.dash_host);
    }
    if (allocated_.empty()) add_rankfile_hosts();
    if (!allocated_.empty()) return;
    for (const HostId host : default_nodes()) request_.nodes[add(hosts_[host].name)].slots = hosts_[host].cpus;
    if (hosts_.nodes().empty()) request_.nodes[0].slots = hosts_[here_].cpus;
  }

  void finish() {
    follow_resources();
    choose_for_apps();
    place_by_rankfile();
    apply_states();
    for (const std::vector<std::string>& names : choices_.fault_groups) {
      std::vector<std::uint32_t>& group = request_.fault_groups.emplace_back();
      for (const std::string& written : names) {
        for (const std::string& name : hosts_.names_in(written)) {
          if (const auto node = find(name)) group.push_back(*node);
        }
      }
      make_distinct(group);
    }
  }

 private:
  // In allocation sequence. Slurm's nodes are left out, unless there are no others.
  std::vector<HostId> default_nodes() const {
    std::vector<HostId> nodes = hosts_.nodes();
    const auto of_slurm = [this](HostId host) { return hosts_.resource_of(host).says(rds::allocator, "slurm"); };
    if (!std::ranges::all_of(nodes, of_slurm)) std::erase_if(nodes, of_slurm);
    std::ranges::stable_sort(nodes, {}, [this](HostId host) {
      return hosts_.resource_of(host).find<std::int64_t>(rds::sequence).value_or(1);
    });
    return nodes;
  }

  void follow_resources() {
    bool by_ssh = false;
    bool by_slurm = false;
    for (const std::uint32_t position : allocated_) {
      NodeSpec& node = request_.nodes[position];
      if (!node.host) continue;
      const Resource& resource = hosts_.resource_of(*node.host);
      if (!managed_ && resource.says(rds::allocator, "slurm")) {
        throw InputError(fmt::format("Slurm allocates {}, and mpirun is not in a job", node.name));
      }
      by_slurm |= position != 0 && resource.says(rds::launcher, "slurm");
      by_ssh |= position != 0 && (resource.says(rds::launcher, "rsh") || resource.says(rds::launcher, "ssh"));
    }
    if (by_ssh) request_.plm = Plm::rsh;
    if (by_slurm) request_.plm = managed_ ? Plm::slurm : Plm::none;
  }

  // Open MPI drops the domain, and knows its own host by other names.
  std::string canonical(const std::string& name) const {
    if (name == "localhost" || name == "127.0.0.1") return hosts_[here_].name;
    const std::string bare = name.substr(0, name.find('.'));
    return !hosts_.find(name) && hosts_.find(bare) ? bare : name;
  }

  std::optional<std::uint32_t> find(const std::string& name) const {
    const auto known = positions_.find(canonical(name));
    return known == positions_.end() ? std::nullopt : std::optional(known->second);
  }

  std::uint32_t add(const std::string& written) {
    const std::string name = canonical(written);
    const auto [known, fresh] = positions_.try_emplace(name, request_.nodes.size());
    if (fresh) request_.nodes.push_back({.name = name, .host = hosts_.find(name), .slots = 0});
    if (request_.nodes.size() > 1 || !fresh) allocated_.push_back(known->second);
    return known->second;
  }

  std::uint32_t cpus_of(const NodeSpec& node) const { return node.host ? hosts_[*node.host].cpus : 1; }

  void add_all(const std::vector<HostEntry>& entries) {
    for (const HostEntry& entry : entries) {
      NodeSpec& node = request_.nodes[add(entry.name)];
      const std::uint32_t slots = entry.slots.value_or(cpus_of(node));
      // Two app contexts that read one hostfile share its slots; each --host brings its own.
      node.slots = entry.from_file ? std::max(node.slots, slots) : node.slots + slots;
      node.max_slots = entry.max_slots;
    }
  }

  void add_rankfile_hosts() {
    for (const RankfileEntry& entry : choices_.rankfile) {
      if (!entry.host.starts_with('+')) ++request_.nodes[add(entry.host)].slots;
    }
  }

  std::uint32_t allocated_node(const std::string& name) const {
    const auto node = find(name);
    if (!node || (*node == 0 && std::ranges::count(allocated_, 0U) == 0)) {
      throw InputError(fmt::format("{} is not in the allocation", name));
    }
    return *node;
  }

  void choose_for_apps() {
    std::vector<bool> used(request_.nodes.size());
    bool all_used = false;
    for (std::size_t i = 0; i < choices_.apps.size(); ++i) {
      const NodeChoices::App& app = choices_.apps[i];
      std::vector<std::uint32_t>& chosen = request_.apps[i].nodes;
      for (const HostEntry& entry : app.dash_host.empty() ? app.hostfile : app.dash_host) {
        const std::uint32_t node = chosen.emplace_back(allocated_node(entry.name));
        used[node] = true;
        if (managed_ && entry.from_file && entry.slots)
          request_.nodes[node].slots = std::min(request_.nodes[node].slots, *entry.slots);
      }
      make_distinct(chosen);
      all_used |= chosen.empty();
    }
    // Nodes that no app context may use get no daemon.
    for (std::uint32_t node = 1; node < used.size() && !all_used; ++node) {
      if (!used[node]) request_.node_changes.push_back({0s, node, NodeState::not_included});
    }
  }

  void place_by_rankfile() {
    std::vector<std::uint32_t>& nodes = request_.policy.rankfile;
    for (const RankfileEntry& entry : choices_.rankfile) {
      nodes.resize(std::max<std::size_t>(nodes.size(), entry.rank + 1), MappingPolicy::unlisted);
      if (!entry.host.starts_with('+')) {
        nodes[entry.rank] = allocated_node(entry.host);
        continue;
      }
      const std::size_t index =
          parse_integer<std::uint32_t>(entry.host.substr(2)).value_or(0) + (request_.nodes[0].slots == 0 ? 1U : 0U);
      if (index >= request_.nodes.size()) throw InputError(fmt::format("{} is not in the allocation", entry.host));
      nodes[entry.rank] = static_cast<std::uint32_t>(index);
    }
  }

  void apply_states() {
    for (const StateSetting& setting : choices_.states) {
      for (const HostId host : setting.hosts) {
        auto node = find(hosts_[host].name);
        if (!node && setting.state == NodeState::added && !managed_) node = add_later(host);
        if (node) request_.node_changes.push_back({setting.at, *node, setting.state});
      }
    }
  }

  std::uint32_t add_later(HostId host) {
    const std::uint32_t node = add(hosts_[host].name);
    request_.nodes[node].slots = hosts_[host].cpus;
    for (AppContext& app : request_.apps) {
      if (!app.nodes.empty()) app.nodes.push_back(node);
    }
    return node;
  }

  Request& request_;
  const NodeChoices& choices_;
  const Hosts& hosts_;
  HostId here_;
  bool managed_ = false;
  std::unordered_map<std::string, std::uint32_t> positions_;
  std::vector<std::uint32_t> allocated_;
};

}  // namespace

void allocate_nodes(Request& request, const NodeChoices& choices, const Hosts& hosts, HostId here,
                    const Environment& environment) {
  const auto node_list = variable(environment, "SLURM_JOB_NODELIST");
  const auto tasks = variable(environment, "SLURM_TASKS_PER_NODE");
  const bool in_job = variable(environment, "SLURM_JOB_ID") && node_list && tasks;
  const std::string& plm = request.parameters.plm;
  if (in_job && plm != "rsh" && plm != "^slurm") request.plm = Plm::slurm;
  if (!in_job && plm == "slurm") request.plm = Plm::none;

  Allocation allocation(request, choices, hosts, here);
  try {
    if (!in_job && request.parameters.allocation_required)
      throw InputError("an allocation is required, and mpirun is not in a job");
    in_job ? allocation.from_slurm(*node_list, *tasks) : allocation.from_lists();
    allocation.finish();
  } catch (const InputError& error) {
    request.no_allocation = error.what();
  }
}

}  // namespace launchsim::orte
