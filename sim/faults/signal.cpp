#include "sim/faults/kinds.h"
#include "sim/faults/targets.h"

namespace launchsim::faults {
namespace {

class SendSignal final : public Fault {
 public:
  std::vector<Field> fields(const Nameable& names) override {
    const auto read_signal = [this](const Value& value) {
      const auto signal = parse_signal(value.text);
      if (!signal) value.reject("a signal's name, such as TERM, or its number");
      signal_ = *signal;
    };
    Field hosts = hosts_.field(names, Need::optional);
    hosts.help = "A host list: needed with `process`, and narrows `ranks`.";
    return {{"signal", "`TERM`, `SIGTERM` or `15`.", form::parsed(read_signal), Need::required},
            command_.command_field(names, Need::optional),
            command_.ranks_field("With `command`: signal these of its ranks, `0-7,12` or `*`, and not the command."),
            daemon_field(names, daemon_, Need::optional),
            std::move(hosts),
            lasting_.field("After this long, what `STOP` or `TSTP` stopped is continued; after any other signal, a "
                           "`process` that has ended is started again.")};
  }

  void validate() const override {
    if (command_.given() == !daemon_.empty()) throw InputError("a signal needs either 'command' or 'process'");
    if (lasting_.given() && !stops() && daemon_.empty()) {
      throw InputError("'duration' goes with a signal that stops, or with 'process'");
    }
    if (command_.has_ranks() && !command_.given()) throw InputError("'ranks' needs 'command'");
    if (!daemon_.empty() && !hosts_.given()) throw InputError("'process' needs 'hosts'");
    if (command_.given() && hosts_.given() && !command_.has_ranks()) {
      throw InputError("'hosts' goes with 'process' or 'ranks'");
    }
  }

  void apply(const Stage& stage) const override {
    for (const ProcessId process : victims(stage)) {
      const HostId host = stage.world.find(process)->host;
      stage.fire();
      stage.world.signal(process, signal_);
      lasting_.afterwards(stage, [this, &world = stage.world, process, host] { recover(world, process, host); });
    }
  }

 private:
  bool stops() const { return default_action(signal_) == SignalAction::stop; }

  void recover(World& world, ProcessId process, HostId host) const {
    if (stops()) return world.signal(process, Signal::cont);
    if (world.powered(host) && world.installed(host, daemon_) && processes_named(world, host, daemon_).empty()) {
      world.start_daemon(host, daemon_);
    }
  }

  std::vector<ProcessId> victims(const Stage& stage) const {
    if (command_.has_ranks()) return command_.ranks(stage.world, hosts_);
    if (command_.given()) return command_.process(stage);
    std::vector<ProcessId> found;
    for (const HostId host : hosts_.in(stage.world)) {
      for (const ProcessId process : processes_named(stage.world, host, daemon_)) found.push_back(process);
    }
    return found;
  }

  Signal signal_ = Signal::term;
  CommandChoice command_;
  std::string_view daemon_;
  HostChoice hosts_;
  Lasting lasting_;
};

}  // namespace

FaultKind signal_kind() {
  return {"signal", "Signals a command, some of its ranks, or a daemon on some hosts. Fires only if it finds one.",
          [] { return std::make_unique<SendSignal>(); }};
}

}  // namespace launchsim::faults
