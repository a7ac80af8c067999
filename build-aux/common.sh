# What the scripts of this folder share.
# shellcheck shell=bash

root=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")

# A build folder keeps to the compiler that set it up, so build-aux/with-conda has one of its own.
# shellcheck disable=SC2034
build=$root/build${DIMSCOPE_CONDA:+-conda}

# list_rows LIST PURPOSE...: the lines of build-aux/LIST that have one of these purposes, without it.
list_rows() {
  awk -v purposes=" ${*:2} " 'NF > 1 && index(purposes, " " $1 " ") { $1 = ""; print }' "$root/build-aux/$1"
}

can_use_apt() {
  [[ -z ${DIMSCOPE_CONDA:-} ]] && command -v apt-get >/dev/null
}

# list_missing PURPOSE...: the programs and libraries that this system lacks, one a line.
list_missing() {
  local package gives
  while read -r package gives; do
    case $gives in
      '') ;;
      *'>='*) pkg-config --exists "$gives" 2>/dev/null || echo "the library $gives (in Debian, $package)" ;;
      *) command -v "$gives" >/dev/null || echo "the program $gives (in Debian, $package)" ;;
    esac
  done < <(list_rows packages "$@")
}

install_with_apt() {
  local package missing=() as_root=()

  while read -r package _; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done < <(list_rows packages "$@")
  ((${#missing[@]} > 0)) || return 0

  echo "Installing ${missing[*]}" >&2
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "There is no sudo. As root, run: apt-get install ${missing[*]}" >&2
      echo 'Or put build-aux/with-conda before this command, which needs no root.' >&2
      return 2
    fi
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -q >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -q -y --no-install-recommends "${missing[@]}" >&2
}

# install_packages PURPOSE...: installs those that are missing or, without apt, names them and fails.
install_packages() {
  local missing

  if can_use_apt; then
    install_with_apt "$@"
    return
  fi
  mapfile -t missing < <(list_missing "$@")
  ((${#missing[@]} > 0)) || return 0
  echo 'These are missing. Install them, or see docs/installing.md for a way that needs no root:' >&2
  printf '  %s\n' "${missing[@]}" >&2
  return 2
}

# configure FOLDER [OPTION...]: sets up a build folder, unless it is one already.
configure() {
  [[ -f $1/build.ninja ]] || meson setup "$1" "$root" "${@:2}" >&2
}
