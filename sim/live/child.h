// A real process in a process group of its own, with a socket pair and a pipe for its output. Nothing here blocks.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <sys/types.h>

#include "models/core/executable.h"

namespace launchsim::live {

struct Invocation {
  std::filesystem::path file;
  std::vector<std::string> argv;
  std::filesystem::path directory;
};

class Child {
 public:
  // `added` overrides the tool's own environment. The child finds its end of the socket pair at `socket_number`.
  Child(const Invocation& invocation, const Environment& added, int socket_number);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();  // kills what is left of the group

  std::string read_socket() const { return read_from(socket_); }
  std::string read_output() const { return read_from(output_); }
  void write_socket(std::string& bytes) const;  // takes off what it could write
  void close_socket() const;
  void signal(Signal signal) const;
  std::optional<WaitStatus> status() const;  // nothing while it lives

 private:
  static std::string read_from(int descriptor);

  pid_t process_;
  int socket_;
  int output_;
};

}  // namespace launchsim::live
