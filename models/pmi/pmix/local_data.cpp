#include "models/pmi/pmix/local_data.h"

#include <algorithm>
#include <numeric>

namespace launchsim::pmix {
namespace {

// Two ranks with 64 bytes each under a four-letter key make a blob of 160 bytes in libpmix 4.2.2.
constexpr Bytes blob_header = 4;
constexpr Bytes value_header = 10;

}  // namespace

LocalData::LocalData(ServerHost& host, NamespacePtr group, std::uint32_t node)
    : host_(host), group_(std::move(group)), node_(node), committed_(group_->layout().ranks_on(node).size()) {}

std::size_t LocalData::position_of(Rank rank) const {
  const auto local = group_->layout().ranks_on(node_);
  return static_cast<std::size_t>(std::ranges::lower_bound(local, rank) - local.begin());
}

void LocalData::commit(Rank rank, const call::Commit& commit) {
  if (!group_->has(rank, commit.key)) committed_[position_of(rank)] += value_header + commit.key.size() + commit.size;
  group_->commit(rank, commit.key, rounds_ + 1);
  arrived(rank, Status::success);
}

std::pair<std::uint32_t, Bytes> LocalData::gather() {
  return {++rounds_, std::accumulate(committed_.begin(), committed_.end(), blob_header)};
}

bool LocalData::holds(Rank rank) const {
  if (is_local(rank)) return committed_[position_of(rank)] > 0;
  const auto page = fetched_.find(rank / page_size);
  return page != fetched_.end() && page->second[rank % page_size];
}

void LocalData::get(const call::Get& get, Done done) { advance({get, std::move(done)}); }

void LocalData::advance(Walk walk) {
  const Rank size = group_->layout().rank_count();
  const std::string_view key = walk.get.key;
  while (walk.next < walk.get.ranks.count) {
    const Rank rank = walk.get.ranks.at(walk.next++, size);
    if (rank < size && group_->has(rank, key, holds(rank) ? UINT32_MAX : collected_)) continue;
    if (rank >= size || (is_local(rank) && holds(rank))) {
      walk.status = Status::not_found;
      continue;
    }
    return await(rank, [this, rank, walk = std::move(walk)](Status status) mutable {
      if (status == Status::success && !group_->has(rank, walk.get.key)) status = Status::not_found;
      if (status != Status::success) walk.status = status;
      advance(std::move(walk));
    });
  }
  walk.done(walk.status);
}

// All who want the same remote rank share one request.
void LocalData::await(Rank rank, Done done) {
  std::vector<Done>& waiters = awaited_[rank];
  waiters.push_back(std::move(done));
  if (is_local(rank) || waiters.size() > 1) return;
  host_.direct_modex({group_, rank}, [this, rank](Status status) {
    if (status == Status::success) fetched_[rank / page_size].set(rank % page_size);
    arrived(rank, status);
  });
}

void LocalData::arrived(Rank rank, Status status) {
  const auto waiters = awaited_.extract(rank);
  if (!waiters) return;
  for (const Done& done : waiters.mapped()) done(status);
}

void LocalData::serve(Rank rank, std::function<void(Status, Bytes)> done) {
  if (rank >= group_->layout().rank_count() || !is_local(rank)) return done(Status::not_found, 0);
  if (holds(rank)) return done(Status::success, committed_[position_of(rank)]);
  await(rank, [this, rank, done = std::move(done)](Status status) { done(status, committed_[position_of(rank)]); });
}

std::vector<Rank> LocalData::awaited_local_ranks() const {
  std::vector<Rank> ranks;
  for (const auto& [rank, waiters] : awaited_) {
    if (is_local(rank)) ranks.push_back(rank);
  }
  return ranks;
}

}  // namespace launchsim::pmix
