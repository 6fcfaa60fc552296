# shellcheck shell=bash
# What every script here does first: install what a build needs and lacks, and say so. Sourcing this enters the project.

project=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
cd "$project" || exit

# The same folder as the programs use.
case $(uname -s) in
  Darwin) cache=${ALMANAC_CACHE_DIR:-$HOME/Library/Caches/almanac} shared_library=dylib ;;
  *) cache=${ALMANAC_CACHE_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/almanac} shared_library=so ;;
esac
tools=$cache/tools
onnxruntime=$cache/onnxruntime/libonnxruntime.$shared_library
PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin:$tools/bin

# A first build takes minutes, and CI starts from a new clone every time.
if [[ ${CI:-} == true ]]; then
  : "${CARGO_TARGET_DIR:=$cache/target}"
fi
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$project/target}
[[ $CARGO_TARGET_DIR == /* ]] || CARGO_TARGET_DIR=$project/$CARGO_TARGET_DIR
# shellcheck disable=SC2034 # for the scripts that source this
programs=$CARGO_TARGET_DIR/release

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

say() { printf '==> %s\n' "$*" >&2; }
fail() { printf 'error: %s\n' "$*" >&2; exit 1; }
has() { command -v "$1" >/dev/null; }

# Succeeds if the packages could be installed, which takes Debian's tools and either root or sudo.
install_packages() {
  local as_root=()
  has apt-get || return 1
  if ((EUID != 0)); then
    has sudo || return 1
    say "Asking sudo to install: $*"
    sudo -n true 2>/dev/null || { [[ -t 0 ]] && sudo -v; } || return 1
    as_root=(sudo)
  fi
  say "Installing system packages: $*"
  "${as_root[@]}" apt-get update -qq || say "Going on with the package lists as they are"
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "$@" >/dev/null
}

# Installs into a Python environment of Almanac's own, so nothing of the user's changes.
pip_install() {
  if ! "$tools/python/bin/python" -m pip --version &>/dev/null; then
    say "Making a Python environment in $tools/python"
    python3 -m venv --clear "$tools/python"
  fi
  (($# == 0)) || "$tools/python/bin/python" -m pip install --quiet --disable-pip-version-check "$@"
}

# Installs a file of requirements, unless it is unchanged since the last time.
pip_install_listed() {
  local installed=$tools/python/${1//\//-}
  cmp -s "$1" "$installed" && return
  say "Installing the packages of $1 into $tools/python"
  pip_install --requirement "$1"
  cp "$1" "$installed"
}

ensure_toolchain() {
  has cargo || fail "Rust is missing. Install it with rustup, then run this again."
  local missing=()
  has c++ || missing+=(g++)
  has git || missing+=(git)
  python3 -c 'import ensurepip' 2>/dev/null || missing+=(python3-venv)
  ((${#missing[@]} == 0)) || install_packages ca-certificates "${missing[@]}" ||
    fail "Have an administrator install these, or your system's equivalents, then run this again: ${missing[*]}"
}

# Takes the library and its licences from Microsoft's wheel.
ensure_onnxruntime() {
  local folder=${onnxruntime%/*} wheel=$scratch/onnxruntime
  [[ -e $onnxruntime && -e $folder/LICENSE ]] && return
  say "Installing ONNX Runtime into $folder"
  pip_install --no-deps --only-binary :all: --target "$wheel" --requirement ci/packaging/onnxruntime.txt || return 1
  mkdir -p "$folder" &&
    cp "$wheel"/onnxruntime/capi/libonnxruntime.* "$onnxruntime.partial" &&
    mv "$onnxruntime.partial" "$onnxruntime" &&
    cp "$wheel"/onnxruntime/{ThirdPartyNotices.txt,LICENSE} "$folder"
}

ensure_packaging_tools() {
  python3 -c 'import tomllib' 2>/dev/null || fail "Packing needs Python 3.11 or later."
  has npm || install_packages npm || fail "Packing needs npm. Install Node.js, then run this again."
  ensure_onnxruntime || fail "The word table needs ONNX Runtime, which pip could not install."
  pip_install_listed ci/packaging/requirements.txt
}

packaging() { PATH=$tools/python/bin:$PATH python "$project/ci/packaging/$1" "${@:2}"; }

# Arguments go to cargo.
# shellcheck disable=SC2120 # not every script has any
build_programs() {
  ensure_toolchain
  say "Building in $CARGO_TARGET_DIR. The first build takes about a quarter of an hour on two cores."
  cargo build --release --workspace --locked "$@"
}
