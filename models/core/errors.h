// The two ways in which a run can be refused or abandoned.
#pragma once

#include <stdexcept>

namespace launchsim {

// The user's input is wrong. Readers further up add the file and place.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The simulator broke one of its own rules.
struct Defect : std::logic_error {
  using std::logic_error::logic_error;
};

inline void ensure(bool holds, const char* rule) {
  if (!holds) throw Defect(rule);
}

}  // namespace launchsim
