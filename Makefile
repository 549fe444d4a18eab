# `make demo` and `make test` do all the set-up that they need, in .venv/.
PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c dev/constraints.txt

.PHONY: demo test lint setup

demo: setup
	$(BIN)/slz sim --ros --seed 3 --report out/demo

test: .venv/.tools
	ROS_PYTHON_CHECK_FIELDS=1 $(BIN)/python -m pytest

lint: .venv/.tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	for file in launch/*.py; do $(BIN)/mypy $$file || exit 1; done

setup: .venv/.stack .venv/.messages

.venv/.stack: setup.py requirements.txt dev/ros.txt dev/constraints.txt
	$(PYTHON) -m venv .venv
	@echo "Installing ROS 2 and the stack into .venv/"
	$(PIP) -r dev/ros.txt -e .
	@touch $@

.venv/.messages: dev/build_px4_msgs.py $(wildcard dev/px4_msgs/*.* dev/px4_msgs/msg/*) | .venv/.stack
	$(BIN)/python dev/build_px4_msgs.py
	@touch $@

.venv/.tools: dev/tools.txt .venv/.stack .venv/.messages
	$(PIP) -r dev/tools.txt -e '.[train,tensorrt,mavlink,bench]'
	@touch $@
