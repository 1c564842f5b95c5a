name: Test

on: [push, pull_request]

permissions:
  contents: read

jobs:
  linux:
    strategy:
      fail-fast: false
      matrix:
        target: [test, test-oldest]
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: make ${{ matrix.target }}

  platforms:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: windows-latest, python: "3.11" }
          - { system: windows-latest, python: "3.14" }
          - { system: macos-latest, python: "3.13" }
          - { system: macos-15-intel, python: "3.12" }
          - { system: ubuntu-24.04-arm, python: "3.12" }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install --editable ".[test]"
      - run: >
          python -m pytest -q -n auto --dist loadgroup --timeout 900
          @scripts/platforms/tests.txt @scripts/platforms/kernels.txt
