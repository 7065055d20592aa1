# shellcheck shell=bash
# What the scripts here and .ci/run share.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Installs whatever is missing from the named lists in scripts/.
install_packages() {
  local package missing=() as_root=()
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu, so nothing is installed; docs/install.md lists what is needed." >&2
    return
  fi
  while read -r package; do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done < <(cd "$root/scripts" && grep -h '^[a-z]' "$@")
  ((${#missing[@]} > 0)) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}" >&2
  "${as_root[@]}" apt-get update >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${missing[@]}" >&2
}

# Left to itself, clang takes the standard library of the system's GCC, which may be too old.
gcc_library_for_clang() {
  echo "--gcc-install-dir=$(dirname "$(g++ -print-libgcc-file-name)")"
}

# build TARGET [CMAKE_OPTION...]
build() {
  local generator=()
  # A build folder that was made by hand keeps its own generator.
  [[ -e $root/build/CMakeCache.txt ]] || generator=(-G Ninja)
  cmake -S "$root" -B "$root/build" "${generator[@]}" --log-level=WARNING "${@:2}" >&2
  cmake --build "$root/build" --target "$1" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" >&2
}
