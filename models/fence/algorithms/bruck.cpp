// Bruck's allgather, which Slurm does not have: ceil(log2 n) steps, each of which about doubles what a member holds.
// A member holds the blobs of a run of members that starts with itself. The run lengths are n halved again and again,
// rounding up, so a step passes on either all that a member holds or all but its own blob.
#include <algorithm>
#include <map>

#include "models/fence/collective.h"

namespace launchsim::fence {
namespace {

constexpr PacketType bruck_packet{"BRUCK_STEP", 4};

class Bruck final : public Collective {
 public:
  Bruck(Group& group, const Shape& shape) : group_(group), shape_(shape) {
    for (Member run = shape.members; run > 1; run = (run + 1) / 2) runs_.insert(runs_.begin(), run);
  }

  void contribute(Blob own) override {
    if (since_) return group_.fail(Failure::out_of_turn);
    since_ = group_.os().now();
    own_ = held_ = own;
    step_ = 0;
    send_step();
    progress();
  }

  void receive(Member /*from*/, const Packet& packet) override {
    if (!is_due(group_, sequence_, packet)) return;
    received_[{packet.sequence, packet.tag}] = packet.blob;
    progress();
  }

  std::optional<Time> waiting_since() const override { return since_; }

  void time_out() override {
    group_.fail(Failure::timed_out);
    end_round();
  }

  std::vector<Member> awaited() const override {
    if (!since_) return {};
    return {(shape_.self + distance()) % shape_.members};
  }

 private:
  Member distance() const { return runs_[step_] / 2; }

  void send_step() {
    if (step_ == runs_.size()) return;
    const Blob blob = runs_[step_] % 2 == 0 ? held_ : Blob{held_.size - own_.size, held_.nodes - own_.nodes};
    group_.send((shape_.self + shape_.members - distance()) % shape_.members, {&bruck_packet, sequence_, blob, step_},
                {});
  }

  void progress() {
    if (!since_) return;
    while (const auto next = received_.extract({sequence_, step_})) {
      held_ += next.mapped();
      ++step_;
      send_step();
    }
    if (step_ < runs_.size()) return;
    group_.deliver(held_);
    end_round();
  }

  void end_round() {
    since_.reset();
    received_.erase(received_.begin(), received_.lower_bound({++sequence_, 0}));
  }

  Group& group_;
  Shape shape_;
  std::vector<Member> runs_;  // what a member holds after each step
  std::uint32_t sequence_ = 0;
  std::uint32_t step_ = 0;
  std::optional<Time> since_;
  Blob own_;
  Blob held_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, Blob> received_;  // by round and step
};

std::optional<Member> predecessor(const Shape& shape) { return (shape.self + shape.members - 1) % shape.members; }

}  // namespace

Algorithm bruck_algorithm() { return {"bruck", make_collective<Bruck>, predecessor, nullptr, {&bruck_packet}}; }

}  // namespace launchsim::fence
