#include "sim/faults/kinds.h"
#include "sim/faults/targets.h"

namespace launchsim::faults {
namespace {

class ExecError final : public Fault {
 public:
  std::vector<Field> fields(const Nameable& names) override {
    using enum Mishap::Kind;
    const auto read_program = [this, &names](const Value& value) {
      program_ = names.programs[position_of("program", value.text, names.programs)];
    };
    return {{"error", "What is wrong.",
             form::choice<Mishap::Kind>("error", error_,
                                        {{"missing", missing},
                                         {"not_in_path", not_in_path},
                                         {"not_executable", not_executable},
                                         {"bad_format", bad_format},
                                         {"bad_directory", bad_directory}}),
             Need::required},
            hosts_.field(names, Need::optional),
            {"program", "A program's name; by default, every program.", form::parsed(read_program)},
            lasting_.field()};
  }

  void apply(const Stage& stage) const override {
    stand_in_the_way(stage, Operation::exec, hosts_, lasting_, {error_}, program_);
  }

 private:
  Mishap::Kind error_ = Mishap::Kind::missing;
  HostChoice hosts_;
  Lasting lasting_;
  std::string_view program_;
};

}  // namespace

FaultKind exec_error_kind() {
  return {"exec_error", "From now on a program cannot be started. Fires when that is first tried.",
          [] { return std::make_unique<ExecError>(); }};
}

}  // namespace launchsim::faults
