// /timeline: the milestones of a run in words, each with the one that led to it.
#pragma once

#include <memory>

#include "sim/report/section.h"
#include "sim/scenario/scenario.h"

namespace launchsim {

std::unique_ptr<Section> make_story(const Scenario& scenario);

}  // namespace launchsim
