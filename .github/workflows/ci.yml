name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    # Debian has Chromium and MariaDB as plain packages, and .ci/run installs them as root.
    container: python:3.11-bookworm
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        steps: [lint docs quick, rest, oldest]
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # the upgrade tests run the last release, from history
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run ${{ matrix.steps }}

  python:
    runs-on: ubuntu-latest
    container: python:${{ matrix.version }}-bookworm
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        version: ["3.12", "3.13"]
    steps:
      - uses: actions/checkout@v4
      - run: .ci/run ${{ matrix.version }}
