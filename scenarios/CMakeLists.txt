add_executable(naive EXCLUDE_FROM_ALL benchmarks/naive.cpp)
target_link_libraries(naive PRIVATE PkgConfig::SimGrid)

add_custom_target(reference
  COMMENT "Writing the schema and the reference page"
  COMMAND launchsim schema > scenarios/scenario.schema.json
  COMMAND launchsim schema --markdown > docs/reference.md
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
