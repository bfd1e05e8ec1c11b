// A job's keys and values. Slurm copies them to every node; here the nodes share one copy that only grows, and each
// reads it as of the last fence that has reached it.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "models/core/ids.h"
#include "models/core/units.h"
#include "models/pmi/wire/line.h"

namespace launchsim::pmi {

// The puts of one node between two fences.
class Batch {
 public:
  void add(std::string_view key, std::string_view value);

  std::size_t size() const { return entries_.size(); }
  std::string_view key(std::size_t index) const { return piece(entries_[index].key); }
  std::string_view value(std::size_t index) const { return piece(entries_[index].value); }
  Bytes wire_size() const { return wire_size_; }

 private:
  struct Piece {
    std::size_t start;
    std::size_t size;
  };
  struct Entry {
    Piece key;
    Piece value;
  };

  Piece store(std::string_view text);
  std::string_view piece(Piece which) const { return {text_.data() + which.start, which.size}; }

  std::string text_;
  std::vector<Entry> entries_;
  Bytes wire_size_ = 0;
};

using Batches = std::vector<std::shared_ptr<const Batch>>;
using Generation = std::uint32_t;  // how many commits are visible

class KeySpace {
 public:
  struct Record {
    std::string_view key;
    std::string_view value;
  };

  // Of two entries with one key, the later wins.
  Generation commit(const Batches& batches);
  Generation latest() const { return static_cast<Generation>(ends_.size() - 1); }

  Field get(std::string_view key, Generation generation) const;
  // Records in the order of arrival, those since overwritten included.
  std::size_t size(Generation generation) const { return ends_[generation]; }
  Record at(std::size_t index) const;
  bool is_current(std::size_t index, Generation generation) const;
  // Whether PREFIXn is there for each n in [first, first + count). After the first call it takes constant time.
  bool has_run(std::string_view prefix, Rank first, Rank count, Generation generation) const;

 private:
  static constexpr std::uint32_t absent = UINT32_MAX;
  struct Stored {
    const Batch* batch;
    std::uint32_t entry;
    std::uint32_t replaces;
  };
  struct Bucket {
    std::uint32_t hash = 0;
    std::uint32_t newest = absent;
  };

  std::size_t bucket_of(std::string_view key, std::uint32_t hash) const;
  std::uint32_t find(std::string_view key, Generation generation) const;
  void make_room(std::size_t keys);

  Batches batches_;
  std::vector<Stored> records_;
  std::vector<std::size_t> ends_{0};  // of each generation's records
  std::vector<Bucket> buckets_{16};   // open addressing: a node-based map would double the memory of a large run
  mutable std::map<std::pair<Generation, std::string>, std::vector<Rank>> present_below_;
};

}  // namespace launchsim::pmi
