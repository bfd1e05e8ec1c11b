#include "models/pmi/key_space.h"

#include <bit>
#include <utility>

namespace launchsim::pmi {
namespace {

constexpr Bytes entry_overhead = 10;  // a length and a NUL for each string

std::uint32_t hash_key(std::string_view key) { return static_cast<std::uint32_t>(std::hash<std::string_view>{}(key)); }

}  // namespace

void Batch::add(std::string_view key, std::string_view value) {
  // Scripted ranks all put the same filler, so one copy serves a node.
  const bool repeated = !entries_.empty() && piece(entries_.back().value) == value;
  entries_.push_back({store(key), repeated ? entries_.back().value : store(value)});
  wire_size_ += key.size() + value.size() + entry_overhead;
}

Batch::Piece Batch::store(std::string_view text) {
  text_.append(text);
  return {text_.size() - text.size(), text.size()};
}

Generation KeySpace::commit(const Batches& batches) {
  std::size_t total = records_.size();
  for (const auto& batch : batches) total += batch->size();
  make_room(total);
  for (const auto& batch : batches) {
    batches_.push_back(batch);
    // A large table is far bigger than the cache, so a batch's buckets are fetched together.
    for (std::uint32_t entry = 0; entry < batch->size(); ++entry) {
      __builtin_prefetch(&buckets_[hash_key(batch->key(entry)) & (buckets_.size() - 1)]);
    }
    for (std::uint32_t entry = 0; entry < batch->size(); ++entry) {
      const std::uint32_t hash = hash_key(batch->key(entry));
      Bucket& bucket = buckets_[bucket_of(batch->key(entry), hash)];
      records_.push_back({batch.get(), entry, bucket.newest});
      bucket = {hash, static_cast<std::uint32_t>(records_.size() - 1)};
    }
  }
  ends_.push_back(records_.size());
  return latest();
}

void KeySpace::make_room(std::size_t keys) {
  if (2 * keys <= buckets_.size()) return;
  for (const Bucket& old : std::exchange(buckets_, std::vector<Bucket>(std::bit_ceil(2 * keys)))) {
    if (old.newest != absent) buckets_[bucket_of(at(old.newest).key, old.hash)] = old;
  }
}

std::size_t KeySpace::bucket_of(std::string_view key, std::uint32_t hash) const {
  const std::size_t mask = buckets_.size() - 1;
  for (std::size_t index = hash & mask;; index = (index + 1) & mask) {
    const Bucket& bucket = buckets_[index];
    if (bucket.newest == absent || (bucket.hash == hash && at(bucket.newest).key == key)) return index;
  }
}

std::uint32_t KeySpace::find(std::string_view key, Generation generation) const {
  std::uint32_t index = buckets_[bucket_of(key, hash_key(key))].newest;
  while (index != absent && index >= ends_[generation]) index = records_[index].replaces;
  return index;
}

Field KeySpace::get(std::string_view key, Generation generation) const {
  const std::uint32_t index = find(key, generation);
  return index == absent ? Field() : at(index).value;
}

KeySpace::Record KeySpace::at(std::size_t index) const {
  const Stored& stored = records_[index];
  return {stored.batch->key(stored.entry), stored.batch->value(stored.entry)};
}

bool KeySpace::is_current(std::size_t index, Generation generation) const {
  return find(at(index).key, generation) == index;
}

bool KeySpace::has_run(std::string_view prefix, Rank first, Rank count, Generation generation) const {
  std::vector<Rank>& below = present_below_.try_emplace({generation, std::string(prefix)}, 1, 0).first->second;
  while (below.size() <= std::size_t{first} + count) {
    const bool present = get(std::string(prefix) + std::to_string(below.size() - 1), generation).has_value();
    below.push_back(below.back() + (present ? 1 : 0));
  }
  return below[first + count] - below[first] == count;
}

}  // namespace launchsim::pmi
