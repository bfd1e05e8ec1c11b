#include "models/slurm/ctld/ping.h"

#include <algorithm>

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

class PingRounds : public std::enable_shared_from_this<PingRounds> {
 public:
  explicit PingRounds(Controller& ctld)
      : ctld_(ctld), config_(ctld.config), last_asked_(config_.nodes.size(), Time::min()) {}

  void run_at(Time time) {
    ctld_.idle_at(time, "ping round", [self = shared_from_this()] { self->run_round(); });
  }

 private:
  void run_round() {
    const Time now = ctld_.second();
    const Time recent = now - whole_seconds(config_.slurmd_timeout / 3);
    const bool timing = config_.slurmd_timeout > 0s;
    const Time too_long_ago = timing && previous_ ? *previous_ - config_.slurmd_timeout : Time::min();
    const std::uint64_t window = ++number_ % window_turns(config_) * config_.tree_width;
    to_ping_.clear();
    to_register_.clear();

    for (NodeIndex index = 0; index < last_asked_.size(); ++index) {
      const Node& node = ctld_.records->nodes[index];
      const bool silent = node.not_responding == Flag::set;
      const bool down = node.state == NodeState::down;
      if (node.state == NodeState::future || node.invalid_registration) continue;
      if (!timing && previous_ && node.state != NodeState::unknown && !silent) continue;

      if (!down && node.last_response && *node.last_response <= too_long_ago) {
        ctld_.os.attribute_to(config_.nodes[index].host);
        set_node_down(ctld_, index, silence_reason);
      } else if (node.state == NodeState::unknown || !node.boot_time || index - window < config_.tree_width) {
        to_register_.push_back(index);
      } else if (silent ? !down : node.last_response < recent) {
        to_ping_.push_back(index);
      }
    }

    previous_ = now;
    unfinished_ = 2;
    ask(to_ping_, msg::Ping{});
    ask(to_register_, msg::Register{});
  }

  // A node that has answered since anything last went wrong would answer again, so it need not be asked. Registration
  // also checks on jobs, so nodes that have any are asked all the same.
  void ask(const std::vector<NodeIndex>& nodes, const msg::Body& request) {
    const bool registration = std::holds_alternative<msg::Register>(request);
    const bool quiet = is_quiet(nodes);
    const Time now = ctld_.second();
    std::vector<HostId> hosts;
    for (const NodeIndex node : nodes) {
      if (quiet && !(registration && !ctld_.records->usage[node].jobs.empty())) {
        ctld_.records->nodes[node].last_response = now;
      } else {
        hosts.push_back(config_.nodes[node].host);
        last_asked_[node] = ctld_.os.now();
      }
    }
    send_to_nodes(ctld_, std::move(hosts), request, [self = shared_from_this()] { self->finish_part(); });
  }

  bool is_quiet(const std::vector<NodeIndex>& nodes) {
    inputs_ += nodes.size() * inputs_per_call;
    const auto calm_since = ctld_.site.calm_since();
    const auto has_answered = [&](NodeIndex index) {
      const Node& node = ctld_.records->nodes[index];
      return last_asked_[index] > *calm_since && node.not_responding == Flag::clear && node.is_up() && node.boot_time;
    };
    return calm_since && !nodes.empty() && std::ranges::all_of(nodes, has_answered) &&
           ctld_.os.take_shortcut("quiet_heartbeats", inputs_);
  }

  // The next round waits for this one to finish.
  void finish_part() {
    if (--unfinished_ == 0) run_at(ctld_.next_tick(1s, *previous_ + round_interval(config_)));
  }

  Controller& ctld_;
  const Config& config_;
  std::uint64_t number_ = 0;
  std::optional<Time> previous_;
  int unfinished_ = 0;
  std::vector<NodeIndex> to_ping_;
  std::vector<NodeIndex> to_register_;
  std::vector<Time> last_asked_;
  std::uint64_t inputs_ = 0;
};

}  // namespace

void start_ping_rounds(Controller& ctld) { std::make_shared<PingRounds>(ctld)->run_at(ctld.second() + first_round); }

Duration longest_detection(const Config& config) {
  constexpr int rounds_to_down = 6;
  const Duration slowest_round = std::max(round_interval(config), 2 * config.message_timeout);
  return (window_turns(config) + rounds_to_down) * slowest_round;
}

}  // namespace launchsim::slurm
