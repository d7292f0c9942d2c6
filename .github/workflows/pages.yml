# Publishes this repository's copy of the site, with every .txt in static/lessons, static/challenges and static/exercises.
# Turn it on once, under Settings > Pages > Source: GitHub Actions.
name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - run: rustup default 1.96.0
      - uses: actions/cache@v5
        with:
          path: |
            ~/.cache/roundtable
            ~/.cache/trunk
            ~/.cargo/registry
            target
          key: pages-${{ hashFiles('Cargo.lock', 'scripts/tools.sh') }}
          restore-keys: pages-
      - name: Play every lesson and challenge, so that a broken one is never published
        run: |
          cargo build --locked --bin roundtable
          shopt -s nullglob nocaseglob
          status=0
          for file in static/lessons/*.txt static/challenges/*.txt static/exercises/*.txt; do
            target/debug/roundtable run "$file" >"$RUNNER_TEMP/story" && continue
            tail -n 40 "$RUNNER_TEMP/story"
            echo "::error::$file does not play as it expects"
            status=1
          done
          exit "$status"
      - run: ./x build
      - uses: actions/upload-pages-artifact@v5
        with:
          path: dist

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
