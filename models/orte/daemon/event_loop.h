// A daemon's one thread. Handlers run to their end one after another, and none runs while the daemon sleeps.
#pragma once

#include <list>
#include <utility>

#include "models/core/context.h"

namespace launchsim::orte {

class EventLoop {
 public:
  explicit EventLoop(Context& os) : os_(os) {}

  // At once if the loop is free, else after what is already queued.
  template <class Handler>
  void run(Handler&& handler) {
    if (stopped_) return;
    if (blocked_ || in_handler_) {
      queue_.emplace_back(std::forward<Handler>(handler));
      return;
    }
    in_handler_ = true;
    handler();
    drain();
  }
  TimerId after(Duration delay, std::string_view name, Callback handler);
  void every(Duration period, std::string_view name, Callback handler);

  void block() { blocked_ = true; }
  // Runs `first`, even if the loop has been stopped, and then what has queued up.
  void unblock(const Callback& first);
  void stop() { stopped_ = true; }
  bool stopped() const { return stopped_; }

 private:
  void drain();

  Context& os_;
  std::list<Callback> queue_;
  bool in_handler_ = false;
  bool blocked_ = false;
  bool stopped_ = false;
};

}  // namespace launchsim::orte
