// What all of Slurm's commands do: start up, print and exit.
#pragma once

#include <string>

#include "models/core/executable.h"
#include "models/slurm/installation.h"

namespace launchsim::slurm {

class Client : public Machine {
 public:
  Client(Context& os, const Installation& site, const Environment& inherited);

  void on_start() final;
  void print(std::string_view line) const;
  // Prints "NAME: error: text".
  void complain(std::string_view text) const;

 protected:
  virtual void run() = 0;
  void leave(int code, std::string_view rule) const;
  // Complains, and exits with 1.
  void fail(std::string_view text) const;

 private:
  Duration start_cost_;
  std::string output_file_;
};

}  // namespace launchsim::slurm
