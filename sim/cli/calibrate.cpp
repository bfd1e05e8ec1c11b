#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include "sim/cli/arguments.h"
#include "sim/cli/examples.h"
#include "sim/cli/progress.h"
#include "sim/formats/files.h"
#include "sim/study/calibration.h"

namespace launchsim::cli {
namespace {

struct CalibrateArguments {
  study::CalibrationRequest request;
  std::string profile;
};

Status calibrate(CalibrateArguments& arguments) {
  study::CalibrationRequest& request = arguments.request;
  refuse_to_overwrite(request.source.file, arguments.profile);
  refuse_to_overwrite(request.measurements, arguments.profile);
  request.source.text = read_file_or_example(request.source.file);
  OutputFile file(arguments.profile);
  ProgressLine progress;
  std::size_t trials = 0;
  const study::Calibration calibration = study::calibrate(request, [&] {
    ++trials;
    if (progress.due()) progress.show(fmt::format("{} sets of costs tried", trials));
  });
  progress.erase();
  const auto name_of_file = [](const std::string& path) { return std::filesystem::path(path).filename().string(); };
  file.write(study::profile_text(calibration, fmt::format("Fitted to {} with {}.", name_of_file(request.measurements),
                                                          name_of_file(request.source.file))));
  file.commit();
  fmt::print("{}", study::account_of(calibration));
  return Status::passed;
}

}  // namespace

Action declare_calibrate(CLI::App& command) {
  const auto arguments = std::make_shared<CalibrateArguments>();
  study::CalibrationRequest& request = arguments->request;
  command.description("Fits costs to measured launch times, and writes them as a profile");
  command.footer("Example:\n  launchsim calibrate launch.json --measured times.csv --profile site.json");
  add_scenario_arguments(command, request.source);
  command.add_option("--measured", request.measurements, "A CSV file of params and `seconds`")
      ->required()
      ->type_name("FILE");
  command.add_option("--profile", arguments->profile, "Writes the profile there")->required()->type_name("FILE");
  command.add_option("--fit", request.costs, "The costs to fit; by default, each that has an effect")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("COST,...");
  add_jobs_argument(command, request.jobs);
  add_run_arguments(command, request.options, request.source);
  return [arguments] { return calibrate(*arguments); };
}

}  // namespace launchsim::cli
