# shellcheck shell=bash
# Shared by `run`, `test` and `install`, which set $root to the checkout and then source this file.
: "${root:?}"

venv=$root/.venv
python=$venv/bin/python
editable=(--editable)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/remory

# What downloads, llama.cpp and Qt need, and fonts for any text.
run_packages=(
  ca-certificates libgomp1 libdbus-1-3 libegl1 libfontconfig1 libgl1 libglib2.0-0 libgssapi-krb5-2
  libwayland-client0 libwayland-cursor0 libx11-xcb1 libxcb-cursor0 libxcb-icccm4 libxcb-image0 libxcb-keysyms1
  libxcb-randr0 libxcb-render-util0 libxcb-shape0 libxcb-shm0 libxcb-sync1 libxcb-xfixes0 libxcb-xinerama0
  libxcb-xkb1 libxkbcommon-x11-0 fonts-dejavu-core fonts-noto-cjk
)
# The throwaway desktop that the tests start.
test_packages=(dbus dunst git gnome-keyring imagemagick libglib2.0-bin nodejs openbox strace trayer x11-utils xauth xdotool xvfb)

say() { printf 'remory: %s\n' "$*" >&2; }

fail() {
  say "$@"
  exit 1
}

has() { command -v "$1" >/dev/null; }

checksum() { cksum | cut -d ' ' -f 1; }

# Holds a lock on a folder until the calling subshell ends.
lock() {
  exec 9<"$1"
  if has flock && ! flock --nonblock 9; then
    say "Waiting for another set-up to finish."
    flock 9
  fi
}

# Prints those of the given packages that are neither installed nor provided by one that is.
missing_packages() {
  local present package
  # shellcheck disable=SC2016 # dpkg expands these
  present=$(dpkg-query --show --showformat '${db:Status-Status} ${Package} ${Provides}\n' | grep '^installed ')
  present=" $(tr ',\n' '  ' <<<"$present") "
  for package; do
    [[ $present == *" $package "* ]] || printf '%s ' "$package"
  done
}

