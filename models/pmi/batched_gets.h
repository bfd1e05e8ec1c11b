// The `batched_gets` shortcut. A rank that would get a long run of keys one by one asks for them all at once, and the
// answer comes when the last get would have ended, given the other ranks that the server is serving in turn.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "models/core/context.h"

namespace launchsim::pmi {

// For the keys PREFIXn, n in [first, first + count).
struct GetRun final : Payload {
  GetRun(std::string key_prefix, Rank from, Rank keys, Duration each)
      : prefix(std::move(key_prefix)), first(from), count(keys), client_time(each) {}
  std::string_view name() const override { return "batched gets"; }
  Bytes size() const override { return 0; }

  std::string prefix;
  Rank first;
  Rank count;
  Duration client_time;  // of one get
};

struct GetRunDone final : Payload {
  explicit GetRunDone(bool found) : all_found(found) {}
  std::string_view name() const override { return "batched gets done"; }
  Bytes size() const override { return 0; }

  bool all_found;
};

class BatchedGets {
 public:
  BatchedGets(Context& os, Duration request_cost) : os_(os), request_cost_(request_cost) {}
  BatchedGets(const BatchedGets&) = delete;
  BatchedGets& operator=(const BatchedGets&) = delete;
  ~BatchedGets() { os_.cancel(timer_); }

  void start(ProcessId reader, const GetRun& run, bool all_found);
  void drop(ProcessId reader);

 private:
  struct Reader {
    ProcessId process;
    Rank count;
    bool all_found;
  };

  void catch_up();
  void plan();

  Context& os_;
  Duration request_cost_;
  Duration client_time_{};
  double served_ = 0;                      // gets by a reader who had been here all along
  std::multimap<double, Reader> readers_;  // by the value of served_ at which they finish
  double period_ = 0;                      // nanoseconds between one reader's gets
  Time planned_at_{};
  Duration planned_for_{};
  TimerId timer_ = TimerId::none;
};

}  // namespace launchsim::pmi
