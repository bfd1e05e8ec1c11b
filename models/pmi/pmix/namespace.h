// One group of ranks as PMIx knows it.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "models/core/layout.h"
#include "models/core/units.h"

namespace launchsim::pmix {

enum class Status : std::uint8_t {
  success,
  error,
  timeout,
  not_found,
  not_supported,
  unreachable,
  unpack_past_end,
  partial_success,
};

std::string_view name_of(Status status);  // "PMIX_ERR_TIMEOUT"

class Namespace;
using NamespacePtr = std::shared_ptr<Namespace>;

// A launcher makes one for each launch and hands the same object to the servers of all its nodes. It keeps the only
// copy of what the ranks have committed; a server reads from it only what a fence or a direct modex has brought.
class Namespace {
 public:
  Namespace(std::string name, std::shared_ptr<const Layout> layout, NamespacePtr spawner = nullptr,
            Rank spawner_rank = 0);

  const std::string& name() const { return name_; }
  const Layout& layout() const { return *layout_; }
  const NamespacePtr& spawner() const { return spawner_; }
  Rank spawner_rank() const { return spawner_rank_; }
  // The rank that spawned this group, as a group of its own.
  const NamespacePtr& spawning_group() const { return spawning_group_; }

  // For servers. A round is the number, from 1, of the first collecting fence that can carry a value.

  void commit(Rank rank, std::string_view key, std::uint32_t round);
  bool has(Rank rank, std::string_view key, std::uint32_t by_round = UINT32_MAX) const;
  bool all_have(std::string_view key, std::uint32_t by_round) const;

 private:
  struct Key {
    std::vector<std::uint32_t> round_of_rank;  // 0 if never committed
    Rank ranks = 0;
    std::uint32_t last_round = 0;
  };

  std::string name_;
  std::shared_ptr<const Layout> layout_;
  NamespacePtr spawner_;
  Rank spawner_rank_;
  NamespacePtr spawning_group_;
  std::map<std::string, Key, std::less<>> keys_;
};

struct Proc {
  NamespacePtr group;
  Rank rank = 0;
};

}  // namespace launchsim::pmix
