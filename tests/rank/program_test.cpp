#include "models/rank/program.h"

#include <catch2/catch.hpp>

#include "tests/support/bench.h"
#include "tests/support/scripted_machine.h"

namespace launchsim::rank {
namespace {

using Catch::Contains;

Program::Part part(const std::string& ranks, const std::vector<std::string>& lines) {
  Program::Part result{ranks, {}};
  for (const std::string& line : lines) result.steps.push_back(parse_step(line));
  return result;
}

// As a shell would see it, with SIGTERM sent after a second.
int status_of(const std::vector<std::string>& lines, std::uint32_t attempt = 0) {
  const Program program("app", {part("*", lines)});
  const auto group = std::make_shared<const TaskGroup>(
      TaskGroup{.layout = std::make_shared<Layout>(std::vector{HostId{0}}, std::vector{0U}), .attempt = attempt});
  int status = -1;
  testing::Bench bench(1);
  bench.start(HostId{0}, "parent",
              testing::scripted({.start =
                                     [&](Context& os, SocketHandler&) {
                                       const ProcessId rank = os.spawn({"app", Role::rank}, [&](Context& child) {
                                         return program.instantiate(child, group, 0);
                                       });
                                       os.after(1s, "signal", [&os, rank] { os.signal(rank, Signal::term); });
                                     },
                                 .child_exit = [&](Context&, WaitStatus ended) { status = ended.shell_code(); }}));
  bench.run();
  return status;
}

TEST_CASE("a rank ends as its steps and signal handling say") {
  CHECK(status_of({}) == 0);
  CHECK(status_of({"sleep 500ms", "exit 259"}) == 3);
  CHECK(status_of({"raise SEGV"}) == 139);
  CHECK(status_of({"out_of_memory"}) == 137);
  CHECK(status_of({"hang"}) == 143);
  CHECK(status_of({"sleep 2s", "ignore TERM"}) == 143);
  CHECK(status_of({"ignore SIGTERM", "raise 15", "sleep 2s", "exit 4"}) == 4);
  CHECK(status_of({"ignore TERM", "on TERM exit 9", "hang"}) == 9);
  CHECK(status_of({"raise STOP", "exit 1"}) == -1);
  CHECK(status_of({"first_attempt exit 5"}) == 5);
  CHECK(status_of({"first_attempt exit 5"}, 1) == 0);
}

TEST_CASE("a malformed step is refused with its form") {
  CHECK_THROWS_WITH(parse_step("fense"), Contains("'fence'"));
  CHECK_THROWS_WITH(parse_step("put card"), Contains("put KEY SIZE"));
  CHECK_THROWS_WITH(parse_step("get card some"), Contains("all|neighbours|RANK"));
  CHECK_THROWS_WITH(parse_step("hang 5"), Contains("'5' is left over"));
  CHECK_THROWS_WITH(parse_step("ignore KILL"), Contains("cannot be caught"));
  CHECK_THROWS_WITH(parse_step("pmi_spawn child 0"), Contains("from 1 to"));
  CHECK_THROWS_WITH(parse_step("first_attempt"), Contains("must follow"));
}

TEST_CASE("a program is refused if ranks are named twice or a library is called out of order") {
  CHECK_THROWS_WITH(Program("app", {part("0-7,12", {}), part("7", {})}), Contains("rank 7 is named twice"));
  CHECK_THROWS_WITH(Program("app", {part("3-1", {})}), Contains("list of ranks"));
  CHECK_THROWS_WITH(Program("app", {part("*", {"fence"})}), Contains("needs pmi_init"));
  CHECK_THROWS_WITH(Program("app", {part("*", {"pmi_init", "mpi_barrier"})}), Contains("needs mpi_init"));
  CHECK_THROWS_WITH(Program("app", {part("*", {"first_attempt mpi_init", "mpi_finalize"})}),
                    Contains("needs mpi_init"));
}

}  // namespace
}  // namespace launchsim::rank
