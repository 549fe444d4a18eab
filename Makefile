# `make demo`, `make test` and `make sitl` do all the set-up that they need, in .venv/.
PYTHON ?= $(shell for name in python$$(cat .python-version) python3; do $$name -V >/dev/null 2>&1 && echo $$name && break; done)
VENV := .venv
BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c dev/constraints.txt
PYTEST := ROS_PYTHON_CHECK_FIELDS=1 $(BIN)/python -m pytest
LIVE_TESTS := test/nodes test/report/test_ros_listener.py test/sim/test_px4_sitl.py
MESSAGES := $(VENV)/.px4_msgs $(VENV)/.tf2_msgs
CONDA ?= $(firstword $(foreach tool,micromamba mamba conda,$(shell command -v $(tool))))
GAZEBO := $(CURDIR)/.venv/gazebo
SITL_FLIGHT ?= --seed 3 --height 12 --fault walker --report out/sitl

.PHONY: demo test lint setup sitl

demo: setup
	$(BIN)/slz sim --ros --seed 3 --report out/demo

# Tests that run in real time get the cores to themselves.
test: $(VENV)/.tools
	$(PYTEST) -n 2 --dist loadfile $(addprefix --ignore=,$(LIVE_TESTS))
	$(PYTEST) $(LIVE_TESTS)

lint: $(VENV)/.tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy
	for file in launch/*.py; do $(BIN)/mypy $$file || exit 1; done

# Gazebo's Python modules need its own Python, so that gets a second copy of the stack.
sitl: $(GAZEBO)/bin/gz
	$(MAKE) setup VENV=.venv/sitl PYTHON=$(GAZEBO)/bin/python VENV_FLAGS=--system-site-packages EXTRAS='[mavlink]'
	$(CONDA) run -p $(GAZEBO) .venv/sitl/bin/slz sim --gazebo $(SITL_FLIGHT)

$(GAZEBO)/bin/gz:
	$(if $(CONDA),,$(error Gazebo comes from conda-forge: install micromamba, mamba or conda))
	$(CONDA) create -y -q -p $(GAZEBO) --override-channels -c conda-forge --file dev/gazebo.txt

setup: $(VENV)/.stack $(MESSAGES)

$(VENV)/.stack: setup.py requirements.txt dev/ros.txt dev/constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV_FLAGS) $(VENV)
	@echo "Installing ROS 2 and the stack into $(VENV)/"
	$(PIP) -r dev/ros.txt -e '.$(EXTRAS)'
	@touch $@

$(MESSAGES): $(VENV)/.%: dev/build_messages.py $(wildcard dev/*_msgs/*.* dev/*_msgs/msg/*) | $(VENV)/.stack
	$(BIN)/python dev/build_messages.py $*
	@touch $@

$(VENV)/.tools: dev/tools.txt $(VENV)/.stack $(MESSAGES)
	$(PIP) -r dev/tools.txt -e '.[train,tensorrt,mavlink,bench]'
	@touch $@
