#include "models/pmi/pmix/namespace.h"

#include <algorithm>
#include <array>

namespace launchsim::pmix {

std::string_view name_of(Status status) {
  static constexpr std::array<std::string_view, 8> names = {"PMIX_SUCCESS",
                                                            "PMIX_ERROR",
                                                            "PMIX_ERR_TIMEOUT",
                                                            "PMIX_ERR_NOT_FOUND",
                                                            "PMIX_ERR_NOT_SUPPORTED",
                                                            "PMIX_ERR_UNREACH",
                                                            "PMIX_ERR_UNPACK_READ_PAST_END_OF_BUFFER",
                                                            "PMIX_ERR_PARTIAL_SUCCESS"};
  return names.at(index_of(status));
}

Namespace::Namespace(std::string name, std::shared_ptr<const Layout> layout, NamespacePtr spawner, Rank spawner_rank)
    : name_(std::move(name)),
      layout_(std::move(layout)),
      spawner_(std::move(spawner)),
      spawner_rank_(spawner_rank),
      spawning_group_(spawner_) {
  if (!spawner_ || spawner_->layout().rank_count() == 1) return;
  const HostId host = spawner_->layout().hosts()[spawner_->layout().node_of(spawner_rank)];
  spawning_group_ = std::make_shared<Namespace>(spawner_->name() + "." + std::to_string(spawner_rank),
                                                std::make_shared<Layout>(std::vector{host}, std::vector{0U}));
}

void Namespace::commit(Rank rank, std::string_view key, std::uint32_t round) {
  auto found = keys_.find(key);
  if (found == keys_.end()) found = keys_.emplace(key, Key{std::vector<std::uint32_t>(layout_->rank_count())}).first;
  Key& values = found->second;
  if (values.round_of_rank[rank] != 0) return;
  values.round_of_rank[rank] = round;
  values.last_round = std::max(values.last_round, round);
  ++values.ranks;
}

bool Namespace::has(Rank rank, std::string_view key, std::uint32_t by_round) const {
  const auto found = keys_.find(key);
  if (found == keys_.end() || rank >= layout_->rank_count()) return false;
  const std::uint32_t round = found->second.round_of_rank[rank];
  return round != 0 && round <= by_round;
}

bool Namespace::all_have(std::string_view key, std::uint32_t by_round) const {
  const auto found = keys_.find(key);
  return found != keys_.end() && found->second.ranks == layout_->rank_count() && found->second.last_round <= by_round;
}

}  // namespace launchsim::pmix
