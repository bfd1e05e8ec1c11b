// false_success: a command or job reports success although a rank failed.
// hidden_cause: a command's exit code is not that of the rank that failed first.
#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "models/core/overloaded.h"
#include "models/core/text.h"
#include "sim/checks/detector.h"
#include "sim/checks/process_group.h"

namespace launchsim {
namespace {

struct RankFailure {
  ProcessInfo rank;
  EventId origin;
  std::string words;
  std::string_view manner;
  std::optional<int> own_code;  // if it failed by itself, and not at a launcher's hand
};

struct CommandHistory {
  std::optional<RankFailure> first;
  std::set<Rank> failed;               // and not started again since
  ProcessId oldest = ProcessId::none;  // ranks before this belong to an earlier attempt
  std::uint32_t attempt = 0;
  std::int64_t alive = 0;
  bool upset = false;  // something other than a rank failed, or a launcher has signalled a rank
  std::string rule;
  std::optional<Finding> false_success;
};

class MisleadingExits final : public Detector {
 public:
  explicit MisleadingExits(const Evidence& evidence) : evidence_(evidence) {}

  void observe(const Event& event) override {
    if (event.process == nullptr) {
      latest_fault_ = event.id;
    } else if (const auto* transition = std::get_if<fact::Transition>(&event.fact)) {
      if (transition->to == "COMPLETED" && transition->lifecycle == "slurm.job") judge_job(event, transition->subject);
    } else if (event.process->command != CommandId::none) {
      const std::size_t index = index_of(event.process->command);
      if (histories_.size() <= index) histories_.resize(index + 1);
      event.process->role == Role::rank ? follow_rank(event, histories_[index]) : follow_rest(event, histories_[index]);
    }
  }

  void conclude(const Json& /*result*/) override {
    for (const CommandHistory& history : histories_) {
      if (history.false_success) evidence_.findings.add(*history.false_success);
    }
  }

 private:
  void follow_rank(const Event& event, CommandHistory& history) const {
    const ProcessInfo& rank = *event.process;
    if (rank.id < history.oldest) return;
    const auto fail = [&](std::string words, std::string_view manner, std::optional<int> code) {
      if (history.failed.empty()) {
        history.first = {rank, event.origin, std::move(words), manner, history.upset ? std::nullopt : code};
      }
      // A few are enough to tell whether all have been restarted.
      if (history.failed.size() < 4096) history.failed.insert(rank.rank);
    };
    std::visit(Overloaded{
                   [&](fact::Started) {
                     ++history.alive;
                     if (history.first && history.first->rank.name == rank.name) history.failed.erase(rank.rank);
                   },
                   [&](const fact::Signalled&) { history.upset |= event.cause != latest_fault_; },
                   [&](fact::Aborted aborted) {
                     fail(fmt::format("called abort with {}", aborted.code), "aborted", aborted.code & 0xff);
                   },
                   [&](const fact::Exited& exited) {
                     --history.alive;
                     if (exited.lost_with_host) return fail("was lost with its host", "was lost", std::nullopt);
                     if (exited.status.raw == 0) return;
                     const bool killed = exited.status.signalled();
                     fail((killed ? "was " : "") + describe_exit(exited), killed ? "was killed" : "failed",
                          exited.status.shell_code());
                   },
                   [](const auto&) {},
               },
               event.fact);
  }

  void follow_rest(const Event& event, CommandHistory& history) {
    const bool typed = is_typed_command(*event.process);
    std::visit(Overloaded{
                   [&](const fact::TaskLaunched& task) {
                     if (task.attempt > history.attempt)
                       history = {.oldest = event.process->id, .attempt = task.attempt};
                     command_of_job_[task.job] = event.process->command;
                   },
                   [&](const fact::ExitCodeChosen& chosen) {
                     if (typed) history.rule = chosen.rule;
                   },
                   [&](const fact::Exited& exited) {
                     history.upset |= exited.status.signalled();
                     if (typed && !exited.status.signalled()) judge_command(event, history, exited.status.code());
                   },
                   [](const auto&) {},
               },
               event.fact);
  }

  std::string tell(const RankFailure& failure) const {
    ProcessGroup one;
    one.add(failure.rank);
    return fmt::format("{} {}", one.describe(evidence_.catalog.hosts()), failure.words);
  }

  void judge_command(const Event& event, CommandHistory& history, int code) const {
    const CommandId command = event.process->command;
    const std::string& name = evidence_.catalog.command_name(command);
    const std::string rule = history.rule.empty() ? "" : ": " + history.rule;
    const auto finding = [&](const char* kind, const std::string& text, std::string_view manner, EventId origin) {
      const std::string cause = fmt::format("a rank {}{}", manner, without_numbers(rule.substr(0, rule.find(", and"))));
      return Finding{kind, text + rule, cause, event.time, command, origin};
    };
    if (history.failed.empty()) {
      if (code != 0 || history.alive <= 0) return;
      const std::string text = fmt::format("{} returned 0 while {} of its ranks had not ended", name, history.alive);
      history.false_success = finding("false_success", text, "had not ended", event.origin);
      return;
    }
    const RankFailure& first = *history.first;
    if (code == 0) {
      const std::string text = fmt::format("{} returned 0 although {}", name, tell(first));
      history.false_success = finding("false_success", text, first.manner, first.origin);
    } else if (first.own_code.value_or(code) != code) {
      const std::string text =
          fmt::format("{} returned {}, but the first failure was that {}", name, code, tell(first));
      evidence_.findings.add(finding("hidden_cause", text, first.manner, first.origin));
    }
  }

  void judge_job(const Event& event, std::string_view job) {
    const auto owner = command_of_job_.find(parse_integer<std::uint32_t>(job).value_or(0));
    if (owner == command_of_job_.end()) return;
    CommandHistory& history = histories_[index_of(owner->second)];
    if (history.failed.empty() || history.false_success) return;
    history.false_success = Finding{"false_success",
                                    fmt::format("job {} is COMPLETED although {}", job, tell(*history.first)),
                                    fmt::format("a rank {}, and the job is COMPLETED", history.first->manner),
                                    event.time,
                                    owner->second,
                                    history.first->origin};
  }

  Evidence evidence_;
  std::vector<CommandHistory> histories_;  // by command
  std::map<std::uint32_t, CommandId> command_of_job_;
  EventId latest_fault_ = 0;
};

}  // namespace

std::unique_ptr<Detector> detect_misleading_exits(const Evidence& evidence) {
  return std::make_unique<MisleadingExits>(evidence);
}

}  // namespace launchsim
