// Fits costs so that a scenario's first command takes as long as was measured.
#pragma once

#include <functional>

#include "sim/run/run.h"
#include "sim/study/measurements.h"

namespace launchsim::study {

struct CalibrationRequest {
  ScenarioSource source;
  RunOptions options;
  std::string measurements;        // a file
  std::vector<std::string> costs;  // to fit; by default, each that moves a fitted point
  unsigned jobs = 1;
};

struct Calibration {
  struct Point {
    Measurement measured;
    double predicted = 0;

    double error() const { return predicted / measured.seconds - 1; }
  };

  CostValues before;  // of the fitted costs
  CostValues after;
  CostValues profile;  // `after`, and the costs that the scenario or its profile had changed
  LaunchSize fitted_up_to;
  std::vector<Point> points;
};

// `tried` is called after each trial set of costs. Throws InputError.
Calibration calibrate(const CalibrationRequest& request, const std::function<void()>& tried);

// The file that a scenario's `profile` can name.
std::string profile_text(const Calibration& calibration, std::string_view description);
// The same for a person.
std::string account_of(const Calibration& calibration);

}  // namespace launchsim::study
