# Everything installs into .venv, from the lock file.
PYTHON ?= python3
CORES ?= 2
export PATH := $(CURDIR)/.venv/bin:$(PATH)

.PHONY: demo test lint bench install lock

demo: install
	.venv/bin/snakemake --cores $(CORES)
	@echo "Open results/report.html"

# More processes than cores, since tests wait for Slurm, for servers and for the demo.
test: install lint
	.venv/bin/pytest --numprocesses $$(($(CORES) + 2)) --dist loadfile --no-loadscope-reorder

lint: install
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	.venv/bin/mypy
	.venv/bin/snakefmt --check Snakefile rules
	.venv/bin/snakemake --lint

bench: install
	PYTHONPATH=$(CURDIR)/workflow_tests .venv/bin/python -P -m benchmarks.run $(BENCH)

install: .venv/installed
	@sh resources/install_star.sh .venv
	@.venv/bin/python -m compileall -q scripts/coexact

.venv/installed: requirements.lock pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "coexact needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet "$$(grep '^uv==' requirements.lock)"
	.venv/bin/uv pip install --quiet --python .venv/bin/python --compile-bytecode --requirement requirements.lock --editable .
	touch $@

lock:
	.venv/bin/uv pip compile --quiet pyproject.toml --all-extras --universal --python-version 3.11 \
		--no-annotate --no-header --output-file requirements.lock
