#!/usr/bin/env bash
# Builds, serves, tests, times and packs Roundtable. Each command first installs what it lacks.
set -euo pipefail
cd "$(dirname "$0")"
# shellcheck source=scripts/tools.sh
source scripts/tools.sh
# Panic messages name source files, and the published page should not name the folders of whoever built it.
export CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS="--remap-path-prefix=${CARGO_HOME:-$HOME/.cargo}/registry/src="

usage() {
  cat <<'END'
usage: ./x COMMAND

  serve [--port N]  build the app and serve it, at http://127.0.0.1:8080 by default
  build             write the site to dist/, and the whole app to dist/roundtable.html
  test              formatting, lints, types, Rust tests and browser tests
  bench [PART]      print the speed tables; PART is page, core or search
  package           write an archive of the site, the single file and the command to target/
END
}

build() {
  need_wasm_tools
  trunk build "${trunk_flags[@]}"
}

command_line() {
  cargo build --locked --release --bin roundtable
}

lint() {
  local manifest
  for manifest in Cargo.toml benches/search-baseline/Cargo.toml fuzz/Cargo.toml; do
    cargo fmt --manifest-path "$manifest" --check
    cargo clippy --manifest-path "$manifest" --target-dir target --all-targets -- -D warnings
  done
  cargo clippy --locked --target wasm32-unknown-unknown --no-default-features --features page,worker --lib --bins -- -D warnings
  npx eslint .
  npx tsc
}

case "${1:-}" in
  serve)
    need_wasm_tools
    trunk serve "${trunk_flags[@]}" "${@:2}"
    ;;
  build) build ;;
  test)
    need_wasm_tools
    need_browser_tools
    need_test_tools
    # Optimising the site keeps just one core busy, so it goes on beside the lints and the Rust tests.
    build &
    lint
    cargo test --locked
    cargo test --locked --test core pdflatex -- --ignored
    wait $!
    node --test --test-concurrency=2 --test-reporter=spec tests/browser/*.test.mjs
    ;;
  bench)
    need_browser_tools
    build
    command_line
    case "${2:-all}" in
      page) node benches/page.mjs "${@:3}" ;;
      core) cargo bench --locked --bench core ;;
      search) cargo bench --locked --bench search && node benches/search.mjs ;;
      all) for part in page core search; do ./x bench "$part"; done ;;
      *) give_up "there is no benchmark called '$2': try page, core or search." ;;
    esac
    ;;
  package)
    build
    command_line
    bash scripts/package.sh
    ;;
  help | -h | --help) usage ;;
  *)
    usage >&2
    exit 2
    ;;
esac
