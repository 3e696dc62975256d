// Feeds a fuzz target every file of a folder, and every beginning of each.
#include <filesystem>

#include "input/text.hpp"
#include "target.hpp"

int main(int count, char** arguments) {
  int files = 0;
  for (const auto& file : std::filesystem::directory_iterator(arguments[count - 1])) {
    const std::string bytes = wasserfit::cli::read_bytes(file.path());
    for (std::size_t size = 0; size <= bytes.size(); ++size) {
      LLVMFuzzerTestOneInput(reinterpret_cast<const std::uint8_t*>(bytes.data()), size);
    }
    ++files;
  }
  return files > 0 ? 0 : 1;
}
