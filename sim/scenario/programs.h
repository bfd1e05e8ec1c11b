// A scenario's programs, and the built-in ones.
#pragma once

#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "models/rank/program.h"
#include "sim/formats/form.h"

namespace launchsim {
namespace live {
class LiveProgram;
}

class Programs {
 public:
  Form form();
  rank::Costs& costs() { return costs_; }  // set them before the form reads
  void allow_exec(bool allowed) { exec_allowed_ = allowed; }

  // A path finds the program named as its last part. Throws InputError.
  std::shared_ptr<const Executable> find(std::span<const std::string> argv) const;
  bool is_scripted(std::string_view path) const { return scripted(path) != nullptr; }
  bool any_real() const { return !real_.empty(); }
  std::vector<std::string_view> names() const;
  const std::set<std::string, std::less<>>& marks() const { return marks_; }

 private:
  void add(const std::string& name, const Value& value);
  void add_real(const std::string& name, const Value& value);
  std::shared_ptr<const rank::Program> scripted(std::string_view path) const;

  rank::Costs costs_;
  std::map<std::string, std::shared_ptr<const rank::Program>, std::less<>> scripted_;
  std::map<std::string, std::shared_ptr<const live::LiveProgram>, std::less<>> real_;
  // Kept because a spawned rank can outlive all who asked for its program.
  mutable std::map<std::vector<std::string>, std::shared_ptr<const Executable>> with_arguments_;
  std::set<std::string, std::less<>> marks_;
  bool exec_allowed_ = false;
};

}  // namespace launchsim
