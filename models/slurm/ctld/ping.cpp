#include "models/slurm/ctld/ping.h"

#include "models/slurm/ctld/agent.h"
#include "models/slurm/ctld/node_health.h"

namespace launchsim::slurm {
namespace {

constexpr Duration first_round = 3s;              // MIN_CHECKIN_TIME
constexpr std::uint64_t least_window_turns = 20;  // MAX_REG_FREQUENCY

Duration round_interval(const Config& config) {
  return config.slurmd_timeout > 0s ? std::max<Duration>(whole_seconds(config.slurmd_timeout / 3), 1s) : 100s;
}

// A window of TreeWidth nodes is asked to register in each round, and takes this many rounds to come back.
std::uint64_t window_turns(const Config& config) {
  return std::max<std::uint64_t>(least_window_turns, config.nodes.size() / config.tree_width + 1);
}

struct Round {
  std::uint64_t number = 1;
  std::optional<Time> previous;
};

void run_round(Controller& ctld, Round round) {
  const Config& config = ctld.config;
  const Time now = ctld.second();
  const bool timing = config.slurmd_timeout > 0s;
  const std::uint64_t window = round.number % window_turns(config);
  std::vector<HostId> to_ping;
  std::vector<HostId> to_register;

  for (NodeIndex index = 0; index < config.nodes.size(); ++index) {
    const Node& node = ctld.records->nodes[index];
    const HostId host = config.nodes[index].host;
    const bool silent = node.not_responding == Flag::set;
    const bool down = node.state == NodeState::down;
    if (node.state == NodeState::future || node.invalid_registration) continue;
    if (!timing && round.previous && node.state != NodeState::unknown && !silent) continue;

    if (timing && !down && round.previous && node.last_response &&
        *node.last_response <= *round.previous - config.slurmd_timeout) {
      ctld.os.attribute_to(host);
      set_node_down(ctld, index, silence_reason);
    } else if (node.state == NodeState::unknown || !node.boot_time || index / config.tree_width == window) {
      to_register.push_back(host);
    } else if (silent ? !down : node.last_response < now - whole_seconds(config.slurmd_timeout / 3)) {
      to_ping.push_back(host);
    }
  }

  // The next round waits for this one to finish.
  const auto unfinished = std::make_shared<int>(2);
  const Callback finish = [&ctld, unfinished, next = Round{round.number + 1, now}] {
    if (--*unfinished > 0) return;
    const Time due = ctld.next_tick(1s, *next.previous + round_interval(ctld.config));
    ctld.idle_at(due, "ping round", [&ctld, next] { run_round(ctld, next); });
  };
  send_to_nodes(ctld, std::move(to_ping), msg::Ping{}, finish);
  send_to_nodes(ctld, std::move(to_register), msg::Register{}, finish);
}

}  // namespace

void start_ping_rounds(Controller& ctld) {
  ctld.idle_at(ctld.second() + first_round, "ping round", [&ctld] { run_round(ctld, {}); });
}

Duration longest_detection(const Config& config) {
  constexpr int rounds_to_down = 6;
  const Duration slowest_round = std::max(round_interval(config), 2 * config.message_timeout);
  return (window_turns(config) + rounds_to_down) * slowest_round;
}

}  // namespace launchsim::slurm
