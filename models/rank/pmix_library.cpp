// A bare libpmix client, and what Open MPI 4.1 does through one.
#include "models/core/text.h"
#include "models/pmi/pmix/calls.h"
#include "models/rank/library.h"

namespace launchsim::rank {
namespace {

using pmix::Fence;
using pmix::Status;

// Sized so that a node's blob is as recorded with TCP on one interface: 86 bytes for two ranks, and 113 with rank 0.
constexpr pmix::call::Commit open_mpi_address{"btl.tcp", 24};
constexpr pmix::call::Commit open_mpi_pml{"pml", 14};
constexpr int mpi_err_spawn = 50;
constexpr Duration lost_server_grace = 1s;  // libpmix holds the event back that long

bool mca_flag(const Caller& caller, std::string_view name, bool otherwise) {
  const auto text = variable(caller.group.environment, name);
  return text ? parse_mca_switch(*text).value_or(otherwise) : otherwise;
}

class PmixLibrary final : public Library {
 public:
  explicit PmixLibrary(bool open_mpi) : open_mpi_(open_mpi) {}

  Progress call(const Caller& caller) override {
    op_ = ops_for(caller.step.verb);
    failed_ = false;
    return proceed(caller);
  }

  Progress on_told(const Caller& caller, const Message& message) override {
    const auto* answer = message_as<pmix::Answer>(message);
    if (answer == nullptr) return Progress::waiting;
    collected_ = std::max(collected_, answer->collected);
    if (answer->group) adopt(answer->group);
    finish_op(caller, answer->status);
    return proceed(caller);
  }

  Progress on_server_lost(const Caller& caller) override {
    lost_ = true;
    if (open_mpi_) {
      caller.os.after(lost_server_grace, "lost connection", [&os = caller.os] { os.exit(WaitStatus::exited(1)); });
    }
    if (open_mpi_ || *op_ == Op::end) return Progress::waiting;
    finish_op(caller, Status::unreachable);
    return proceed(caller);
  }

  std::string_view awaited() const override {
    if (*op_ >= Op::fence && *op_ <= Op::finalize_barrier) return "the fence";
    if (*op_ >= Op::get && *op_ <= Op::get_addresses) return "another rank's data";
    if (*op_ >= Op::connect && *op_ <= Op::disconnect_all) return "the other side of a spawn";
    return "an answer from its PMIx server";
  }

 private:
  enum class Op : std::uint8_t {
    end,
    init,
    load_open_mpi,
    put,
    put_address,
    put_pml,
    fence,
    barrier,
    modex,
    init_barrier,
    finalize_barrier,
    get,
    get_pml,
    get_addresses,
    spawn,
    connect,
    disconnect,
    disconnect_all,
    abort,
    finalize,
    unsupported,
    exit_aborted,
    exit_failed,
  };
  template <Op... list>
  static constexpr std::array<Op, sizeof...(list) + 1> sequence{list..., Op::end};

  static const Op* ops_for(Verb verb) {
    switch (verb) {
      case Verb::mpi_init:
        return sequence<Op::init, Op::load_open_mpi, Op::put_address, Op::put_pml, Op::modex, Op::get_pml, Op::init_barrier, Op::connect>.data();
      case Verb::mpi_barrier:
        return sequence<Op::get_addresses>.data();
      case Verb::mpi_spawn:
        return sequence<Op::spawn, Op::connect>.data();
      case Verb::mpi_disconnect:
        return sequence<Op::disconnect>.data();
      case Verb::mpi_finalize:
        return sequence<Op::finalize_barrier, Op::disconnect_all, Op::finalize>.data();
      case Verb::mpi_abort:
      case Verb::pmi_abort:
        return sequence<Op::abort, Op::exit_aborted>.data();
      case Verb::pmi_init:
        return sequence<Op::init>.data();
      case Verb::pmi_finalize:
        return sequence<Op::finalize>.data();
      case Verb::put:
        return sequence<Op::put>.data();
      case Verb::get:
        return sequence<Op::get>.data();
      case Verb::fence:
        return sequence<Op::fence>.data();
      case Verb::barrier:
        return sequence<Op::barrier>.data();
      default:
        return sequence<Op::unsupported>.data();
    }
  }

  void adopt(const pmix::NamespacePtr& group) {
    if (*op_ == Op::init) group_ = group;
    if (open_mpi_ && group->spawner()) links_.push_back(group);
  }

  Progress proceed(const Caller& caller) {
    while (*op_ != Op::end) {
      if (*op_ == Op::exit_aborted || *op_ == Op::exit_failed) {
        caller.os.exit(WaitStatus::exited(*op_ == Op::exit_failed ? 1 : abort_status(caller)));
        return Progress::waiting;
      }
      const std::optional<pmix::Call::Body> call = begin_op(caller);
      if (call && (open_mpi_ || !lost_)) {
        caller.os.busy(caller.costs.pmi_call);
        caller.os.tell(caller.server(), std::make_shared<pmix::Call>(*call));
        return Progress::waiting;
      }
      if (call) {
        finish_op(caller, Status::unreachable);
      } else if (*op_ == Op::unsupported) {
        finish_op(caller, Status::not_supported);
      } else {
        ++op_;
      }
    }
    return failed_ ? Progress::failed : Progress::done;
  }

