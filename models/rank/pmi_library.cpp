// Clients of PMI-1 and PMI-2 on real bytes, and what MPICH 4.0 (ch4:ucx) does through PMI-1.
#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>

#include "models/pmi/batched_gets.h"
#include "models/pmi/job.h"
#include "models/pmi/wire/commands.h"
#include "models/pmi/wire/framer.h"
#include "models/rank/library.h"
#include "models/rank/pmi_requests.h"

namespace launchsim::rank {
namespace {

using pmi::Command;
using pmi::Version;

// As recorded: a shared-memory name, and a UCX address with one Ethernet interface.
constexpr std::string_view segment_key = "-bcast-1";
constexpr Bytes segment_size = 58;
constexpr std::string_view card_key = "-allgather-shm-1";
constexpr Bytes card_size = 478;

constexpr Rank shortest_batched_run = 8;

std::string key_of(std::string_view name, Rank rank) {
  const fmt::format_int digits(rank);
  return std::string(name).append(1, '-').append(digits.data(), digits.size());
}

// Anything longer than a line is lost in the same way, so it need not be written out.
std::string_view filler(Bytes size) {
  static const std::string digits(pmi::Framer::longest_line, '0');
  return std::string_view(digits).substr(0, size);
}

std::span<const Rank> node_mates(const Caller& caller) {
  return caller.group.layout->ranks_on(caller.group.layout->node_of(caller.rank));
}

// A node's ranks split the job's cards into equal runs, and share them in memory.
pmi::RankRun share_of_cards(const Caller& caller) {
  const auto mates = node_mates(caller);
  const std::uint64_t each = (caller.size() + mates.size() - 1) / mates.size();
  const auto position = static_cast<std::uint64_t>(std::ranges::lower_bound(mates, caller.rank) - mates.begin());
  const std::uint64_t first = std::min<std::uint64_t>(position * each, caller.size());
  return {static_cast<Rank>(first), static_cast<Rank>(std::min(each, caller.size() - first))};
}

class PmiLibrary final : public Library {
 public:
  explicit PmiLibrary(Version version) : version_(version) {}

  Progress call(const Caller& caller) override {
    op_ = ops_for(caller.step.verb);
    failed_ = false;
    return proceed(caller);
  }

  Progress on_bytes(const Caller& caller, std::string_view bytes) override {
    const Version version = *op_ == Op::greet ? Version::pmi1 : version_;
    const pmi::Field body = framer_.next(version == Version::pmi1 ? pmi::Framing::lines : pmi::Framing::frames, bytes);
    if (!body) return Progress::waiting;
    const pmi::Line line({version}, *body);
    const auto reply = pmi::decode_reply(version, awaited_, line);
    const bool good = reply && is_success(*reply);
    if (good && *op_ == Op::step) print_answer(caller, *reply);
    finish_request(caller, good, *body);
    return proceed(caller);
  }

  Progress on_told(const Caller& caller, const Message& message) override {
    const auto* done = message_as<pmi::GetRunDone>(message);
    if (done == nullptr) return Progress::waiting;
    gets_left_ = 0;
    finish_request(caller, done->all_found, "a key is missing");
    return proceed(caller);
  }

  Progress on_server_lost(const Caller& caller) override {
    lost_ = true;
    return *op_ == Op::end ? Progress::waiting : proceed(caller);
  }

  std::string_view awaited() const override {
    return awaited_ == Command::fence ? "the fence" : "a reply from its PMI server";
  }

 private:
  enum class Op : std::uint8_t {
    end,
    greet,
    full_init,
    job_name,
    maxes,
    app_number,
    get_mapping,
    load_mpich,
    put_segment,
    get_segment,
    put_card,
    get_cards,
    put,
    get,
    fence,
    spawn,
    step,  // the one request that pmi_requests.h gives for the step
    abort,
    finalize,
    exit_failed,
  };
  template <Op... list>
  static constexpr std::array<Op, sizeof...(list) + 1> sequence{list..., Op::end};

  const Op* ops_for(Verb verb) const {
    switch (verb) {
      case Verb::mpi_init:
        return sequence<Op::greet, Op::maxes, Op::app_number, Op::job_name, Op::get_mapping, Op::load_mpich, Op::fence, Op::put_segment,
                        Op::fence, Op::get_segment, Op::put_card, Op::fence, Op::get_cards>.data();
      case Verb::mpi_finalize:
        return sequence<Op::fence, Op::finalize>.data();
      case Verb::mpi_barrier:
      case Verb::mpi_disconnect:
        return sequence<>.data();
      case Verb::pmi_init:
        return version_ == Version::pmi1 ? sequence<Op::greet>.data()
                                         : sequence<Op::greet, Op::full_init, Op::job_name>.data();
      case Verb::pmi_finalize:
        return sequence<Op::finalize>.data();
      case Verb::mpi_abort:
      case Verb::pmi_abort:
        return sequence<Op::abort>.data();
      case Verb::mpi_spawn:
      case Verb::pmi_spawn:
        return sequence<Op::spawn>.data();
      case Verb::put:
        return sequence<Op::put>.data();
      case Verb::get:
        return sequence<Op::get>.data();
      case Verb::fence:
      case Verb::barrier:
        return sequence<Op::fence>.data();
      default:
        return sequence<Op::step>.data();
    }
  }

  Progress proceed(const Caller& caller) {
    while (*op_ != Op::end) {
      if (*op_ == Op::exit_failed || (lost_ && *op_ == Op::abort)) {
        caller.os.exit(WaitStatus::exited(1));
        return Progress::waiting;
      }
      if (lost_) {
        gets_left_ = 0;
        finish_request(caller, false, "the server has gone");
      } else if (begin_op(caller)) {
        return Progress::waiting;
      }
    }
    return failed_ ? Progress::failed : Progress::done;
  }

