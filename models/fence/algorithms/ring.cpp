// Slurm's PMIx ring (22.05, pmixp_coll_ring.c): every member's blob is passed from successor to successor.
//
// That is n(n-1) messages. Under the `bundled_ring` shortcut the ring is cut into segments. A bundle picks up the
// blobs of one segment, and then goes round as one blob would, at one blob's cost on each hop, since the messages
// that it stands for would have been on different links. The exact ring is the case of one member to a segment.
#include <algorithm>
#include <array>

#include "models/fence/collective.h"

namespace launchsim::fence {
namespace {

constexpr PacketType ring_packet{"PMIXP_MSG_RING", 36};
constexpr Member most_bundles = 256;  // a bundle takes 1/256 of a lap longer than its blobs would

Member successor(const Shape& shape) { return (shape.self + 1) % shape.members; }

class Ring final : public Collective {
 public:
  enum class State : std::uint8_t { sync, progress, finalize };
  enum class Cause : std::uint8_t { contribution, gathered, sent, reset };

  static const Lifecycle<State, Cause>& lifecycle() {
    using enum State;
    static const Lifecycle<State, Cause> table("pmix.ring", {"SYNC", "PROGRESS", "FINALIZE"},
                                               {"contribution", "gathered", "sent", "reset"},
                                               {{{sync}, Cause::contribution, progress},
                                                {{progress}, Cause::gathered, finalize},
                                                {{finalize}, Cause::sent, sync},
                                                {{progress, finalize}, Cause::reset, sync}});
    return table;
  }

  Ring(Group& group, const Shape& shape) : group_(group), shape_(shape) {}

  void contribute(Blob own) override {
    const auto finishing = std::ranges::count(rounds_, State::finalize, &Round::state);
    Round* round = open(sequence_ + static_cast<std::uint32_t>(finishing));
    if (round == nullptr || round->own) return group_.fail(Failure::out_of_turn);
    round->own = own;
    if (shape_.self % segment_size_ == 0) round->bundle = Blob{};
    if (round->bundle) extend_bundle(*round);
    open_connection(*round);
    progress(*round);
  }

  void receive(Member /*from*/, const Packet& packet) override {
    if (!is_due(group_, sequence_, packet)) return;
    Round* round = open(packet.sequence);
    if (round == nullptr) return;
    if (packet.blob.nodes == size_of(packet.tag)) {
      take(*round, packet.tag, packet.blob);
    } else if (packet.blob.nodes > 0) {
      round->bundle = packet.blob;
      if (round->own) extend_bundle(*round);
    }
    open_connection(*round);
    progress(*round);
  }

  std::optional<Time> waiting_since() const override {
    const bool idle = std::ranges::all_of(rounds_, [](const Round& round) { return round.state == State::sync; });
    return idle ? std::nullopt : std::optional(since_);
  }

  void time_out() override {
    group_.fail(Failure::timed_out);
    for (Round& round : rounds_) {
      if (round.state != State::sync) close(round, Cause::reset);
    }
  }

  std::vector<Member> awaited() const override {
    for (const Round& round : rounds_) {
      if (round.state == State::progress && round.own) return {(shape_.self + shape_.members - 1) % shape_.members};
    }
    return {};
  }

 private:
  struct Round {
    State state = State::sync;
    std::uint32_t sequence = 0;
    std::uint32_t uses = 0;
    std::optional<Blob> own;
    std::optional<Blob> bundle;  // the blobs of the members before this one in its segment
    std::vector<bool> seen;      // by segment
    Blob all;
    std::uint32_t sending = 0;
    bool has_sent = false;
  };

  Member segment_of(Member member) const { return member / segment_size_; }
  Member size_of(Member segment) const { return std::min(segment_size_, shape_.members - segment * segment_size_); }
  Member last_of(Member segment) const { return segment * segment_size_ + size_of(segment) - 1; }

  Member choose_segment_size() const {
    const Member bundled = (shape_.members + most_bundles - 1) / most_bundles;
    const std::uint64_t messages = std::uint64_t{shape_.members} * (shape_.members - 1);
    return bundled > 1 && shape_.direct && group_.os().take_shortcut("bundled_ring", messages) ? bundled : 1;
  }

  // Null if all three contexts are taken by other rounds.
  Round* open(std::uint32_t sequence) {
    since_ = group_.os().now();
    for (Round& round : rounds_) {
      if (round.state != State::sync && round.sequence == sequence) return &round;
    }
    auto* const free = std::ranges::find(rounds_, State::sync, &Round::state);
    if (free == rounds_.end()) return nullptr;
    if (segment_size_ == 0) segment_size_ = choose_segment_size();
    free->sequence = sequence;
    free->seen.resize(segment_of(shape_.members - 1) + 1);
    advance(*free, Cause::contribution);
    return free;
  }

  void extend_bundle(Round& round) {
    Blob bundle = round.bundle.value_or(Blob{});
    bundle += round.own.value_or(Blob{});
    const Member segment = segment_of(shape_.self);
    shape_.self == last_of(segment) ? take(round, segment, bundle) : forward(round, segment, bundle);
  }

  void take(Round& round, Member segment, Blob blob) {
    if (round.seen[segment]) return;
    round.seen[segment] = true;
    round.all += blob;
    if (last_of(segment) != successor(shape_)) forward(round, segment, blob);
  }

  // A blob that waits for its bundle would already have gone on, so an empty message opens the connection in its place.
  void open_connection(Round& round) {
    if (segment_size_ > 1 && !round.has_sent) forward(round, segment_of(shape_.self), {});
  }

  // A send that fails is not reported: only the timeout ends such a round.
  void forward(Round& round, Member segment, Blob blob) {
    ++round.sending;
    round.has_sent = true;
    const auto index = static_cast<std::uint32_t>(&round - rounds_.data());
    group_.send(successor(shape_), {&ring_packet, round.sequence, blob, segment, std::max(blob.nodes, 1U)},
                [this, index, use = round.uses](bool /*succeeded*/) {
                  if (rounds_[index].uses != use) return;
                  --rounds_[index].sending;
                  progress(rounds_[index]);
                });
  }

  void progress(Round& round) {
    if (round.state == State::progress && round.all.nodes == shape_.members) {
      advance(round, Cause::gathered);
      group_.deliver(round.all);
    }
    if (round.state == State::finalize && round.sending == 0) {
      ++sequence_;
      close(round, Cause::sent);
    }
  }

  void close(Round& round, Cause cause) {
    advance(round, cause);
    round = {.uses = round.uses + 1};
    since_ = group_.os().now();
  }

  void advance(Round& round, Cause cause) {
    lifecycle().advance(group_.os(), group_.os().host_name(group_.os().host()), round.state, cause);
  }

  Group& group_;
  Shape shape_;
  Member segment_size_ = 0;  // chosen at the first round
  std::uint32_t sequence_ = 0;
  Time since_{};
  std::array<Round, 3> rounds_;
};

}  // namespace

Algorithm ring_algorithm() {
  return {"ring",
          make_collective<Ring>,
          [](const Shape& shape) { return std::optional(successor(shape)); },
          &Ring::lifecycle().table(),
          {&ring_packet}};
}

}  // namespace launchsim::fence
