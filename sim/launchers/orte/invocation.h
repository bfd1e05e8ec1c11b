// One mpirun line of a scenario, with the files that it names already read.
#pragma once

#include "sim/launchers/launcher.h"
#include "sim/launchers/orte/allocation.h"
#include "sim/launchers/orte/mca.h"

namespace launchsim::orte {

// The scenario's `openmpi` section, and its costs.
struct Installation {
  McaValues parameters;
  std::vector<StateSetting> states;
  Costs costs;
};

class Invocation {
 public:
  // Throws InputError.
  Invocation(const CommandLine& line, const Installation& installation, Catalog& catalog);

  Request request_on(HostId here, const Environment& inherited) const;
  // What it asks for that only earlier releases did, each with those releases.
  std::vector<std::string> unrecorded() const;

 private:
  McaValues values_with(const Environment& inherited) const;
  void read_node_files(const Parameters& parameters);
  std::vector<PlacedText> lines_of(const std::string& path) const;

  const Installation& installation_;
  Catalog& catalog_;
  Environment prefixes_;
  McaValues from_files_;
  McaValues from_line_;
  Request request_;  // the part that does not depend on where it runs
  NodeChoices choices_;
};

}  // namespace launchsim::orte
