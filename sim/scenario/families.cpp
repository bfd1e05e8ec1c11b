#include "sim/scenario/families.h"

#include <algorithm>
#include <map>

#include <fmt/core.h>

namespace launchsim {

Families::Families(std::vector<std::unique_ptr<Launcher>> launchers, std::vector<Cost> own) : costs_(std::move(own)) {
  for (auto& launcher : launchers) {
    Vocabulary vocabulary = launcher->vocabulary();
    costs_.insert(costs_.end(), vocabulary.costs.begin(), vocabulary.costs.end());
    words_.insert(words_.end(), vocabulary.commands.begin(), vocabulary.commands.end());
    owner_of_word_.resize(words_.size(), families_.size());
    families_.push_back({std::move(launcher), std::move(vocabulary)});
  }
}

std::vector<Field> Families::sections() {
  std::vector<Field> sections;
  for (Family& family : families_) {
    for (Field section : family.vocabulary.sections) {
      section.form = form::then(section.form, [&family](const Value&) { family.used = true; });
      sections.push_back(std::move(section));
    }
  }
  return sections;
}

Form Families::costs_form() const {
  std::vector<Field> fields;
  std::map<std::string_view, std::size_t> positions;
  for (const Cost& cost : costs_) {
    const auto [known, is_new] = positions.emplace(cost.name, fields.size());
    const Form own = form::duration(*cost.value);
    if (is_new) {
      fields.push_back({cost.name, fmt::format("{} ({})", cost.help, cost.source), own});
    } else {
      fields[known->second].form = form::then(fields[known->second].form, own.read);
    }
  }
  return form::object(std::move(fields));
}

CostValues Families::costs() const {
  CostValues values;
  for (const Cost& cost : costs_) values.emplace(cost.name, *cost.value);
  return values;
}

Form Families::quirks_form(Quirks& into) const {
  std::vector<Field> fields;
  for (const Family& family : families_) {
    for (const Quirk& quirk : family.vocabulary.quirks) {
      const auto on = std::make_shared<bool>(true);
      const auto apply = [on, &into, name = quirk.name](const Value&) {
        if (!*on) into.turn_off(name);
      };
      fields.push_back({quirk.name, std::string(quirk.help), form::then(form::flag(*on), apply)});
    }
  }
  return form::object(std::move(fields));
}

Vocabulary Families::names() const {
  Vocabulary all{.commands = words_};
  for (const Family& family : families_) {
    std::ranges::copy(family.vocabulary.daemons, std::back_inserter(all.daemons));
    std::ranges::copy(family.vocabulary.messages, std::back_inserter(all.messages));
    std::ranges::copy(family.vocabulary.lifecycles, std::back_inserter(all.lifecycles));
  }
  return all;
}

void Families::configure(Hosts& hosts, Catalog& catalog) {
  for (Family& family : families_) family.launcher->configure(hosts, catalog);
}

bool Families::owns(std::string_view word) const { return std::count(words_.begin(), words_.end(), word) > 0; }

Command Families::parse(const CommandLine& line, Catalog& catalog) {
  if (line.argv.empty()) throw InputError("the line has no command");
  Family& family = families_[owner_of_word_[position_of("command", line.argv[0], words_)]];
  family.used = true;
  return family.launcher->parse(line, catalog);
}

std::vector<Launcher*> Families::used() const {
  std::vector<Launcher*> launchers;
  for (const Family& family : families_) {
    if (family.used) launchers.push_back(family.launcher.get());
  }
  return launchers;
}

}  // namespace launchsim
