// A forked child that serves requests, so that a crash there is only an outcome here.
#pragma once

#include <functional>
#include <string_view>

#include <sys/types.h>

#include "models/core/signal.h"
#include "sim/run/outcome.h"

namespace launchsim {

class Worker {
 public:
  using Service = std::function<Outcome(std::string_view request)>;
  // Asked in the child after each request that it has completed. Without one, each request has a child of its own.
  using Reusable = bool (*)();

  explicit Worker(Service service, Reusable reusable = nullptr) : service_(std::move(service)), reusable_(reusable) {}
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker();

  void submit(std::string_view request);
  // A short request for after those submitted. It is lost if the child does not stay.
  void queue(std::string_view request) const;
  bool has_child() const { return pid_ != 0; }
  int descriptor() const { return socket_; }  // readable once `collect` would not have to wait for the work
  Outcome collect();

 private:
  void start(std::string_view request);
  [[noreturn]] void serve(int socket, std::string request) const;
  WaitStatus reap();

  Service service_;
  Reusable reusable_;
  pid_t pid_ = 0;
  int socket_ = -1;
};

}  // namespace launchsim
