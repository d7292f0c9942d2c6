# shellcheck shell=bash
# Finds the tools that ./x needs, and installs those that are missing. Rust's go into one folder outside
# the checkout; browsers come from the system's package manager where it has them.

tools=${ROUNDTABLE_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/roundtable}
export PATH="$tools/conda/bin:$tools/cargo/bin:$PATH"
trunk_flags=(--locked)
# By convention any value but an empty one turns colours off. Trunk accepts only true and false.
if [[ -n ${NO_COLOR:-} ]]; then export NO_COLOR=true; else unset NO_COLOR; fi

have() { command -v "$1" >/dev/null; }

# Whether the first version number that a program prints is at least MAJOR.MINOR.
is_at_least() {
  local program=$1 major=$2 minor=${3:-0} pattern='([0-9]+)\.?([0-9]*)'
  have "$program" && [[ $("$program" --version 2>/dev/null) =~ $pattern ]] &&
    ((BASH_REMATCH[1] > major || (BASH_REMATCH[1] == major && ${BASH_REMATCH[2]:-0} >= minor)))
}

# Sets a variable to the first of some programs that exists, unless the user has set it.
find_program() {
  local variable=$1 program
  for program in "${!variable:-}" "${@:2}"; do
    program=$(command -v "$program") && export "$variable=$program" && return
    [[ -z ${!variable:-} ]] || give_up "$variable is set to ${!variable}, which is not a program."
  done
  return 1
}

give_up() {
  echo "./x: $*" >&2
  exit 1
}

conda_install() {
  local verb=create
  [[ ! -d $tools/conda/conda-meta ]] || verb=install
  have micromamba && micromamba "$verb" --yes --quiet --prefix "$tools/conda" --override-channels --channel conda-forge "$@" && hash -r
}

system_install() {
  have apt-get || return 1
  local as_root=(env DEBIAN_FRONTEND=noninteractive)
  [[ $(id -u) == 0 ]] || as_root=(sudo "${as_root[@]}")
  echo "./x: installing with apt-get, as root: $*" >&2
  "${as_root[@]}" apt-get update -qq && "${as_root[@]}" apt-get install -y -qq --no-install-recommends "$@"
}

has_wasm_rust() {
  is_at_least rustc 1 "$(sed -n 's/^rust-version = "1\.\([0-9]*\).*/\1/p' Cargo.toml)" &&
    [[ -d $(rustc --print target-libdir --target wasm32-unknown-unknown) ]]
}

has_node() { is_at_least node 20 && have npm; }
has_chromium() {
  find_program CHROMIUM chromium chromium-browser google-chrome \
    "/Applications/Chromium.app/Contents/MacOS/Chromium" "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"
}
has_firefox() { find_program FIREFOX firefox-esr firefox "/Applications/Firefox.app/Contents/MacOS/firefox"; }

# The libdeflate in Trunk's lock file asks for an AVX-512 option that GCC 16 no longer has, so that code is left out.
build_trunk() {
  local without=-DLIBDEFLATE_ASSEMBLER_DOES_NOT_SUPPORT
  CFLAGS="${CFLAGS:-} ${without}_AVX512VNNI ${without}_VPCLMULQDQ" cargo install --locked --root "$tools/cargo" trunk@0.21.14
}

need_wasm_tools() {
  has_wasm_rust ||
    { have rustup && rustup target add wasm32-unknown-unknown && has_wasm_rust; } ||
    conda_install rust=1.96.0 rust-std-wasm32-unknown-unknown=1.96.0 ||
    give_up "this needs a recent Rust with the wasm32 target. Install rustup (then 'rustup update'), or micromamba."
  is_at_least trunk 0 21 || conda_install trunk || build_trunk
  # The bindings generator must match the library exactly.
  local bindgen
  bindgen=$(sed -n '/^name = "wasm-bindgen"$/{n;s/version = "\(.*\)"/\1/p;}' Cargo.lock)
  [[ $(wasm-bindgen --version 2>/dev/null) == "wasm-bindgen $bindgen" ]] ||
    cargo install --locked --debug --force --root "$tools/cargo" --bin wasm-bindgen "wasm-bindgen-cli@$bindgen"
  cargo fetch --locked
  if is_at_least wasm-opt 121 || conda_install binaryen; then
    trunk_flags=(--locked --offline)
  else
    # Trunk downloads this one. Unless told which, it would use any on PATH, however old.
    export TRUNK_TOOLS_WASM_OPT=version_123
  fi
}

need_browser_tools() {
  has_node || conda_install nodejs || { system_install nodejs npm && has_node; } ||
    give_up "the browser tests need Node.js 20 or later, with npm."
  has_chromium || { system_install chromium fonts-liberation fonts-dejavu-core && has_chromium; } ||
    give_up "the browser tests need Chromium. Put 'chromium' on PATH, or set CHROMIUM to the program."
  [[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci
}

need_test_tools() {
  { cargo clippy --version && cargo fmt --version; } >/dev/null 2>&1 || rustup component add clippy rustfmt
  # Debian has only firefox-esr. Ubuntu has only firefox, as a snap, which does not run in a container.
  has_firefox || system_install firefox-esr || conda_install firefox || system_install firefox ||
    give_up "one browser test needs Firefox. Put 'firefox' on PATH, or set FIREFOX to the program."
  { have kpsewhich && kpsewhich tikz.sty >/dev/null; } || system_install texlive-latex-base texlive-pictures ||
    give_up "the export tests need pdflatex with TikZ."
}
