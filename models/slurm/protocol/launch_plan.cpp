#include "models/slurm/protocol/launch_plan.h"

#include <algorithm>

namespace launchsim::slurm {

HostPositions::HostPositions(const std::vector<HostId>& hosts) {
  sorted_.reserve(hosts.size());
  for (const HostId host : hosts) sorted_.emplace_back(host, static_cast<std::uint32_t>(sorted_.size()));
  std::ranges::sort(sorted_);
}

std::optional<std::uint32_t> HostPositions::find(HostId host) const {
  const auto found = std::ranges::lower_bound(sorted_, std::pair{host, 0U});
  if (found == sorted_.end() || found->first != host) return std::nullopt;
  return found->second;
}

std::string output_file_name(std::string_view pattern, StepId id, std::string_view job_name) {
  std::string name;
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] != '%' || i + 1 == pattern.size()) {
      name += pattern[i];
      continue;
    }
    switch (pattern[++i]) {
      case 'j':
        name += std::to_string(id.job);
        break;
      case 'J':
        name += id.is_batch() ? std::to_string(id.job) : id.text();
        break;
      case 's':
        name += id.is_batch() ? "batch" : std::to_string(id.step);
        break;
      case 'x':
        name += job_name;
        break;
      case '%':
        name += '%';
        break;
      default:
        name += pattern.substr(i - 1, 2);
    }
  }
  return name;
}

}  // namespace launchsim::slurm
