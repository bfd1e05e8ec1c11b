// The launchers of one scenario: what they add to it, and which of them it uses.
#pragma once

#include <memory>
#include <vector>

#include "sim/launchers/launcher.h"
#include "sim/scenario/profile.h"

namespace launchsim {

class Families {
 public:
  // `own` has the costs that belong to no launcher.
  Families(std::vector<std::unique_ptr<Launcher>> launchers, std::vector<Cost> own);

  std::vector<Field> sections();
  Form costs_form() const;
  CostValues costs() const;
  Form quirks_form(Quirks& into) const;
  Vocabulary names() const;  // the commands, daemons, messages and lifecycles of all

  void configure(Hosts& hosts, Catalog& catalog);
  bool owns(std::string_view word) const;
  Command parse(const CommandLine& line, Catalog& catalog);
  std::vector<Launcher*> used() const;

 private:
  struct Family {
    std::unique_ptr<Launcher> launcher;
    Vocabulary vocabulary;
    bool used = false;
  };

  std::vector<Family> families_;
  std::vector<Cost> costs_;
  std::vector<std::string_view> words_;
  std::vector<std::size_t> owner_of_word_;
};

}  // namespace launchsim
