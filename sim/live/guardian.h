// Sees to it that no real process outlives the tool, however the tool ends. A small child process holds one end of a
// socket, and kills every process group that it was told of once the other end closes.
#pragma once

#include <sys/types.h>

namespace launchsim::live {

class Guardian {
 public:
  static Guardian& instance();
  Guardian(const Guardian&) = delete;
  Guardian& operator=(const Guardian&) = delete;
  ~Guardian();

  // Safe between fork and exec, where a child calls it for itself so that it is never unguarded.
  void guard(pid_t group) const;
  void release(pid_t group) const { guard(-group); }

 private:
  Guardian();

  int socket_;
  pid_t process_;
};

}  // namespace launchsim::live
