// Slurm's PMIx tree (22.05, pmixp_coll_tree.c): gather to the first member, and send the whole back down.
#include <algorithm>
#include <utility>

#include "models/core/reverse_tree.h"
#include "models/fence/collective.h"

namespace launchsim::fence {
namespace {

constexpr PacketType fan_in{"PMIXP_MSG_FAN_IN"};
constexpr PacketType fan_out{"PMIXP_MSG_FAN_OUT"};

TreePosition position_in(const Shape& shape) {
  return (shape.wide_tree_has_no_edges ? reverse_tree_position : depth_first_position)(shape.self, shape.members,
                                                                                       shape.tree_width);
}

class Tree final : public Collective {
 public:
  enum class State : std::uint8_t { sync, collect, upfwd, upfwd_wsc, upfwd_wpc, downfwd };
  enum class Cause : std::uint8_t { contribution, gathered, gathered_for_rpc, sent_up, result, sent_down, reset };

  static const Lifecycle<State, Cause>& lifecycle() {
    using enum State;
    static const Lifecycle<State, Cause> table(
        "pmix.tree", {"SYNC", "COLLECT", "UPFWD", "UPFWD_WSC", "UPFWD_WPC", "DOWNFWD"},
        {"contribution", "gathered", "gathered_for_rpc", "sent_up", "result", "sent_down", "reset"},
        {{{sync}, Cause::contribution, collect},
         {{collect}, Cause::gathered, upfwd},
         {{collect}, Cause::gathered_for_rpc, upfwd_wsc},
         {{upfwd_wsc}, Cause::sent_up, upfwd_wpc},
         {{upfwd, upfwd_wpc}, Cause::result, downfwd},
         {{downfwd}, Cause::sent_down, sync},
         {{collect, upfwd, upfwd_wsc, upfwd_wpc, downfwd}, Cause::reset, sync}});
    return table;
  }

  Tree(Group& group, const Shape& shape)
      : group_(group), tree_(position_in(shape)), direct_(shape.direct), heard_(tree_.children.size()) {}

  void contribute(Blob own) override {
    if (has_own_ || state_ == State::upfwd_wpc) return group_.fail(Failure::out_of_turn);
    has_own_ = true;
    gathered_ += own;
    progress();
  }

  void receive(Member from, const Packet& packet) override {
    if (!is_due(group_, sequence_, packet)) return;
    if (packet.type == &fan_in ? take_from_child(from, packet) : take_result(packet)) return progress();
    if (state_ != State::sync) end_round(Cause::reset);
    group_.kill_step("a tree message came out of turn");
  }

  std::optional<Time> waiting_since() const override {
    return state_ == State::sync ? std::nullopt : std::optional(since_);
  }

  void time_out() override { abandon(Failure::timed_out); }

  std::vector<Member> awaited() const override {
    if (state_ != State::collect)
      return state_ != State::sync && tree_.parent ? std::vector{*tree_.parent} : std::vector<Member>{};
    std::vector<Member> missing;
    for (std::size_t child = 0; child < heard_.size(); ++child) {
      if (!heard_[child]) missing.push_back(tree_.children[child]);
    }
    return missing;
  }

 private:
  // In these states the gathered data has gone up, and children may begin the next round.
  bool round_is_past() const { return state_ == State::upfwd_wpc || state_ == State::downfwd; }

  bool take_from_child(Member from, const Packet& packet) {
    if (state_ == State::upfwd || state_ == State::upfwd_wsc ||
        packet.sequence != sequence_ + (round_is_past() ? 1 : 0)) {
      return false;
    }
    const auto child =
        static_cast<std::size_t>(std::ranges::lower_bound(tree_.children, from) - tree_.children.begin());
    if (heard_.at(child)) return true;
    heard_[child] = true;
    ++children_heard_;
    gathered_ += packet.blob;
    return true;
  }

  bool take_result(const Packet& packet) {
    if (state_ == State::downfwd) return packet.sequence == sequence_;
    if (state_ != State::upfwd && state_ != State::upfwd_wpc) return false;
    if (!result_) result_ = packet.blob;
    return true;
  }

  void progress() {
    while (take_step()) {
    }
  }

  bool take_step() {
    switch (state_) {
      case State::sync:
        if (!has_own_ && children_heard_ == 0) return false;
        since_ = group_.os().now();
        advance(Cause::contribution);
        return true;
      case State::collect:
        if (!has_own_ || children_heard_ < heard_.size()) return false;
        send_up();
        return true;
      case State::upfwd_wsc:
        if (sending_ > 0) return false;
        forget_gathered();
        advance(Cause::sent_up);
        return true;
      case State::upfwd:
      case State::upfwd_wpc:
        if (sending_ > 0 || !result_) return false;
        send_down(*result_);
        return true;
      case State::downfwd:
        if (sending_ > 0) return false;
        end_round(Cause::sent_down);
        return true;
    }
    return false;
  }

  void send_up() {
    advance(tree_.parent && !direct_ ? Cause::gathered_for_rpc : Cause::gathered);
    if (tree_.parent) {
      group_.send(*tree_.parent, {&fan_in, sequence_, gathered_}, track_send());
    } else {
      result_ = gathered_;
    }
  }

  void send_down(Blob all) {
    if (state_ == State::upfwd) forget_gathered();
    advance(Cause::result);
    const Packet packet{&fan_out, sequence_, all};
    if (direct_) {
      for (const Member child : tree_.children) group_.send(child, packet, track_send());
    } else if (!tree_.parent && !tree_.children.empty()) {
      group_.broadcast(packet, track_send());
    }
    group_.deliver(all);
  }

  Group::Sent track_send() {
    ++sending_;
    return [this, round = sequence_](bool succeeded) {
      if (round != sequence_) return;
      if (!succeeded) return abandon(Failure::send_failed);
      --sending_;
      progress();
    };
  }

  void abandon(Failure failure) {
    group_.fail(failure);
    end_round(Cause::reset);
    progress();
  }

  void end_round(Cause cause) {
    if (!round_is_past()) forget_gathered();
    ++sequence_;
    sending_ = 0;
    result_.reset();
    advance(cause);
  }

  void forget_gathered() {
    has_own_ = false;
    heard_.assign(heard_.size(), false);
    children_heard_ = 0;
    gathered_ = {};
  }

  void advance(Cause cause) {
    lifecycle().advance(group_.os(), group_.os().host_name(group_.os().host()), state_, cause);
  }

  Group& group_;
  TreePosition tree_;
  bool direct_;
  State state_ = State::sync;
  std::uint32_t sequence_ = 0;
  Time since_{};
  bool has_own_ = false;
  std::vector<bool> heard_;
  std::size_t children_heard_ = 0;
  Blob gathered_;
  std::optional<Blob> result_;
  std::size_t sending_ = 0;
};

}  // namespace

Algorithm tree_algorithm() {
  return {"tree",
          make_collective<Tree>,
          [](const Shape& shape) { return position_in(shape).parent; },
          &Tree::lifecycle().table(),
          {&fan_in, &fan_out}};
}

}  // namespace launchsim::fence
