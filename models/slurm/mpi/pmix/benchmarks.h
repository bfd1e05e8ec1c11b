// The ping-pong and collective tests of a debug build, which run before the tasks start. The first node times them.
#pragma once

#include "models/slurm/mpi/pmix/collectives.h"

namespace launchsim::slurm::pmixp {

// Every call is made on the agent.
class Benchmarks {
 public:
  Benchmarks(Context& os, const Step& step, std::uint32_t node, Transport& transport, Collectives& collectives)
      : os_(os), step_(step), node_(node), transport_(transport), collectives_(collectives) {}

  void run(Callback done);
  void on_ping(Ping ping);

 private:
  struct Tally {
    std::uint32_t repetitions = 0;
    Duration total{};

    void add(Duration one) {
      ++repetitions;
      total += one;
    }
  };

  void begin(const BenchmarkRange& range);
  std::uint32_t repetitions() const;
  void end_size(Bytes size);
  void send_ping();
  void start_collectives();
  void enter_collective();

  Context& os_;
  const Step& step_;
  std::uint32_t node_;
  Transport& transport_;
  Collectives& collectives_;
  Callback done_;
  BenchmarkRange range_{};
  std::uint32_t power_ = 0;
  std::uint32_t repetition_ = 0;
  Time began_{};
  std::map<std::string_view, Tally> tallies_;  // of the current size, by table
};

}  // namespace launchsim::slurm::pmixp
