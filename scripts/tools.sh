# shellcheck shell=bash
# Finds the tools that ./x needs, and installs those that are missing. Rust's go into one folder outside
# the checkout; browsers come from the system's package manager.

tools=${ROUNDTABLE_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/roundtable}
export PATH="$tools/conda/bin:$tools/cargo/bin:$PATH"
trunk_flags=(--locked)

have() { command -v "$1" >/dev/null; }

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
  local sudo=()
  [[ $(id -u) == 0 ]] || sudo=(sudo)
  have apt-get && "${sudo[@]}" apt-get update -qq &&
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

has_wasm_rust() {
  local needed version
  have rustc && [[ -d $(rustc --print target-libdir --target wasm32-unknown-unknown) ]] || return 1
  needed=$(sed -n 's/^rust-version = "1\.\(.*\)"/\1/p' Cargo.toml)
  version=$(rustc --version | cut -d. -f2)
  ((version >= needed))
}

need_wasm_tools() {
  has_wasm_rust ||
    { have rustup && rustup target add wasm32-unknown-unknown && has_wasm_rust; } ||
    conda_install rust=1.96.0 rust-std-wasm32-unknown-unknown=1.96.0 ||
    give_up "this needs a recent Rust with the wasm32 target. Install rustup (then 'rustup update'), or micromamba."
  have trunk || conda_install trunk || cargo install --locked --root "$tools/cargo" trunk@0.21.14
  # The bindings generator must match the library exactly.
  local bindgen
  bindgen=$(sed -n '/^name = "wasm-bindgen"$/{n;s/version = "\(.*\)"/\1/p;}' Cargo.lock)
  [[ $(wasm-bindgen --version 2>/dev/null) == "wasm-bindgen $bindgen" ]] ||
    cargo install --locked --debug --force --root "$tools/cargo" --bin wasm-bindgen "wasm-bindgen-cli@$bindgen"
  cargo fetch --locked
  # Without a wasm-opt of its own, Trunk downloads one.
  if have wasm-opt || conda_install binaryen; then trunk_flags+=(--offline); fi
}

need_browser_tools() {
  have node || conda_install nodejs || system_install nodejs npm || give_up "the browser tests need Node.js 20 or later."
  [[ -n ${CHROMIUM:-} ]] || have chromium || system_install chromium fonts-liberation fonts-dejavu-core ||
    give_up "the browser tests need Chromium. Put 'chromium' on PATH, or set CHROMIUM to the program."
  [[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci
}

need_test_tools() {
  cargo clippy --version >/dev/null 2>&1 && cargo fmt --version >/dev/null 2>&1 || rustup component add clippy rustfmt
  [[ -n ${FIREFOX:-} ]] || have firefox-esr || have firefox || system_install firefox-esr ||
    give_up "one browser test needs Firefox. Put 'firefox' on PATH, or set FIREFOX to the program."
  { have kpsewhich && kpsewhich tikz.sty >/dev/null; } || system_install texlive-latex-base texlive-pictures ||
    give_up "the export tests need pdflatex with TikZ."
}
