#include "sim/report/digest.h"

#include <array>

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "sim/report/event_fields.h"

namespace launchsim {
namespace {

// Words are hashed a block at a time, since a call for each would cost more than the event.
class Digest final : public Section {
 public:
  void observe(const Event& event) override {
    add(event.time.count());
    add(event.cause << 8 | event.fact.index());
    if (const ProcessInfo* process = event.process) {
      add(index_of(process->id) << 32 | index_of(process->host));
      if (std::holds_alternative<fact::Started>(event.fact)) {
        text("process", process->name);
        add(process->rank);
      }
    }
    list_fields(event.fact, *this);
  }

  void write(Json& result, Time /*end*/) const override { result["digest"] = fmt::format("{:016x}", so_far()); }

  void kind(const char* /*name*/) {}
  void text(const char* /*key*/, std::string_view value) { add(XXH3_64bits(value.data(), value.size())); }
  void number(const char* /*key*/, std::int64_t value) { add(value); }
  void flag(const char* /*key*/, bool value) { add(value ? 1 : 0); }
  void host(const char* /*key*/, HostId value) { add(index_of(value)); }

 private:
  std::uint64_t so_far() const { return XXH3_64bits_withSeed(block_.data(), used_ * sizeof block_[0], earlier_); }

  void add(std::uint64_t word) {
    block_[used_++] = word;
    if (used_ < block_.size()) return;
    earlier_ = so_far();
    used_ = 0;
  }

  std::array<std::uint64_t, 1024> block_{};
  std::size_t used_ = 0;
  std::uint64_t earlier_ = 0;
};

}  // namespace

std::unique_ptr<Section> make_digest() { return std::make_unique<Digest>(); }

}  // namespace launchsim
