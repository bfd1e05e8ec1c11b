#include <catch2/catch.hpp>

#include "models/slurm/slurmd/credentials.h"
#include "models/slurm/srun/exit_rule.h"
#include "models/slurm/stepd/task_table.h"

namespace launchsim::slurm {
namespace {

int srun_code(std::initializer_list<WaitStatus> tasks) {
  SrunStatus status;
  for (const WaitStatus task : tasks) status.add_task(task);
  return status.exit_code();
}

TEST_CASE("for srun, out of memory beats a signal, which beats any exit code") {
  CHECK(srun_code({WaitStatus::exited(3), WaitStatus::exited(7), WaitStatus::exited(5)}) == 7);
  CHECK(srun_code({WaitStatus::killed(Signal::kill), WaitStatus::exited(200)}) == 137);
  CHECK(srun_code({WaitStatus::killed(Signal::term), WaitStatus::killed(Signal::kill)}) == 143);
  CHECK(srun_code({out_of_memory_status, WaitStatus::killed(Signal::term)}) == 1);
}

TEST_CASE("srun reads a launch error as a wait status") {
  SrunStatus status;
  status.fail_launch(Error::connection);
  status.add_task(WaitStatus::killed(Signal::kill));
  CHECK(status.exit_code() == 233);
}

TEST_CASE("a node's step status is its last task's code, or the highest once that defect is mended") {
  TaskTable tasks;
  tasks.add(ProcessId{5});
  tasks.add(ProcessId{6});
  tasks.record_exit(0, WaitStatus::exited(7));
  tasks.record_exit(1, WaitStatus::exited(3));
  CHECK(tasks.step_status({}, true) == WaitStatus::exited(3));
  CHECK(tasks.step_status({}, false) == WaitStatus::exited(7));
}

TEST_CASE("a node's step status leaves out tasks that a command killed") {
  TaskTable tasks;
  tasks.add(ProcessId{5});
  tasks.add(ProcessId{6});
  tasks.record_exit(1, WaitStatus::exited(3));
  tasks.mark_killed_by_command();
  tasks.record_exit(0, WaitStatus::killed(Signal::kill));
  CHECK(tasks.step_status({}, true) == WaitStatus::exited(3));
  CHECK(tasks.take_unreported().size() == 2);
  CHECK_FALSE(tasks.has_unreported());
}

TEST_CASE("a credential expires, cannot be replayed, and is revoked until a newer one comes") {
  constexpr Duration life = 120s;
  Credentials credentials;
  CHECK(credentials.accept({1, 0}, 0s, 121s, life) == Error::credential_expired);
  CHECK(credentials.accept({1, 0}, 100s, 121s, life) == Error::none);
  CHECK(credentials.accept({1, 0}, 100s, 122s, life) == Error::credential_replayed);

  credentials.revoke(1, 130s, 100s);
  CHECK(credentials.accept({1, 1}, 130s, 131s, life) == Error::credential_revoked);
  CHECK(credentials.accept({1, 0}, 131s, 131s, life) == Error::none);
}

}  // namespace
}  // namespace launchsim::slurm
