// The library's interface, which docs/library.md describes. Link launchsim::run.
#pragma once

#include "models/fence/collective.h"
#include "sim/faults/added_kinds.h"
#include "sim/faults/targets.h"
#include "sim/run/children.h"
#include "sim/run/provenance.h"
#include "sim/run/run.h"
#include "sim/run/simulate.h"
