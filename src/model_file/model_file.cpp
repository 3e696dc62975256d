// The envelope around a model: its format, version and checksum.
#include "wasserfit/model_file.hpp"

#include <bit>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "model_file/migrate.hpp"
#include "model_file/model_stream.hpp"
#include "wasserfit/errors.hpp"
#include "wasserfit/files.hpp"

namespace wasserfit {
namespace {

constexpr const char* kFormat = "wasserfit-model";
constexpr int kDeepest = 16;

// 64-bit FNV-1a, of the bytes added so far
struct Hash {
  std::uint64_t state = 0xcbf29ce484222325;

  [[nodiscard]] Hash then(char byte) const {
    return {(state ^ static_cast<unsigned char>(byte)) * 0x100000001b3};
  }
  [[nodiscard]] Hash then(std::string_view bytes) const {
    Hash longer = *this;
    for (const char byte : bytes) longer = longer.then(byte);
    return longer;
  }
};

// A sum over the values, each hashed with its path, so layout and the order of keys do not count.
std::uint64_t checksum(const Json& json, Hash path, int depth) {
  if (depth > kDeepest) throw InvalidInput("it is nested too deeply");
  if (json.is_number()) {
    const auto bits = std::bit_cast<std::uint64_t>(json.get<double>() + 0.0);
    path = path.then('=');
    for (int shift = 0; shift < 64; shift += 8) path = path.then(static_cast<char>(bits >> shift));
    return path.state;
  }
  if (json.is_primitive()) {
    return path.then('=').then(json.is_string() ? json.get<std::string>() : json.dump()).state;
  }
  std::uint64_t sum = 0;
  std::size_t position = 0;
  for (auto entry = json.begin(); entry != json.end(); ++entry) {
    const std::string key = json.is_array() ? std::to_string(position++) : entry.key();
    sum += checksum(*entry, path.then('/').then(key), depth + 1);
  }
  return sum;
}

std::string checksum(const Json& model) { return std::to_string(checksum(model, {}, 0)); }

Fit open_envelope(Json file) {
  if (!file.is_object() || !file.contains("format") || file["format"] != kFormat) {
    throw InvalidInput("it is not a wasserfit model");
  }
  const auto version = file.at("version").get<double>();
  if (!(version >= 1 && version <= kFormatVersion)) {
    throw InvalidInput("it has format version " + to_string(version) +
                       ", and this release reads up to " + std::to_string(kFormatVersion) +
                       "; upgrade wasserfit");
  }
  if (file.at("checksum") != checksum(file.at("model"))) {
    throw InvalidInput(
        "it was edited or damaged after it was saved (the checksum differs); restore it or fit "
        "again");
  }
  return fit_from_json(migrate(std::move(file.at("model")), static_cast<int>(version)));
}

}  // namespace

void save(const Fit& fit, const std::filesystem::path& path) {
  Json model = to_json(fit);
  Json file = {{"format", kFormat}, {"version", kFormatVersion}, {"checksum", checksum(model)}};
  file["model"] = std::move(model);
  try {
    write_atomically(path, file.dump(1) + '\n');
  } catch (const Json::type_error&) {
    throw InvalidInput("cannot save the model: a feature's or a class's name is not valid UTF-8");
  }
}

Fit load(const std::filesystem::path& path) {
  std::ifstream stream(path, std::ios::binary);
  if (!stream || std::filesystem::is_directory(path)) {
    throw FileError("cannot read " + path.string() + ": " +
                    std::generic_category().message(stream ? EISDIR : errno));
  }
  return load_from(stream, path.string());
}

Fit load_from(std::istream& stream, const std::string& name) {
  const std::string prefix = "cannot load the model " + name + ": ";
  try {
    return open_envelope(Json::parse(stream));
  } catch (const Json::parse_error& error) {
    throw InvalidInput(prefix + "it is cut short or is not JSON (at byte " +
                       std::to_string(error.byte) + ")");
  } catch (const Json::exception& error) {
    throw InvalidInput(prefix + "it is damaged: " + error.what());
  } catch (const InvalidInput& error) {
    throw InvalidInput(prefix + error.what());
  }
}

}  // namespace wasserfit