  // True if it has to wait; otherwise it has moved on.
  bool begin_op(const Caller& caller) {
    const Step& step = caller.step;
    const std::string& job = caller.group.job_id;
    switch (*op_) {
      case Op::greet:
        return send(caller, Command::init, pmi::encode({Version::pmi1}, greeting(version_)));
      case Op::full_init:
        return ask(caller, {Command::full_init,
                            {.job = job, .number = std::to_string(caller.rank), .flag = pmi::truth(false)}});
      case Op::job_name:
        return ask(caller, {Command::job_name});
      case Op::maxes:
        return ask(caller, {Command::maxes});
      case Op::app_number:
        return ask(caller, {Command::app_number});
      case Op::get_mapping:
        return ask(caller, {Command::get, {.job = job, .key = pmi::mapping_key}});
      case Op::load_mpich:
        caller.os.busy(caller.costs.mpich_init);
        break;
      case Op::put_segment:
        if (node_mates(caller).size() > 1 && node_mates(caller).front() == caller.rank)
          return put(caller, segment_key, segment_size);
        break;
      case Op::get_segment:
        if (node_mates(caller).front() != caller.rank)
          return get(caller, segment_key, {node_mates(caller).front(), 1}, 0);
        break;
      case Op::put_card:
        return put(caller, card_key, card_size);
      case Op::get_cards:
        return get(caller, card_key, share_of_cards(caller), caller.group.layout->node_count());
      case Op::put:
        return put(caller, step.name, step.size);
      case Op::get:
        return get(caller, step.name, peers_of(caller, step.peers), step.peers == Peers::all ? caller.size() : 0);
      case Op::fence:
        return ask(caller, {Command::fence});
      case Op::spawn:
        return send(caller, Command::spawn, pmi::encode(version_, spawn_request(caller)));
      case Op::step:
        return with_step_request(caller, [&](const pmi::Request& request) { return ask(caller, request); });
      case Op::abort:
        return abort(caller);
      case Op::finalize:
        return ask(caller, {Command::finalize});
      case Op::end:
      case Op::exit_failed:
        break;
    }
    ++op_;
    return false;
  }

  void finish_request(const Caller& caller, bool good, std::string_view why) {
    const Op op = *op_;
    if (gets_left_ == 0) ++op_;
    if (good || op == Op::finalize) return;
    if (!std::exchange(failed_, true)) caller.report(why.substr(0, why.find('\n')));
    if (op == Op::fence) {
      op_ = sequence<Op::finalize, Op::exit_failed>.data();
    } else if (calls_mpi(caller.step.verb) || is_init(caller.step.verb)) {
      op_ = sequence<Op::exit_failed>.data();
    }
  }

  bool put(const Caller& caller, std::string_view name, Bytes size) {
    if (version_ == Version::pmi2 && size > pmi::longest_value)
      return refuse(caller, "libpmi2 takes at most 1024 bytes");
    return ask(caller,
               {Command::put, {.job = caller.group.job_id, .key = key_of(name, caller.rank), .value = filler(size)}});
  }

  // `readings` is how often the job as a whole reads each key in this way.
  bool get(const Caller& caller, std::string_view name, pmi::RankRun ranks, std::uint64_t readings) {
    if (ranks.count == 0) {
      ++op_;
      return false;
    }
    if (gets_left_ == 0) gets_left_ = ranks.count;
    if (gets_left_ == ranks.count && ranks.count >= shortest_batched_run &&
        caller.os.take_shortcut("batched_gets", 2 * readings * caller.size())) {
      awaited_ = Command::get;
      caller.os.tell(caller.server(), std::make_shared<pmi::GetRun>(std::string(name) + '-', ranks.first, ranks.count,
                                                                    caller.costs.pmi_call));
      return true;
    }
    const Rank peer = ranks.at(ranks.count - gets_left_--, caller.size());
    return ask(caller, {Command::get, {.job = caller.group.job_id, .key = key_of(name, peer)}});
  }

  // libpmi2 passes the code as "the whole job" and exits with it. A PMI-1 client waits to be killed.
  bool abort(const Caller& caller) {
    const int code = caller.step.number;
    ask(caller, {Command::abort, {.value = "abort", .number = std::to_string(code), .flag = pmi::truth(code != 0)}});
    if (version_ == Version::pmi2) caller.os.exit(WaitStatus::exited(code));
    return true;
  }

  bool ask(const Caller& caller, const pmi::Request& request) {
    if (*op_ == Op::step && pmi::request_name(version_, request.command).empty()) {
      return refuse(caller, fmt::format("PMI-{} has no such command", index_of(version_)));
    }
    return send(caller, request.command, pmi::encode({version_}, request));
  }

  bool send(const Caller& caller, Command command, std::string bytes) {
    awaited_ = command;
    caller.os.busy(caller.costs.pmi_call);
    caller.os.write(caller.server(), std::move(bytes));
    return true;
  }

  bool refuse(const Caller& caller, std::string_view why) {
    finish_request(caller, false, why);
    return false;
  }

  const Op* op_ = sequence<>.data();
  pmi::Framer framer_;
  Rank gets_left_ = 0;
  Version version_;
  Command awaited_ = Command::init;
  bool failed_ = false;
  bool lost_ = false;
};

}  // namespace

std::unique_ptr<Library> pmi_library(const Step& init) {
  return std::make_unique<PmiLibrary>(init.verb == Verb::mpi_init || init.number == 1 ? Version::pmi1 : Version::pmi2);
}

}  // namespace launchsim::rank
