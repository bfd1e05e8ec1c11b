#include "models/slurm/rpc/tree.h"

#include <algorithm>

#include "models/slurm/rpc/route.h"

namespace launchsim::slurm {
namespace {

class Fanout : public std::enable_shared_from_this<Fanout> {
 public:
  Fanout(Caller& caller, Message request, Duration timeout, bool originator, OnResults done)
      : caller_(caller),
        config_(caller.site.config),
        request_(std::move(request)),
        timeout_(timeout > 0s ? timeout : config_.message_timeout),
        originator_(originator),
        done_(std::move(done)) {}

  void start(const HostRun& targets) {
    expected_ = targets.count;
    if (expected_ == 0) return done_({});
    results_.reserve(expected_ + 1);
    for (const HostRun& run : split_targets(config_, targets)) contact(run);
  }

 private:
  // `spent` is how long connecting has been retried so far.
  void contact(const HostRun& run, Duration spent = {}) {
    Message message = request_;
    Duration wait = timeout_;
    if (run.count > 1) {
      // Only the originator's timeout travels; the second hop falls back on the default.
      message = pack(msg::Forward{request_->name(), request_, run.rest(), originator_ ? timeout_ : 0s});
      const std::uint32_t depth = run.count / config_.tree_width;
      wait = depth * config_.message_timeout + (depth + 1) * timeout_;
    }
    caller_.call(
        {run.head(), slurmd_port}, std::move(message), wait,
        [self = shared_from_this(), run, spent](const Answer& answer) { self->on_answer(run, spent, answer); });
  }

  void on_answer(const HostRun& run, Duration spent, const Answer& answer) {
    if (const auto* code = unpack<msg::ReturnCode>(answer.reply)) {
      results_.insert(results_.end(), code->nodes.begin(), code->nodes.end());
    } else if (originator_ && answer.unconnected && answer.unconnected != SocketError::no_route) {
      return connect_again(run, spent, answer.unconnected == SocketError::timed_out);
    } else {
      give_up_head(run, answer.error);
    }
    finish_if_complete();
  }

  void connect_again(const HostRun& run, Duration spent, bool timed_out) {
    spent += timed_out ? std::max<Duration>(config_.tcp_timeout, 1s) : 1s;
    const auto resume = [self = shared_from_this(), run, spent] {
      if (spent <= std::min<Duration>(self->config_.message_timeout, 10s)) return self->contact(run, spent);
      self->give_up_head(run, Error::connection);
      self->finish_if_complete();
    };
    if (timed_out) return resume();
    caller_.os.after(1s, "slurmd connect retry", resume);
  }

  void give_up_head(const HostRun& run, Error error) {
    results_.push_back({run.head(), error});
    if (run.count == 1) return;
    if (!originator_ && error != Error::connection) return contact(run.rest());
    for (std::uint32_t i = 1; i < run.count; ++i) contact(run.part(i, 1));
  }

  void finish_if_complete() {
    if (results_.size() == expected_) done_(std::move(results_));
  }

  Caller& caller_;
  const Config& config_;
  Message request_;
  Duration timeout_;
  bool originator_;
  OnResults done_;
  std::size_t expected_ = 0;
  std::vector<NodeResult> results_;
};

}  // namespace

void send_by_tree(Caller& caller, const HostRun& targets, Message request, Duration timeout, OnResults done) {
  std::make_shared<Fanout>(caller, std::move(request), timeout, true, std::move(done))->start(targets);
}

void forward_down_tree(Caller& caller, const msg::Forward& forward, OnResults done) {
  std::make_shared<Fanout>(caller, forward.request, forward.timeout, false, std::move(done))->start(forward.others);
}

}  // namespace launchsim::slurm
