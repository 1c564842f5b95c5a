PYTHON ?= python3
BENCH ?=

.PHONY: demo test bench

demo: .venv/ready
	.venv/bin/clew queens 16 --count

test: .venv-test/ready
	.venv-test/bin/ruff check .
	.venv-test/bin/ruff format --check .
	.venv-test/bin/mypy
	.venv-test/bin/lint-imports
	.venv-test/bin/pytest -q -n auto --dist worksteal

# `make bench BENCH=queens` runs one benchmark.
bench: .venv-bench/ready
	.venv-bench/bin/python -m benchmarks $(BENCH)

.venv-test/ready: EXTRAS = [test]
.venv-bench/ready: EXTRAS = [bench]
.venv/ready .venv-test/ready .venv-bench/ready: pyproject.toml
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet --editable ".$(EXTRAS)"
	touch $@
