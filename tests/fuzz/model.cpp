#include <sstream>

#include "model_file/migrate.hpp"
#include "model_file/model_stream.hpp"
#include "target.hpp"

namespace wasserfit::cli {
namespace {

// What the loader lets through must be safe to predict with and to save.
void use(const Fit& fit) {
  if (fit.model.coefficients.size() > 100000) return;
  expect(to_json(fit_from_json(to_json(fit))) == to_json(fit), "a reloaded model differs");
  for (const char* table : {"a,b,c,y\n1,x,2030-01-02,no\n,z,,yes\n", "1,x,2\n2,y,3\n", "1 1:2\n"}) {
    unless_refused(
        [&] { decision_function(fit.model, parse_examples(table, {}, &fit.model).features); });
  }
}

// No mutation would get past the checksum.
Fit without_envelope(const std::string& text) {
  try {
    return fit_from_json(
        migrate(std::move(Json::parse(text).at("model")), 1 + static_cast<int>(text.size() % 4)));
  } catch (const Json::exception&) {
    throw InvalidInput("damaged");
  }
}

}  // namespace
}  // namespace wasserfit::cli

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace wasserfit::cli;
  const std::string text(data, data + size);
  std::istringstream stream(text);
  unless_refused([&] { use(wasserfit::load_from(stream, "input")); });
  unless_refused([&] { use(without_envelope(text)); });
  return 0;
}
