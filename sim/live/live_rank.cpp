#include "sim/live/live_rank.h"

#include <algorithm>
#include <map>
#include <thread>
#include <utility>

namespace launchsim::live {
namespace {

constexpr Duration poll_interval = 1ms;
// A process that has waited this long for a PMI reply is taken to be blocked, and no longer holds the clock back.
constexpr Duration blocked_after = 5s;
constexpr std::size_t longest_output_line = 64 << 10;
constexpr int most_final_reads = 16;  // a descendant may go on writing

// The server closes the connection after acknowledging finalize, in either version.
bool is_farewell(std::string_view reply) {
  return reply.starts_with("cmd=finalize") || reply.find("cmd=finalize") == 6;
}

int pmi_descriptor(std::uint32_t local_rank) { return 11 + 2 * static_cast<int>(local_rank); }

}  // namespace

// All the real processes of the tool, and the clock that they share.
class LiveRank::Stage final : public Observer {
 public:
  static Stage& instance() {
    static Stage stage;
    return stage;
  }

  void observe(const Event& event) override {
    const auto* signalled = std::get_if<fact::Signalled>(&event.fact);
    if (signalled == nullptr || signalled->signal != Signal::stop) return;
    if (const auto rank = ranks.find(event.process->id); rank != ranks.end()) {
      rank->second->child_->signal(Signal::stop);
      rank->second->set_running(false);
    }
  }

  // Time in which no real process ran is not waited for.
  void join(Time now) {
    if (running_++ == 0) origin_ = std::chrono::steady_clock::now() - now;
  }
  void leave() { --running_; }
  void wait_until(Time now) const { std::this_thread::sleep_until(origin_ + now); }

  std::map<ProcessId, LiveRank*> ranks;

 private:
  std::size_t running_ = 0;
  std::chrono::steady_clock::time_point origin_;
};

Observer& LiveRank::stop_relay() { return Stage::instance(); }

LiveRank::LiveRank(Context& context, const Invocation& invocation, std::shared_ptr<const TaskGroup> group, Rank rank)
    : Machine(context), invocation_(invocation), group_(std::move(group)), rank_(rank), id_(context.self().id) {}

LiveRank::~LiveRank() {
  if (running_) Stage::instance().leave();
  Stage::instance().ranks.erase(id_);
}

std::uint32_t LiveRank::local_rank() const {
  const auto mates = group_->layout->ranks_on(group_->layout->node_of(rank_));
  return static_cast<std::uint32_t>(std::ranges::lower_bound(mates, rank_) - mates.begin());
}

Environment LiveRank::environment() const {
  const Layout& layout = *group_->layout;
  Environment added = group_->environment;
  if (added.contains("SLURM_JOB_ID")) {
    added["SLURM_PROCID"] = std::to_string(rank_);
    added["SLURM_NTASKS"] = std::to_string(layout.rank_count());
    added["SLURM_LOCALID"] = std::to_string(local_rank());
    added["SLURM_NODEID"] = std::to_string(layout.node_of(rank_));
    added["SLURMD_NODENAME"] = os().host_name(os().host());
  }
  if (group_->pmi == PmiFlavour::pmi2) {
    added["PMI_FD"] = std::to_string(pmi_descriptor(local_rank()));
    added["PMI_RANK"] = std::to_string(rank_);
    added["PMI_SIZE"] = std::to_string(layout.rank_count());
    added["PMI_JOBID"] = group_->job_id;
    if (group_->spawned) added.emplace("PMI_SPAWNED", "1");
  }
  return added;
}

void LiveRank::on_start() {
  if (group_->pmi == PmiFlavour::pmix && rank_ == 0) {
    os().note("real processes are served PMI-1 and PMI-2 only, so under PMIx they find no server");
  }
  child_ = std::make_unique<Child>(invocation_, environment(), pmi_descriptor(local_rank()));
  Stage::instance().ranks[id_] = this;
  wake();
}

void LiveRank::on_bytes(ProcessId /*from*/, std::string_view bytes) {
  wake();
  awaiting_reply_ = false;
  child_->write_socket(unwritten_.append(bytes));
  if (is_farewell(bytes)) child_->close_socket();
}

void LiveRank::on_parent_exit() {
  wake();
  awaiting_reply_ = false;
  child_->close_socket();
}

void LiveRank::on_signal(Signal signal) {
  wake();
  child_->signal(signal);
}

void LiveRank::set_running(bool running) {
  if (std::exchange(running_, running) == running) return;
  running ? Stage::instance().join(os().now()) : Stage::instance().leave();
}

void LiveRank::wake() {
  set_running(true);
  last_sign_of_life_ = os().now();
  if (!std::exchange(polling_, true)) os().after(poll_interval, "poll", [this] { poll(); });
}

void LiveRank::poll() {
  Stage::instance().wait_until(os().now());
  if (const std::optional<WaitStatus> status = child_->status()) {
    for (int reads = 0; reads < most_final_reads && relay(); ++reads) {
    }
    if (!partial_line_.empty()) print_line();
    return os().exit(*status);
  }
  child_->write_socket(unwritten_);
  if (relay()) last_sign_of_life_ = os().now();
  polling_ = !awaiting_reply_ || os().now() - last_sign_of_life_ < blocked_after;
  set_running(polling_);
  if (polling_) os().after(poll_interval, "poll", [this] { poll(); });
}

// False if the process had nothing to say.
bool LiveRank::relay() {
  std::string request = child_->read_socket();
  const std::string output = child_->read_output();
  const bool said_something = !request.empty() || !output.empty();
  awaiting_reply_ |= !request.empty();
  if (!request.empty()) os().write(os().self().parent, std::move(request));
  for (const char byte : output) {
    if (byte != '\n') partial_line_ += byte;
    if (byte == '\n' || partial_line_.size() == longest_output_line) print_line();
  }
  return said_something;
}

void LiveRank::print_line() {
  os().tell(os().self().parent, std::make_shared<OutputLine>(std::exchange(partial_line_, {})));
}

std::vector<Wait> LiveRank::waits() const {
  if (!awaiting_reply_) return {};
  return {{.what = "a reply from its PMI server", .processes = {os().self().parent}}};
}

}  // namespace launchsim::live
