// A fence in which every node sends its data straight to every other.
#pragma once

#include <map>

#include "sim/launchsim.h"

namespace plugin {

namespace fence = launchsim::fence;

class AllToAll final : public fence::Collective {
 public:
  AllToAll(fence::Group& group, const fence::Shape& shape) : group_(group), shape_(shape) {}

  void contribute(fence::Blob own) override {
    static constexpr fence::PacketType packet{"ALL_TO_ALL"};
    if (since_) return group_.fail(fence::Failure::out_of_turn);
    since_ = group_.os().now();
    for (fence::Member peer = 0; peer < shape_.members; ++peer) {
      if (peer != shape_.self) group_.send(peer, {&packet, round_, own}, {});
    }
    take(shape_.self, round_, own);
  }

  void receive(fence::Member from, const fence::Packet& packet) override {
    if (is_due(group_, round_, packet)) take(from, packet.sequence, packet.blob);
  }

  std::optional<launchsim::Time> waiting_since() const override { return since_; }

  void time_out() override {
    group_.fail(fence::Failure::timed_out);
    end_round();
  }

  std::vector<fence::Member> awaited() const override {
    std::vector<fence::Member> silent;
    for (fence::Member peer = 0; since_ && peer < shape_.members; ++peer) {
      if (!blobs_.at(round_).contains(peer)) silent.push_back(peer);
    }
    return silent;
  }

 private:
  void take(fence::Member from, std::uint32_t round, fence::Blob blob) {
    blobs_[round][from] = blob;
    if (blobs_[round_].size() < shape_.members) return;
    fence::Blob all;
    for (const auto& [member, part] : blobs_[round_]) all += part;
    group_.deliver(all);
    end_round();
  }

  void end_round() {
    since_.reset();
    blobs_.erase(round_++);
  }

  fence::Group& group_;
  fence::Shape shape_;
  std::uint32_t round_ = 0;
  std::optional<launchsim::Time> since_;
  std::map<std::uint32_t, std::map<fence::Member, fence::Blob>> blobs_;  // by round
};

inline fence::Algorithm all_to_all() {
  return {"all_to_all", fence::make_collective<AllToAll>,
          [](const fence::Shape&) { return std::optional<fence::Member>(); }};
}

}  // namespace plugin
