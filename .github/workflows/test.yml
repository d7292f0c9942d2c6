name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      # A fixed release, since each new one brings new lints.
      - run: rustup default 1.96.0
      - uses: actions/cache@v5
        with:
          path: |
            ~/.cache/roundtable
            ~/.cache/trunk
            ~/.cargo/registry
            target
          key: test-${{ hashFiles('Cargo.lock', 'scripts/tools.sh') }}
          restore-keys: test-
      - run: ./x test
