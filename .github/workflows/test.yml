name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 26
          cache: npm
      - if: runner.os == 'Linux'
        run: |
          # The real agents run in user namespaces, which Ubuntu restricts.
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
          .ci/run
      - if: runner.os == 'Windows'
        run: npm run test:windows
      - if: runner.os != 'Linux'
        run: npm test
