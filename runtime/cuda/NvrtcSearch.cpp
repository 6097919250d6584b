#include "cuda/NvrtcSearch.h"

#include "support/Failure.h"
#include "support/Glob.h"
#include "support/Join.h"

#include <algorithm>
#include <cstdlib>
#include <dlfcn.h>
#include <link.h>

namespace fs = std::filesystem;

namespace brook::rt {
namespace {

/// Releases after 13 are taken to keep its cards. If one does not, its first compile says so.
constexpr int oldestCapability(int major) { return major == 12 ? 50 : 75; }

std::string libraryName(int major) { return "libnvrtc.so." + std::to_string(major); }

/// Where to look: the folders that match `pattern`, which ends in a slash, under `root`.
struct Place {
  fs::path root;
  const char *pattern = "";
};

/// LD_LIBRARY_PATH, the program's run path and the system's folders.
std::vector<Place> loaderPlaces() {
  void *program = dlopen(nullptr, RTLD_LAZY);
  Dl_serinfo size{};
  dlinfo(program, RTLD_DI_SERINFOSIZE, &size);
  std::vector<Dl_serinfo> room(size.dls_size / sizeof size + 1, size);
  dlinfo(program, RTLD_DI_SERINFO, room.data());
  std::vector<Place> places;
  for (const Dl_serpath &path : std::span(+room[0].dls_serpath, size.dls_cnt))
    places.push_back({path.dls_name});
  return places;
}

/// What the user has pointed at comes first.
std::vector<Place> places() {
  constexpr const char *pip = "lib/python3*/*-packages/nvidia/*/lib/";
  std::vector<Place> all;
  const auto under = [&](const char *variable, std::initializer_list<const char *> patterns) {
    if (const char *root = std::getenv(variable); root && *root)
      for (const char *pattern : patterns)
        all.push_back({root, pattern});
  };
  under("CUDA_HOME", {"lib64/", "lib/"});
  under("CUDA_PATH", {"lib64/", "lib/"});
  std::ranges::copy(loaderPlaces(), std::back_inserter(all));
  under("VIRTUAL_ENV", {pip});
  under("CONDA_PREFIX", {"lib/", pip});
  all.insert(all.end(), {{BROOK_CUDA_LIBRARY_DIR}, {"/usr/local", "cuda*/lib64/"}});
  under("HOME", {".local/lib/python3*/*-packages/nvidia/*/lib/"});
  all.push_back({"/usr/local", pip});
  return all;
}

/// Only loading a library tells whether ldconfig knows it.
fs::path askLoader(const std::string &name) {
  const link_map *loaded = nullptr;
  if (void *library = dlopen(name.c_str(), RTLD_LAZY))
    dlinfo(library, RTLD_DI_LINKMAP, static_cast<void *>(&loaded));
  return loaded ? loaded->l_name : "";
}

fs::path findAny(std::span<const int> majors) {
  for (const Place &place : places())
    for (const int major : majors)
      for (const fs::path &path : findMatches(place.root, place.pattern + libraryName(major)))
        if (std::error_code error; fs::is_regular_file(path, error))
          return path;
  for (const int major : majors)
    if (fs::path path = askLoader(libraryName(major)); !path.empty())
      return path;
  return {};
}

} // namespace

fs::path findNvrtc(int driverMajor, int capability) {
  const std::string architecture = "sm_" + std::to_string(capability);
  std::vector<int> majors;
  std::vector<std::string> names;
  for (int major = driverMajor; major >= oldestCuda; --major) {
    if (capability >= oldestCapability(major)) {
      majors.push_back(major);
      names.push_back(libraryName(major));
    }
  }
  if (majors.empty())
    throw Failure("is " + architecture + ", which is too old for CUDA " +
                  std::to_string(oldestCuda));

  const fs::path path = findAny(majors);
  if (path.empty())
    throw Failure("(" + architecture + ", with a driver for CUDA " + std::to_string(driverMajor) +
                  ") needs " + join(names, " or ") +
                  ", which was not found; install the NVRTC of " + "CUDA " +
                  std::to_string(majors.front()) + ", or point CUDA_HOME at it");
  return fs::canonical(path);
}

} // namespace brook::rt
