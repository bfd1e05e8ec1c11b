#include "models/slurm/commands/operator.h"

#include <fmt/core.h>

#include "models/slurm/commands/client.h"
#include "models/slurm/rpc/controller_client.h"

namespace launchsim::slurm {
namespace {

constexpr int cancel_tries = 10;  // MAX_CANCEL_RETRY

struct Order {
  msg::Body request;
  std::optional<std::size_t> controller;  // otherwise, whichever is in charge
};

std::vector<Order> address_requests(const Config& config, std::vector<msg::Body> requests) {
  const std::size_t count = config.controllers.size();
  std::vector<Order> orders;
  for (msg::Body& request : requests) {
    if (std::holds_alternative<msg::Ping>(request)) {
      for (std::size_t rank = 0; rank < count; ++rank) orders.push_back({request, rank});
    } else if (std::holds_alternative<msg::Shutdown>(request)) {
      for (std::size_t rank = 1; rank <= count; ++rank) orders.push_back({request, rank % count});
    } else if (std::holds_alternative<msg::Takeover>(request)) {
      orders.push_back({request, std::min<std::size_t>(1, count - 1)});
    } else {
      orders.push_back({std::move(request)});
    }
  }
  return orders;
}

class Operator final : public Client {
 public:
  Operator(Context& os, const Installation& site, const Environment& inherited,
           std::shared_ptr<const std::vector<Order>> orders)
      : Client(os, site, inherited), orders_(std::move(orders)), caller_(os, site) {}

 private:
  void run() override {
    if (next_ == orders_->size()) {
      return leave(failed_ ? 1 : 0, failed_ ? "a request failed" : "the controller accepted every request");
    }
    const Order& order = (*orders_)[next_];
    const Config& config = caller_.site.config;
    OnAnswer done = [this, &order](const Answer& answer) { on_answer(order, answer); };
    if (!order.controller) return controller_.call(order.request, std::move(done));
    caller_.call({config.controllers[*order.controller], controller_port}, pack(order.request), config.message_timeout,
                 std::move(done));
  }

  void on_answer(const Order& order, const Answer& answer) {
    const auto* kill = std::get_if<msg::KillJob>(&order.request);
    const auto* cancel = std::get_if<msg::CancelStep>(&order.request);
    if ((kill != nullptr || cancel != nullptr) && answer.error == Error::in_transition && ++tries_ < cancel_tries) {
      os().after((4 + tries_) * 1s, "scancel retry", [this] { run(); });
      return;
    }
    const bool killing =
        (kill != nullptr && kill->signal == Signal::kill) || (cancel != nullptr && cancel->signal == Signal::kill);
    const bool nothing_to_kill = killing && (answer.error == Error::already_done || answer.error == Error::invalid_job);
    const bool only_a_backup = std::holds_alternative<msg::Shutdown>(order.request) && order.controller > 0U;

    if (const auto* listing = unpack<msg::Listing>(answer.reply)) {
      for (const std::string& line : listing->lines) print(line);
    } else if (std::holds_alternative<msg::Ping>(order.request)) {
      print(fmt::format("slurmctld on {}: {}", os().host_name(caller_.site.config.controllers[*order.controller]),
                        answer.reply ? "UP" : "DOWN"));
    } else if (answer.error != Error::none && !nothing_to_kill && !only_a_backup) {
      complain(describe(answer.error));
      failed_ = true;
    }
    tries_ = 0;
    ++next_;
    run();
  }

  std::shared_ptr<const std::vector<Order>> orders_;
  Caller caller_;
  ControllerClient controller_{caller_};
  std::size_t next_ = 0;
  int tries_ = 0;
  bool failed_ = false;
};

}  // namespace

Command operator_command(const Installation& site, std::string_view name, std::vector<msg::Body> requests) {
  auto orders = std::make_shared<const std::vector<Order>>(address_requests(site.config, std::move(requests)));
  return {name, [&site, orders](Context& os, const Environment& inherited) {
            return std::make_unique<Operator>(os, site, inherited, orders);
          }};
}

}  // namespace launchsim::slurm
