# shellcheck shell=bash
# Sourced by the other scripts: enters the checkout, and defines how to install and to build.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# shellcheck disable=SC2034 # For the scripts that source this one.
build=${BROOK_BUILD_DIR:-$PWD/build}
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

# Installs those of the named Debian packages that are missing.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "This system has no apt-get. Going on as if it has the equivalents of: $*" >&2
    return
  fi
  local package missing=() root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) =~ (^|$'\n')installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || root=(sudo)
  echo "Installing ${missing[*]}"
  "${root[@]}" apt-get update -qq
  "${root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

install_build_packages() {
  install_packages g++ make cmake ninja-build nlohmann-json3-dev clang-19 llvm-19-dev libclang-19-dev \
    libclang-cpp19-dev libboost-program-options-dev ocl-icd-opencl-dev opencl-clhpp-headers \
    pocl-opencl-icd libfmt-dev libsleef-dev
}

install_test_packages() {
  install_build_packages
  install_packages python3 llvm-19-tools libgtest-dev libgmock-dev oclgrind libopenmpi-dev \
    openmpi-bin meson pkg-config git file libclang-rt-19-dev locales gdb help2man
}

# build_project <folder> [cmake flag]...
build_project() {
  CMAKE_GENERATOR=Ninja cmake -S . -B "$@"
  cmake --build "$1" --parallel "$jobs"
}
