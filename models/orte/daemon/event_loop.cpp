#include "models/orte/daemon/event_loop.h"

namespace launchsim::orte {

TimerId EventLoop::after(Duration delay, std::string_view name, Callback handler) {
  return os_.after(delay, name, [this, handler = std::move(handler)] { run(handler); });
}

void EventLoop::every(Duration period, std::string_view name, Callback handler) {
  os_.idle_after(period, name, [this, period, name, handler = std::move(handler)] {
    if (stopped_) return;
    every(period, name, handler);
    run(handler);
  });
}

void EventLoop::unblock(const Callback& first) {
  blocked_ = false;
  in_handler_ = true;
  first();
  drain();
}

void EventLoop::drain() {
  while (!queue_.empty() && !blocked_ && !stopped_) {
    const Callback next = std::move(queue_.front());
    queue_.pop_front();
    next();
  }
  in_handler_ = false;
}

}  // namespace launchsim::orte
