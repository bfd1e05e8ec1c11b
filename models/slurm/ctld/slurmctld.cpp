#include "models/slurm/ctld/slurmctld.h"

#include <algorithm>

#include <fmt/core.h>

#include "models/slurm/ctld/agent.h"
#include "models/slurm/ctld/operator_requests.h"
#include "models/slurm/ctld/requests.h"
#include "models/slurm/ctld/take_charge.h"

namespace launchsim::slurm {

const Lifecycle<ControllerRole, RoleCause> controller_lifecycle{
    "slurm.controller",
    {"STARTING", "STANDBY", "IN_CHARGE", "STOPPING"},
    {"stand_by", "take_charge", "stop"},
    {{{ControllerRole::starting, ControllerRole::in_charge}, RoleCause::stand_by, ControllerRole::standby},
     {{ControllerRole::starting, ControllerRole::standby}, RoleCause::take_charge, ControllerRole::in_charge},
     {{ControllerRole::starting, ControllerRole::standby, ControllerRole::in_charge, ControllerRole::stopping},
      RoleCause::stop,
      ControllerRole::stopping}}};

namespace {

constexpr Duration wait_before_probing = 6s;
constexpr Duration longest_heartbeat_period = 30s;

class Slurmctld final : public Machine, private SocketHandler {
 public:
  Slurmctld(Context& os, const Installation& site, StateDirectory& directory)
      : Machine(os),
        config_(site.config),
        directory_(directory),
        caller_(os, site),
        rank_(std::ranges::find(config_.controllers, os.host()) - config_.controllers.begin()) {}

  void on_start() override {
    if (rank_ > 0) {
      listen();
      return stand_by();
    }
    // At time 0 no backup can be in charge yet.
    if (os().now() == 0s) return become_controller();
    ask_controllers(1, config_.controllers.size(), msg::Control{}, [this](bool /*answered*/) { become_controller(); });
  }

  void on_signal(Signal signal) override {
    if (signal == Signal::term || signal == Signal::interrupt) return shut_down(false);
    if (signal == Signal::segv || signal == Signal::abort) return Machine::on_signal(signal);
    // It blocks the other usual signals, or uses them to wake its threads.
    if (signal == Signal::hup && in_charge()) reconfigure(*spells_.back());
  }

  std::vector<Wait> waits() const override {
    if (!in_charge() || spells_.back()->queue.empty()) return {};
    const Job& job = spells_.back()->records->jobs.at(spells_.back()->queue.begin()->second);
    return {{fmt::format("a way to start job {} ({})", job.id, job.reason)}};
  }

 private:
  bool in_charge() const { return role_ == ControllerRole::in_charge; }
  void change_role(RoleCause cause) { controller_lifecycle.advance(os(), os().host_name(os().host()), role_, cause); }

  void listen() {
    if (!os().listen(controller_port, *this)) os().exit(WaitStatus::exited(1));
  }

  void on_message(Socket socket, const Message& message) override {
    os().busy(caller_.site.costs.controller_rpc);
    const msg::Body& request = body_of(message);
    if (std::holds_alternative<msg::ControlStatus>(request)) {
      reply(os(), socket, msg::ReturnCode{Error::none, msg::control_status_reply});
    } else if (std::holds_alternative<msg::Control>(request)) {
      if (in_charge()) hand_back();
      reply(os(), socket, msg::ReturnCode{});
    } else if (const auto* shutdown = std::get_if<msg::Shutdown>(&request)) {
      reply(os(), socket, msg::ReturnCode{});
      shut_down(shutdown->nodes_too);
    } else if (in_charge()) {
      serve_request(*spells_.back(), socket, request);
    } else if (std::holds_alternative<msg::Takeover>(request)) {
      reply(os(), socket, msg::ReturnCode{});
      ask_controllers(0, rank_, msg::Shutdown{false}, [this](bool /*answered*/) { take_over("scontrol asks it to"); });
    } else if (role_ == ControllerRole::standby) {
      reply(os(), socket, msg::ReturnCode{std::holds_alternative<msg::Ping>(request) ? Error::none : Error::standby});
    } else {
      os().close(socket);
    }
  }

