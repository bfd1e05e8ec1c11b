// A sweep's rows, averaged over the seeds of each combination.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/study/journal.h"

namespace launchsim::study {

struct Estimate {
  std::size_t count = 0;  // of the runs that have a value
  double mean = 0;
  std::optional<double> margin;  // half of the mean's 95% confidence interval, by Student's t
};

Estimate estimate_mean(const std::vector<double>& values);

class SweepSummary {
 public:
  explicit SweepSummary(const Records& rows);

  // One row for each combination and numeric column.
  std::string csv() const;
  // For a person: the columns that were asked for, and the chief standard ones.
  std::string table() const;

 private:
  struct Point {
    std::vector<std::string> values;
    std::size_t runs = 0;
    std::vector<Estimate> estimates;  // by measure
  };

  std::vector<std::string> params_;
  std::vector<std::string> measures_;
  std::vector<Point> points_;
};

}  // namespace launchsim::study
