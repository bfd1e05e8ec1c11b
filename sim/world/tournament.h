// The least of a fixed number of keys that keep changing. Unlike a heap's, its paths are known in advance, so the
// processor can fetch them all at once and has no branch to mispredict.
#pragma once

#include <cstddef>
#include <vector>

namespace launchsim {

template <class Key, Key absent>
class Tournament {
 public:
  explicit Tournament(std::size_t players) : players_(players), nodes_(2 * players, absent) {}

  Key least() const { return nodes_[1]; }

  // `key` is no greater than the player's present one.
  void lower(std::size_t player, Key key) {
    for (std::size_t node = players_ + player; node > 0 && key < nodes_[node]; node /= 2) nodes_[node] = key;
  }

  void withdraw(std::size_t player) {
    Key winner = absent;
    std::size_t node = players_ + player;
    for (; node > 1; node /= 2) {
      nodes_[node] = winner;
      const Key rival = nodes_[node ^ 1];
      winner = rival < winner ? rival : winner;
    }
    nodes_[node] = winner;
  }

 private:
  std::size_t players_;
  std::vector<Key> nodes_;  // node n holds the lesser of 2n and 2n + 1; the players come last
};

}  // namespace launchsim
