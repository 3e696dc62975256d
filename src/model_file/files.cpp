#include "wasserfit/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <random>
#include <string>
#include <system_error>

#include "wasserfit/errors.hpp"

namespace wasserfit {
namespace {

namespace fs = std::filesystem;

// Closes the file. Returns 0 or the first error.
int write_and_close(int file, std::string_view contents, bool synchronise) {
  if (file < 0) return errno;
  int error = 0;
  while (!contents.empty() && error == 0) {
    const ssize_t written = write(file, contents.data(), contents.size());
    if (written >= 0) {
      contents.remove_prefix(written);
    } else if (errno != EINTR) {
      error = errno;
    }
  }
  if (error == 0 && synchronise && fsync(file) != 0) error = errno;
  if (close(file) != 0 && error == 0) error = errno;
  return error;
}

int replace(const fs::path& path, std::string_view contents) {
  struct stat earlier {};
  const bool exists = stat(path.c_str(), &earlier) == 0;
  if (exists && !S_ISREG(earlier.st_mode)) {  // a device or a pipe is written to, not replaced
    return write_and_close(open(path.c_str(), O_WRONLY | O_CLOEXEC), contents, false);
  }
  std::error_code failure;
  const fs::path target = exists ? fs::canonical(path, failure) : path;  // keeps a symbolic link
  if (failure) return failure.value();
  const fs::path draft =
      target.parent_path() / (".wasserfit-" + std::to_string(std::random_device{}()) + ".tmp");
  const int file = open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (file < 0) return errno;
  if (exists) fchmod(file, earlier.st_mode & 0777);
  int error = write_and_close(file, contents, exists);  // a crash must not cost the earlier file
  if (error == 0 && rename(draft.c_str(), target.c_str()) != 0) error = errno;
  if (error != 0) unlink(draft.c_str());
  return error;
}

}  // namespace

void write_atomically(const fs::path& path, std::string_view contents) {
  if (const int error = replace(path, contents); error != 0) {
    throw FileError("cannot write " + path.string() + ": " +
                    std::generic_category().message(error));
  }
}

}  // namespace wasserfit