  // `done` hears whether any of them answered.
  void ask_controllers(std::size_t first, std::size_t end, const msg::Body& request,
                       const std::function<void(bool)>& done) {
    struct Tally {
      std::size_t left;
      bool answered = false;
    };
    if (first >= end) return done(false);
    const auto tally = std::make_shared<Tally>(Tally{end - first});
    for (std::size_t rank = first; rank < end; ++rank) {
      caller_.call({config_.controllers[rank], controller_port}, pack(request), config_.message_timeout,
                   [tally, done](const Answer& answer) {
                     tally->answered |= answer.reply != nullptr;
                     if (--tally->left == 0) done(tally->answered);
                   });
    }
  }

  void stand_by() {
    change_role(RoleCause::stand_by);
    last_contact_ = whole_seconds(os().now());
    if (config_.slurmctld_timeout > 0s) probe_at(last_contact_ + wait_before_probing);
  }

  void probe_at(Time time) {
    os().idle_after(time - os().now(), "probe the primary", [this, spell = spells_.size()] {
      const Time began = whole_seconds(os().now());
      ask_controllers(0, rank_, msg::ControlStatus{}, [=, this](bool answered) {
        if (spell == spells_.size()) after_probe(began, answered);
      });
    });
  }

  void after_probe(Time began, bool answered) {
    const Time now = whole_seconds(os().now());
    if (answered) last_contact_ = now;
    if (now - std::max(last_contact_, directory_.heartbeat) > config_.slurmctld_timeout) {
      os().attribute_to(config_.controllers.front());
      return take_over("the primary has been silent for SlurmctldTimeout");
    }
    probe_at(std::max<Time>(began + whole_seconds(config_.slurmctld_timeout / 3), os().now() + 1s));
  }

  void take_over(std::string_view why) {
    if (role_ != ControllerRole::standby) return;
    os().note(fmt::format("the backup on {} takes over: {}", os().host_name(os().host()), why));
    become_controller();
  }

  void become_controller() {
    if (role_ == ControllerRole::stopping) return;
    if (rank_ == 0) listen();
    change_role(RoleCause::take_charge);
    Controller& ctld = *spells_.emplace_back(std::make_unique<Controller>(caller_, directory_));
    take_charge(ctld, rank_ > 0);
    if (config_.controllers.size() == 1 || config_.slurmctld_timeout == 0s) return;

    directory_.heartbeat = ctld.second();
    const Duration beat =
        std::clamp<Duration>(whole_seconds(config_.slurmctld_timeout / 4), 1s, longest_heartbeat_period);
    ctld.every(beat, "heartbeat file", [&ctld] { ctld.directory.heartbeat = ctld.second(); });
    ctld.every(config_.slurmctld_timeout, "assert control",
               [this] { ask_controllers(rank_ + 1, config_.controllers.size(), msg::Control{}, [](bool) {}); });
  }

  void save_and_stand_down() {
    spells_.back()->save();
    spells_.back()->stand_down();
  }

  void hand_back() {
    os().note(fmt::format("the backup on {} saves its state and stands by", os().host_name(os().host())));
    save_and_stand_down();
    stand_by();
  }

  void shut_down(bool nodes_too) {
    const bool was_in_charge = in_charge();
    change_role(RoleCause::stop);
    const Callback leave = [this] { os().exit({}); };
    if (!was_in_charge) return leave();
    save_and_stand_down();
    nodes_too ? notify_all_nodes(*spells_.back(), msg::Shutdown{}, leave) : leave();
  }

  const Config& config_;
  StateDirectory& directory_;
  Caller caller_;
  std::size_t rank_;
  ControllerRole role_ = ControllerRole::starting;
  Time last_contact_{};
  // Earlier ones are kept because their timers may still fire.
  std::vector<std::unique_ptr<Controller>> spells_;
};

}  // namespace

std::unique_ptr<Machine> make_slurmctld(Context& os, const Installation& site, StateDirectory& directory) {
  return std::make_unique<Slurmctld>(os, site, directory);
}

}  // namespace launchsim::slurm
