#include "models/rank/scripted_rank.h"

#include <algorithm>
#include <utility>

#include "models/core/errors.h"

namespace launchsim::rank {
namespace {

std::unique_ptr<Library> link_library(const Caller& caller) {
  if (caller.group.pmi == PmiFlavour::none) return singleton_library();
  return caller.group.pmi == PmiFlavour::pmi2 ? pmi_library(caller.step) : pmix_library(caller.step);
}

bool is_exchange(Verb verb) { return verb == Verb::mpi_init || verb == Verb::fence || verb == Verb::barrier; }

}  // namespace

void ScriptedRank::run() {
  while (current_ < steps_.size()) {
    const Step& step = steps_[current_];
    if (!conclude(applies(step) ? perform(step) : Progress::done)) return;
  }
  exit_with(0);
}

void ScriptedRank::resume(Progress progress) {
  if (obeying_) return;
  if (conclude(progress)) order_ != nullptr ? obey() : run();
}

void ScriptedRank::obey() {
  obeying_ = true;
  os().attribute_to(os().host());
  perform(*order_);
}

bool ScriptedRank::conclude(Progress progress) {
  if (progress == Progress::waiting) return false;
  failed_ |= progress == Progress::failed;
  ++current_;
  return true;
}

Progress ScriptedRank::perform(const Step& step) {
  if (calls_library(step.verb)) return call_library(step);
  switch (step.verb) {
    case Verb::sleep:
      os().after(step.duration, "sleep", [this] { resume(Progress::done); });
      return Progress::waiting;
    case Verb::work:
      checkpoints_.work(os(), *group_, step, std::ranges::count(steps_.first(current_), Verb::work, &Step::verb),
                        [this] { resume(Progress::done); });
      return Progress::waiting;
    case Verb::hang:
      return Progress::waiting;
    case Verb::exit:
      exit_with(step.number);
      return Progress::waiting;
    case Verb::raise:
      return raise(step.signal);
    case Verb::out_of_memory:
      os().tell(os().self().parent, std::make_shared<OutOfMemory>());
      return raise(Signal::kill);
    case Verb::load:
      if (!os().hardware(os().host()).file_server) break;
      load_ = std::make_unique<ProgramLoad>(os(), step.size, [this] { resume(Progress::done); });
      return Progress::waiting;
    case Verb::allocate:
      os().tell(os().self().parent, std::make_shared<MemoryInUse>(step.size));
      break;
    case Verb::write:
    case Verb::read:
      os().tell(os().self().parent, std::make_shared<FileUsed>(step.name, step.verb == Verb::write));
      break;
    case Verb::mark:
      os().record(fact::Marked{step.name});
      break;
    case Verb::print:
      caller().print(step.name);
      break;
    case Verb::hostname:
      caller().print(os().host_name(os().host()));
      break;
    case Verb::ignore:  // these two take effect by having been passed
    case Verb::on:
      break;
    default:
      throw Defect("a step has no action");
  }
  return Progress::done;
}

Progress ScriptedRank::call_library(const Step& step) {
  if (is_init(step.verb)) {
    if (!os().alive(os().self().parent)) {
      exit_with(1);
      return Progress::waiting;
    }
    library_ = link_library(caller());
  }
  if (is_abort(step.verb)) os().record(fact::Aborted{step.number});
  if (is_exchange(step.verb) && !wired_up_) os().record(fact::PhaseReached{Phase::wire_up});
  in_library_ = true;
  return after_library(library_ ? library_->call(caller()) : singleton_library()->call(caller()));
}

Progress ScriptedRank::after_library(Progress progress) {
  if (progress == Progress::waiting) return progress;
  in_library_ = false;
  const Verb verb = current_step().verb;
  if (is_finalize(verb)) library_.reset();
  if (is_exchange(verb) && !std::exchange(wired_up_, true)) os().record(fact::PhaseReached{Phase::run});
  if (verb != Verb::mpi_barrier || group_->pmi == PmiFlavour::none) return progress;

  if (!barrier_) barrier_ = std::make_unique<MpiBarrier>(os(), *group_, rank_, [this] { resume(Progress::done); });
  return barrier_->enter() ? Progress::done : Progress::waiting;
}

Progress ScriptedRank::raise(Signal signal) {
  const Step* disposition = disposition_of(signal);
  if (disposition != nullptr ? disposition->verb == Verb::ignore : default_action(signal) == SignalAction::ignore) {
    return Progress::done;
  }
  if (disposition == nullptr && default_action(signal) == SignalAction::stop) {
    os().signal(os().self().id, Signal::stop);
    os().after(1ms, "continued", [this] { resume(Progress::done); });  // held back for as long as it is stopped
  } else {
    on_signal(signal);
  }
  return Progress::waiting;
}

const Step* ScriptedRank::disposition_of(Signal signal) const {
  for (std::uint32_t passed = current_; passed-- > 0;) {
    const Step& step = steps_[passed];
    if ((step.verb == Verb::ignore || step.verb == Verb::on) && step.signal == signal && applies(step)) return &step;
  }
  return nullptr;
}

void ScriptedRank::exit_with(int code) { os().exit(WaitStatus::exited(code == 0 && failed_ ? 1 : code)); }

void ScriptedRank::on_signal(Signal signal) {
  const Step* disposition = disposition_of(signal);
  if (disposition == nullptr) return Machine::on_signal(signal);
  if (disposition->verb == Verb::on) os().exit(WaitStatus::exited(disposition->number));
}

void ScriptedRank::on_bytes(ProcessId /*from*/, std::string_view bytes) {
  if (in_library_) resume(after_library(library_->on_bytes(caller(), bytes)));
}

void ScriptedRank::on_told(ProcessId from, const Message& message) {
  if (const auto* order = from == ProcessId::none ? message_as<Order>(message) : nullptr) {
    if (obeying_ && is_abort(order->step.verb)) return;
    order_ = &order->step;
    if (!in_library_ || !is_abort(order_->verb)) obey();
    return;
  }
  if (barrier_ && barrier_->on_told(message)) return;
  if (in_library_) resume(after_library(library_->on_told(caller(), message)));
}

void ScriptedRank::on_parent_exit() {
  if (!library_) return;
  const Progress progress = library_->on_server_lost(caller());
  if (in_library_) resume(after_library(progress));
}

std::vector<Wait> ScriptedRank::waits() const {
  if (in_library_) return {{.what = std::string(library_->awaited()), .processes = {os().self().parent}}};
  const Verb verb = current_step().verb;
  if (verb == Verb::mpi_barrier) return {barrier_->wait()};
  if (verb == Verb::load && load_) return {load_->wait()};
  if (verb == Verb::sleep || verb == Verb::work) return {{.what = "its own work to end"}};
  if (verb == Verb::hang) return {{.what = "nothing: its program hangs"}};
  return {};
}

}  // namespace launchsim::rank
