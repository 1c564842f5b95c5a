PYTHON ?= python3
BENCH ?=
# Tests and benchmarks start many processes, and each would compile Numba's source anew.
unexport PYTHONDONTWRITEBYTECODE

# The browser tests use $CLEW_CHROMIUM, or a Chromium on the PATH, or else install one: as root on Debian
# the system's, and otherwise Playwright's own.
BROWSERS = chromium chromium-browser google-chrome google-chrome-stable
HAVE_CHROMIUM = test -n "$$CLEW_CHROMIUM" $(foreach name,$(BROWSERS),|| command -v $(name) >/dev/null)
# The main ones also run in $CLEW_FIREFOX or Firefox ESR, which only root on Debian installs. Without it they skip.
HAVE_FIREFOX = test -n "$$CLEW_FIREFOX" || command -v firefox-esr >/dev/null
DEBIAN_INSTALL = test "$$(id -u)" = 0 && apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq -y

# What depends on the system, the processor or a dependency's release.
PLATFORM_TESTS = @scripts/platforms/tests.txt @scripts/platforms/kernels.txt
PYTEST = -m pytest -q -n auto --maxprocesses 4 --dist loadgroup --timeout 900

.PHONY: demo test test-windows test-arm test-oldest bench

demo: .venv/ready
	.venv/bin/clew queens 16 --count

test: .venv-test/ready
	.venv-test/bin/ruff check .
	.venv-test/bin/ruff format --check .
	.venv-test/bin/mypy
	.venv-test/bin/lint-imports
	$(HAVE_CHROMIUM) || { $(DEBIAN_INSTALL) chromium; } || .venv-test/bin/playwright install chromium
	$(HAVE_FIREFOX) || { $(DEBIAN_INSTALL) firefox-esr; } || echo "No Firefox ESR: its tests are skipped."
	.venv-test/bin/pytest -q -n auto --maxprocesses 4 --dist loadgroup $(if $(CLEW_THOROUGH),,--timeout 240)

# Dask's clock never starts under Wine.
test-windows:
	scripts/platforms/windows.sh $(PYTEST) $(PLATFORM_TESTS) --ignore tests/run/test_cluster.py </dev/null

# Emulation is ten times slower, so this takes a sample of each kind.
test-arm:
	scripts/platforms/arm.sh $(PYTEST) @scripts/platforms/kernels.txt @scripts/platforms/sample.txt

test-oldest:
	scripts/platforms/oldest.sh $(PYTEST) $(PLATFORM_TESTS) tests/formats tests/frontend tests/web/test_server.py

# `make bench BENCH=queens` runs one benchmark.
bench: .venv-bench/ready
	.venv-bench/bin/python -m compileall -qq src
	.venv-bench/bin/python -m benchmarks $(BENCH)

.venv-test/ready: EXTRAS = [test]
.venv-bench/ready: EXTRAS = [bench]
.venv/ready .venv-test/ready .venv-bench/ready: pyproject.toml
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet $(if $(findstring bench,$@),,--no-compile) --editable ".$(EXTRAS)"
	touch $@
