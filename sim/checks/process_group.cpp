#include "sim/checks/process_group.h"

#include <algorithm>

#include <fmt/core.h>

#include "models/core/distinct.h"
#include "models/core/layout.h"

namespace launchsim {
namespace {

std::string cut_short(const std::string& list, std::size_t count) {
  constexpr std::size_t longest = 60;
  if (list.size() <= longest) return list;
  return fmt::format("{},... ({} in all)", list.substr(0, list.rfind(',', longest)), count);
}

}  // namespace

void ProcessGroup::add(const ProcessInfo& process) {
  name_ = process.name;
  ++size_;
  if (hosts_.empty() || hosts_.back() != process.host) hosts_.push_back(process.host);
  if (process.role == Role::rank) ranks_.push_back(process.rank);
}

std::string ProcessGroup::describe(const Hosts& hosts) const {
  if (hosts_.empty()) return {};
  std::string where = fmt::format("{} on {}", name_, describe_hosts(hosts, hosts_));
  if (ranks_.empty()) return where;
  const auto [lowest, highest] = std::ranges::minmax(ranks_);
  return fmt::format("rank{} {} of {}", lowest == highest ? "" : "s", describe_ranks(ranks_), where);
}

std::string describe_ranks(std::vector<Rank> ranks) {
  make_distinct(ranks);
  return cut_short(format_ranges(ranks), ranks.size());
}

std::string describe_exit(const fact::Exited& exited) {
  if (exited.lost_with_host) return "lost with the host";
  if (exited.status.signalled()) return "killed by signal " + signal_name(Signal{exited.status.signal_number()});
  return fmt::format("exited with {}", exited.status.code());
}

std::string describe_hosts(const Hosts& names, std::vector<HostId> hosts) {
  make_distinct(hosts);
  return cut_short(names.compress(hosts), hosts.size());
}

}  // namespace launchsim
