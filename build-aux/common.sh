# What the scripts of this folder share.
# shellcheck shell=bash

root=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")

# list_packages LIST PURPOSE...
list_packages() {
  local purpose
  for purpose in "${@:2}"; do
    awk -v purpose="$purpose" '$1 == purpose { for (i = 2; i <= NF; i++) print $i }' "$root/build-aux/$1"
  done
}

# install_packages PURPOSE...: installs those that are missing.
install_packages() {
  local package missing=() as_root=()

  if ! command -v apt-get >/dev/null; then
    echo "This system has no apt-get, so nothing is installed. build-aux/packages lists what is needed." >&2
    return
  fi
  for package in $(list_packages packages "$@"); do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  echo "Installing ${missing[*]}" >&2
  if ((EUID != 0)); then
    command -v sudo >/dev/null || { echo "There is no sudo. As root, run: apt-get install ${missing[*]}" >&2; return 2; }
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -q >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -q -y --no-install-recommends "${missing[@]}" >&2
}

# configure FOLDER [OPTION...]: sets up a build folder, unless it is one already.
configure() {
  [[ -f $1/build.ninja ]] || meson setup "$1" "$root" "${@:2}" >&2
}