# install_packages ask|quietly PACKAGE...: only `ask` may prompt for a password. Fails if any stays missing.
install_packages() {
  local manner=$1 missing as_root=(env DEBIAN_FRONTEND=noninteractive)
  shift
  if ! has apt-get || ! has dpkg-query; then
    [[ $manner == quietly ]] || say "This is not Debian. If they are missing, install your system's equivalents of: $*"
    return 1
  fi
  read -r -a missing <<<"$(missing_packages "$@")"
  ((${#missing[@]})) || return 0
  if [[ $(id -u) != 0 ]]; then
    if [[ $manner == quietly ]] || ! has sudo || ! sudo true; then
      say "Some system packages are missing. As root, run: apt-get update && apt-get install ${missing[*]}"
      return 1
    fi
    as_root=(sudo "${as_root[@]}")
  fi
  say "Installing system packages: ${missing[*]}"
  local apt=("${as_root[@]}" apt-get --quiet --yes -o DPkg::Lock::Timeout=300)
  "${as_root[@]}" dpkg --configure --pending || true # finishes an interrupted install
  "${apt[@]}" update || say "Could not refresh the package lists; trying the old ones."
  "${apt[@]}" install --no-install-recommends "${missing[@]}" && return
  say "apt-get could not install: ${missing[*]}"
  return 1
}

is_usable_python() { "$1" -I -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; }

pip() { "$python" -I -m pip --disable-pip-version-check --no-input "$@"; }

# An environment whose Python still runs is kept, whatever else is wrong with it.
create_environment() {
  is_usable_python "$python" && pip --version >/dev/null 2>&1 && return
  local base=${PYTHON:-python3}
  is_usable_python "$base" || fail "Python 3.11 or newer is needed. Install it, or set PYTHON to its path."
  if ! "$base" -I -c 'import ensurepip' 2>/dev/null; then
    install_packages ask python3-venv || fail "Python's venv module is needed."
  fi
  say "Creating $venv"
  is_usable_python "$python" || "$base" -m venv --clear --without-pip "$venv"
  "$python" -I -m ensurepip --default-pip >/dev/null
}

llama_pin() { grep '^llama-cpp-python==' "$root/installer/constraints.txt"; }

# llama.cpp is compiled for this very processor, so a build suits only machines that match in all of this.
llama_build_name() {
  local traits
  traits=$(
    "$python" -I -c 'import sys; print(sys.implementation.cache_tag)'
    grep -m 1 -E '^(flags|Features)' /proc/cpuinfo 2>/dev/null || sysctl -n machdep.cpu.brand_string 2>/dev/null
    getconf GNU_LIBC_VERSION 2>/dev/null
    echo "${CMAKE_ARGS:-}"
    cat "$root/installer/llama.cmake"
  )
  echo "$(llama_pin | sed 's/==/-/')-$(uname -s)-$(uname -m)-$(checksum <<<"$traits")"
}

install_compiler() {
  local needed=()
  { has "${CXX:-c++}" && has make; } || needed+=(build-essential)
  "$python" -I -c 'import os, sys, sysconfig; sys.exit(not os.path.exists(sysconfig.get_path("include") + "/Python.h"))' ||
    needed+=(python3-dev)
  ((${#needed[@]} == 0)) || install_packages ask "${needed[@]}" ||
    fail "Compiling llama.cpp needs a C++ compiler, make and Python's headers."
}

has_wheel() { compgen -G "$1/*.whl" >/dev/null; }

# Leaves the wheel in the given folder of the cache, compiling it unless another checkout already has.
# It prints an empty line for each of its log, and so ends by SIGPIPE once its reader has gone.
build_llama() (
  local folder=$1
  mkdir -p "$cache/wheels"
  lock "$cache/wheels"
  has_wheel "$folder" && exit
  say "Compiling llama.cpp. This takes about 3 minutes of one core, once; the log is $folder.log"
  rm -rf "$folder" "$folder.partial"
  # pip's own cache would hand back a build with other settings.
  CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)} \
    pip wheel --verbose --no-deps --no-cache-dir --wheel-dir "$folder.partial" "$(llama_pin)" \
    --config-settings "cmake.define.CMAKE_PROJECT_INCLUDE=$root/installer/llama.cmake" 2>&1 |
    tee "$folder.log" | while read -r _; do echo; done || {
    ((PIPESTATUS[2] == 0)) || exit 1
    tail -n 20 "$folder.log" >&2
    fail "Compiling llama.cpp failed. See $folder.log, then run this again."
  }
  mv "$folder.partial" "$folder"
)

pip_install() {
  pip install --quiet --prefer-binary --constraint "$venv/constraints.txt" "$@" ||
    fail "Installing Python packages failed. Check the network and the free space, then run this again."
}

# What a script wants done once Remory can be imported, while llama.cpp may still be compiling.
while_compiling() { :; }

# install_all_but_llama EXTRA SYSTEM_PACKAGE...
install_all_but_llama() {
  local options=() package
  say "Looking for packages that are built for this system."
  "$python" -I installer/wheels.py "$python" "$venv/constraints.txt" "$1" || exit
  shift
  install_packages ask "$@" || say "Going on. The engine may work without them, but windows may not."
  if [[ -e $venv/.remory-installing ]]; then # an interrupted pip leaves packages that only look installed
    options=(--force-reinstall)
    for package in "$venv"/lib/python*/site-packages/*.dist-info; do
      [[ -f $package/RECORD ]] || rm -rf "$package" # pip refuses to replace what has no list of files
    done
  fi
  say "Installing Python packages."
  touch "$venv/.remory-installing"
  # With the build backend in the environment, it is pinned too, and a moved checkout needs no network.
  pip_install ${options[@]+"${options[@]}"} hatchling editables --requirement "$venv/requirements.txt"
  pip_install --force-reinstall --no-deps --no-build-isolation ${editable[@]+"${editable[@]}"} .
  while_compiling
}

# install_everything EXTRA SYSTEM_PACKAGE...
install_everything() {
  local build folder
  build=$(llama_build_name)
  folder=$cache/wheels/$build
  if [[ ! -e $venv/.remory-installing && $(cat "$venv/.remory-llama" 2>/dev/null) == "$build" ]] &&
    "$python" -I -c 'import llama_cpp' 2>/dev/null; then
    install_all_but_llama "$@"
  else
    has_wheel "$folder" || install_compiler
    # A pipeline runs the two side by side. Unlike a background job, it is ended by Ctrl-C.
    build_llama "$folder" | {
      install_all_but_llama "$@" </dev/null
      cat >/dev/null
    }
    pip_install --no-deps --force-reinstall "$folder"/*.whl
    pip_install "$folder"/*.whl # for what it depends on
    echo "$build" >"$venv/.remory-llama"
  fi
  rm "$venv/.remory-installing"
}

stamp() {
  { echo "$root" && llama_build_name && cat "$root/pyproject.toml" "$root/installer/constraints.txt"; } | checksum
}

is_set_up() {
  [[ -x $venv/bin/remory && -f $venv/.remory-$1 ]] && is_usable_python "$python" &&
    [[ $(<"$venv/.remory-$1") == "$(stamp)" ]]
}

# set_up run|test. It leaves standard input unread and standard output empty: they are Remory's.
set_up() (
  local purpose=$1 packages=("${run_packages[@]}") extra=""
  if [[ $purpose == test ]]; then
    packages+=("${test_packages[@]}")
    extra=test
  fi
  cd "$root" || exit
  if is_set_up "$purpose"; then
    install_packages quietly "${packages[@]}" || true
    exit
  fi
  lock "$root/installer"
  is_set_up "$purpose" && exit
  create_environment
  rm -f "$venv/.remory-run" "$venv/.remory-test"
  install_everything "$extra" "${packages[@]}"
  stamp | tee "$venv/.remory-run" >"$venv/.remory-$purpose"
) </dev/null >&2
