// What one node's server knows of one group's values, and the gets that wait for more.
#pragma once

#include <bitset>
#include <map>

#include "models/pmi/pmix/calls.h"

namespace launchsim::pmix {

class LocalData {
 public:
  using Done = std::function<void(Status)>;

  LocalData(ServerHost& host, NamespacePtr group, std::uint32_t node);

  void commit(Rank rank, const call::Commit& commit);
  // Starts a collecting fence. Gives its round and this node's blob size.
  std::pair<std::uint32_t, Bytes> gather();
  void mark_collected(std::uint32_t round) { collected_ = round; }
  std::uint32_t collected() const { return collected_; }

  // Reads the ranks one after another, fetching those that no fence has brought. Gives the last failure, if any.
  void get(const call::Get& get, Done done);
  void serve(Rank rank, std::function<void(Status, Bytes)> done);
  std::vector<Rank> awaited_local_ranks() const;

 private:
  struct Walk {
    call::Get get;
    Done done;
    Rank next = 0;
    Status status = Status::success;
  };
  static constexpr Rank page_size = 256;

  bool is_local(Rank rank) const { return group_->layout().node_of(rank) == node_; }
  std::size_t position_of(Rank rank) const;
  bool holds(Rank rank) const;
  void advance(Walk walk);
  void await(Rank rank, Done done);
  void arrived(Rank rank, Status status);

  ServerHost& host_;
  NamespacePtr group_;
  std::uint32_t node_;
  std::vector<Bytes> committed_;  // by local rank; 0 until it commits
  std::uint32_t rounds_ = 0;
  std::uint32_t collected_ = 0;
  std::map<Rank, std::bitset<page_size>> fetched_;
  std::map<Rank, std::vector<Done>> awaited_;
};

}  // namespace launchsim::pmix
