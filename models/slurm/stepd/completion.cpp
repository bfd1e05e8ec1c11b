#include "models/slurm/stepd/completion.h"

#include <algorithm>
#include <utility>

namespace launchsim::slurm {
namespace {

constexpr std::uint32_t completion_tree_width = 7;  // REVERSE_TREE_WIDTH
constexpr Duration children_timeout = 60s;
constexpr Duration timeout_per_level = 3s;
constexpr int parent_tries = 5;
constexpr Duration controller_retry = 60s;

}  // namespace

Completion::Completion(Caller& caller, ControllerClient& controller, const LaunchPlan& plan, std::uint32_t node)
    : caller_(caller),
      controller_(controller),
      plan_(plan),
      node_(node),
      position_(reverse_tree_position(node, plan.tasks->layout->node_count(), completion_tree_width)),
      finished_(position_.descendants + 1),
      missing_(position_.descendants) {
  finished_[0] = true;
}

void Completion::take_report(const msg::StepComplete& report) {
  status_ = std::max(status_, report.status);
  for (std::uint32_t node = report.first_node; node <= report.last_node; ++node) {
    if (!finished_.at(node - node_)) --missing_;
    finished_[node - node_] = true;
  }
  if (missing_ == 0 && children_done_) stop_waiting();
}

void Completion::await_children(std::function<void(WaitStatus)> done) {
  children_done_ = std::move(done);
  if (missing_ == 0) return stop_waiting();
  patience_ = caller_.os.after(children_timeout + position_.levels_below * timeout_per_level, "wait for child steps",
                               [this] { stop_waiting(); });
}

void Completion::stop_waiting() {
  caller_.os.cancel(patience_);
  std::exchange(children_done_, nullptr)(status_);
}

void Completion::report(WaitStatus status, Callback done) {
  status_ = status;
  reported_ = std::move(done);
  send_from(0);
}

void Completion::send_from(std::uint32_t offset) {
  const auto first = std::find(finished_.begin() + offset, finished_.end(), true);
  if (first == finished_.end()) return reported_();
  const auto end = std::find(first, finished_.end(), false);
  const auto node_at = [&](auto place) { return node_ + static_cast<std::uint32_t>(place - finished_.begin()); };
  send({plan_.id, node_at(first), node_at(end) - 1, status_}, 0);
}

void Completion::send(const msg::StepComplete& range, int tries) {
  const Callback next = [this, range] { send_from(range.last_node + 1 - node_); };
  const Callback again = [this, range, tries] { send(range, std::min(tries + 1, parent_tries)); };
  if (!position_.parent || tries == parent_tries) {
    return controller_.call(range, [this, next, again](const Answer& answer) {
      if (answer.reply) return next();
      caller_.os.idle_after(controller_retry, "step completion retry", again);
    });
  }
  const Address parent{plan_.tasks->layout->hosts()[*position_.parent], slurmd_port};
  caller_.call(parent, pack(range), caller_.site.config.message_timeout, [=, this](const Answer& answer) {
    if (answer.error == Error::none) return next();
    caller_.os.after(tries + 1 < parent_tries ? 1s : 0s, "step completion retry", again);
  });
}

std::vector<Wait> Completion::waits() const {
  if (reported_) return {controller_.wait_for("its step's end to be accepted")};
  if (!children_done_) return {};
  Wait wait{"the nodes below it in the completion tree", {}, "slurmstepd"};
  for (const std::uint32_t child : position_.children) {
    if (!finished_[child - node_]) wait.hosts.push_back(plan_.tasks->layout->hosts()[child]);
  }
  return {wait};
}

}  // namespace launchsim::slurm