  // Nothing if the server is not needed.
  std::optional<pmix::Call::Body> begin_op(const Caller& caller) {
    const Step& step = caller.step;
    switch (*op_) {
      case Op::init:
        caller.os.busy(caller.costs.pmix_init);
        return pmix::call::Init{};
      case Op::load_open_mpi:
        caller.os.busy(caller.costs.open_mpi_init);
        break;
      case Op::put:
        return pmix::call::Commit{step.name, step.size};
      case Op::put_address:
        return open_mpi_address;
      case Op::put_pml:
        if (caller.rank == 0) return open_mpi_pml;
        break;
      case Op::fence:
      case Op::barrier:
        return fence(*op_ == Op::fence);
      case Op::modex:
        if (collects(caller) || !modex_is_async(caller)) return fence(collects(caller));
        break;
      case Op::init_barrier:  // a modex in the background stands in for it
        if (modex_is_async(caller) && collects(caller)) break;
        if (!mca_flag(caller, "OMPI_MCA_async_mpi_init", false)) return fence(false);
        break;
      case Op::finalize_barrier:
        if (!mca_flag(caller, "OMPI_MCA_async_mpi_finalize", false)) return fence(false);
        break;
      case Op::get:
        return get(caller, step.name, peers_of(caller, step.peers));
      case Op::get_pml:
        if (collects(caller)) return get(caller, open_mpi_pml.key, {0, 1});
        break;
      case Op::get_addresses:
        return get(caller, open_mpi_address.key, peers_of(caller, Peers::neighbours));
      case Op::spawn:
        return pmix::call::Spawn{step.launches.front().program, step.launches.front().ranks};
      case Op::connect:
      case Op::disconnect:
      case Op::disconnect_all:
        if (links_.empty()) break;
        return pmix::call::Collective{*op_ == Op::connect ? Fence::Kind::connect : Fence::Kind::disconnect, false,
                                      links_.back()};
      case Op::abort:
        return pmix::call::Abort{abort_status(caller)};
      case Op::finalize:
        return pmix::call::Finalize{};
      case Op::end:
      case Op::unsupported:
      case Op::exit_aborted:
      case Op::exit_failed:
        break;
    }
    return std::nullopt;
  }

  void finish_op(const Caller& caller, Status status) {
    const Op op = *op_++;
    if (op == Op::disconnect || op == Op::disconnect_all) links_.pop_back();
    if (op == Op::disconnect_all) --op_;
    const bool own_fence = op >= Op::modex && op <= Op::finalize_barrier;  // Open MPI does not look at their status
    const bool leaving = op >= Op::disconnect_all && op <= Op::finalize;
    if (status == Status::success || own_fence || leaving) return;
    caller.report(pmix::name_of(status));
    if (calls_mpi(caller.step.verb)) {
      op_ = sequence<Op::abort, Op::exit_aborted>.data();
    } else if (op == Op::init || op == Op::fence || op == Op::barrier) {
      op_ = sequence<Op::finalize, Op::exit_failed>.data();
    }
    failed_ = true;
  }

  pmix::call::Collective fence(bool collect) const { return {Fence::Kind::fence, collect, group_}; }

  // What a fence has collected is in shared memory.
  std::optional<pmix::Call::Body> get(const Caller& caller, std::string_view key, pmi::RankRun ranks) const {
    caller.os.busy(caller.costs.pmix_get * ranks.count);
    if (ranks.first < caller.size() && group_->all_have(key, collected_)) return std::nullopt;
    for (Rank index = 0; index < ranks.count; ++index) {
      if (!group_->has(ranks.at(index, caller.size()), key, collected_)) return pmix::call::Get{key, ranks};
    }
    return std::nullopt;
  }

  static bool collects(const Caller& caller) { return mca_flag(caller, "OMPI_MCA_pmix_base_collect_data", true); }
  static bool modex_is_async(const Caller& caller) { return mca_flag(caller, "OMPI_MCA_pmix_base_async_modex", false); }
  static int abort_status(const Caller& caller) {
    if (is_abort(caller.step.verb)) return caller.step.number;
    return caller.step.verb == Verb::mpi_spawn ? mpi_err_spawn : 1;
  }

  const Op* op_ = sequence<>.data();
  pmix::NamespacePtr group_;
  std::vector<pmix::NamespacePtr> links_;  // spawned groups that it is connected through, its own included
  std::uint32_t collected_ = 0;
  bool open_mpi_;
  bool failed_ = false;
  bool lost_ = false;
};

}  // namespace

std::unique_ptr<Library> pmix_library(const Step& init) {
  return std::make_unique<PmixLibrary>(init.verb == Verb::mpi_init);
}

}  // namespace launchsim::rank
