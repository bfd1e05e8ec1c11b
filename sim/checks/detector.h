// To add a kind of finding, write one file and list it in inquest.cpp.
#pragma once

#include <memory>

#include "sim/checks/finding.h"

namespace launchsim {

struct Evidence {
  World& world;
  const Catalog& catalog;
  FindingList& findings;
};

// It is not shown messages or reads, which are most of a run.
class Detector : public Observer {
 public:
  // The run has stopped, and the rest of the result is written.
  virtual void conclude(const Json& /*result*/) {}
};

std::unique_ptr<Detector> detect_misleading_exits(const Evidence& evidence);  // false_success, hidden_cause
std::unique_ptr<Detector> detect_healthy_nodes_down(const Evidence& evidence);
std::unique_ptr<Detector> detect_lost_jobs(const Evidence& evidence);
std::unique_ptr<Detector> detect_restlessness(const Evidence& evidence);  // never_settles; it stops the run

}  // namespace launchsim
