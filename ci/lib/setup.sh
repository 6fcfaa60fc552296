# shellcheck shell=bash
# What every script here does first: install what a build needs and lacks, and say so. Sourcing this enters the project.

ONNXRUNTIME_VERSION=1.32.0
# FAISS asks for this one.
MINIMUM_CMAKE=3.24
# The reference BLAS is enough, since the index that Almanac writes multiplies no matrices.
BLAS_PACKAGES=(libblas-dev liblapack-dev)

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

# FAISS takes minutes to compile for each target folder, and CI starts from a new clone every time.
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

ensure_toolchain() {
  has cargo || fail "Rust is missing. Install it with rustup, then run this again."
  local missing=()
  has c++ || missing+=(g++)
  has make || missing+=(make)
  has git || missing+=(git)
  python3 -c 'import ensurepip' 2>/dev/null || missing+=(python3-venv)
  ((${#missing[@]} == 0)) || install_packages ca-certificates "${missing[@]}" ||
    fail "Have an administrator install these, or your system's equivalents, then run this again: ${missing[*]}"
}

has_recent_cmake() {
  has cmake && printf '%s\n' "$MINIMUM_CMAKE" "$(cmake --version | awk '{print $3; exit}')" | sort -C -V
}

ensure_cmake() {
  has_recent_cmake && return
  if [[ ! -x $tools/python/bin/cmake ]]; then
    ! has cmake && install_packages cmake && has_recent_cmake && return
    say "Installing CMake into $tools/python"
    pip_install "cmake>=$MINIMUM_CMAKE"
  fi
  export CMAKE=$tools/python/bin/cmake
}

links_blas() { c++ -x c++ - -o "$scratch/probe" -lblas -llapack <<<'int main() {}' 2>/dev/null; }

# Downloading and unpacking Debian's packages needs no root.
unpack_blas() {
  has apt-get || return 1
  say "Unpacking BLAS and LAPACK into $tools/blas"
  local apt=(apt-get -o "Dir::State::Lists=$scratch/lists" -o "Dir::Cache=$scratch/apt") packages library
  mkdir -p "$scratch/lists/partial"
  "${apt[@]}" update -qq 2>/dev/null || true
  mapfile -t packages < <("${apt[@]}" install --simulate --no-install-recommends "${BLAS_PACKAGES[@]}" | awk '/^Inst /{print $2}')
  (cd "$scratch" && "${apt[@]}" download -qq libblas3 liblapack3 "${packages[@]}") || return 1
  find "$scratch" -name '*.deb' -exec dpkg-deb --extract {} "$scratch/unpacked" \;
  mkdir -p "$tools/blas"
  cp -R "$scratch/unpacked/usr/share/doc" "$tools/blas"
  find "$scratch/unpacked" -name 'lib*.so.*' -exec cp -P {} "$tools/blas" \;
  for library in blas lapack; do
    ln -sf "lib$library.so.3" "$tools/blas/lib$library.so"
  done
}

ensure_blas() {
  links_blas && return
  if [[ ! -e $tools/blas/liblapack.so ]]; then
    install_packages "${BLAS_PACKAGES[@]}" && return
    unpack_blas || fail "Have an administrator install BLAS and LAPACK (on Debian: ${BLAS_PACKAGES[*]}), then run this again."
  fi
  export CMAKE_LIBRARY_PATH=$tools/blas LIBRARY_PATH=$tools/blas${LIBRARY_PATH:+:$LIBRARY_PATH}
  export LD_LIBRARY_PATH=$tools/blas${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
  # The indexer looks here by itself, so it runs without these variables.
  mkdir -p "$CARGO_TARGET_DIR/lib"
  ln -sfn "$tools/blas" "$CARGO_TARGET_DIR/lib/almanac"
}

# Takes the library and its licences from Microsoft's wheel.
ensure_onnxruntime() {
  local folder=${onnxruntime%/*} wheel=$scratch/onnxruntime
  [[ -e $onnxruntime && -e $folder/LICENSE ]] && return
  say "Installing ONNX Runtime into $folder"
  pip_install --no-deps --only-binary :all: --target "$wheel" "onnxruntime<=$ONNXRUNTIME_VERSION" || return 1
  mkdir -p "$folder" &&
    cp "$wheel"/onnxruntime/capi/libonnxruntime.* "$onnxruntime.partial" &&
    mv "$onnxruntime.partial" "$onnxruntime" &&
    cp "$wheel"/onnxruntime/{ThirdPartyNotices.txt,LICENSE} "$folder"
}

build_programs() {
  ensure_toolchain
  ensure_cmake
  ensure_blas
  say "Building in $CARGO_TARGET_DIR. The first build compiles FAISS and takes about 20 CPU-minutes."
  cargo build --release --workspace --locked
}
