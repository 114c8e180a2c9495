PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.installed
TAGGER := .venv/.tagger

.PHONY: run test lint wheel install tagger lock

run: $(READY)
	$(BIN)/atebench run experiment=demo

# Two workers of one thread each are faster than one of two.
test: $(READY) $(TAGGER)
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist worksteal

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

wheel:
	rm -rf dist
	$(PYTHON) -m pip wheel --quiet --no-deps --wheel-dir dist .

install: $(READY)

tagger: $(TAGGER)

$(READY): pyproject.toml requirements.lock
	@$(PYTHON) -c 'import sys; sys.exit(0 if (3, 11) <= sys.version_info < (3, 14) else "atebench needs Python 3.11 to 3.13: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-compile --constraint requirements.lock --editable '.[dev]'
	touch $@

# spaCy's English tagger is not on PyPI. It comes from conda-forge if micromamba is at hand, or else from its makers.
$(TAGGER): $(READY)
	if command -v micromamba >/dev/null; then \
		micromamba create --yes --quiet --no-deps --prefix "$$PWD/.venv/conda" --channel conda-forge spacy-model-en_core_web_sm=3.8 && \
		find .venv/conda -maxdepth 4 -type d \( -name en_core_web_sm -o -name 'en_core_web_sm-*.dist-info' \) \
			-exec cp -R {} .venv/lib/python3.*/site-packages \; ; \
	else $(BIN)/python -m spacy download en_core_web_sm; fi
	touch $@

# Pin what is installed in .venv. Build tags such as +cpu are dropped, so that every platform finds its own torch.
lock:
	$(BIN)/pip list --format freeze --exclude-editable | grep -viE '^(en.core.web|pip=|setuptools=)' | sed 's/+[a-z0-9.]*$$//' > requirements.lock
