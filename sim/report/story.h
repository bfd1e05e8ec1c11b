// /timeline: the milestones of a run in words, each with the one that led to it.
#pragma once

#include <memory>

#include "sim/launchers/launcher.h"
#include "sim/report/section.h"

namespace launchsim {

std::unique_ptr<Section> make_story(const Catalog& catalog);

// "exited with 3", "killed by signal KILL"
std::string words_for(const fact::Exited& exited);

}  // namespace launchsim
