# Each target installs what it lacks: Debian packages, and Python packages in .venv.
PYTHON ?= python3
BUILD := build/release
VENV := .venv/bin
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
export PATH := $(CURDIR)/$(BUILD)/bin:$(PATH)

.PHONY: demo test build sanitize fuzz packages check-packages lint format benchmark experiments clean
.DELETE_ON_ERROR:

demo: build
	wasserfit fit examples/breast_cancer_train.csv --target diagnosis -o build/breast_cancer.json
	wasserfit evaluate build/breast_cancer.json examples/breast_cancer_test.csv
	$(VENV)/python examples/breast_cancer.py
	wasserfit audit build/breast_cancer.json examples/breast_cancer_test.csv --report build/audit.html
	@echo; echo 'To go on: . $(VENV)/activate, then `wasserfit --help` or `import wasserfit`.'

# With TORCH=ON it installs PyTorch too, whose tests are otherwise skipped.
test: .venv/test.done
	@scripts/install_packages libgtest-dev locales $(if $(filter x86_64,$(shell uname -m)),qemu-user)
	@$(MAKE) --no-print-directory -j 2 build $(if $(TORCH),.venv/torch.done) TESTS=ON
	ctest --test-dir $(BUILD) --output-on-failure
	$(VENV)/python -m pytest -q --numprocesses $(JOBS) --maxprocesses 4 --dist loadfile

# Afterwards the virtual environment has both the package and the command. UNITY=ON is quicker for
# a first build, and slower for later ones.
build: .venv/build.done
	cmake -S . -B $(BUILD) -G Ninja --log-level=WARNING -DWASSERFIT_PYTHON=ON \
	  -DWASSERFIT_UNITY=$(or $(UNITY),OFF) $(if $(TESTS),-DWASSERFIT_TESTS=ON) -DPython_EXECUTABLE=$(CURDIR)/$(VENV)/python
	cmake --build $(BUILD) --parallel $(JOBS)
	@echo "$(CURDIR)/$(BUILD)/python" > "$$($(VENV)/python -c 'import site; print(site.getsitepackages()[0])')/wasserfit.pth"
	@ln -sf ../../$(BUILD)/bin/wasserfit $(VENV)/wasserfit

sanitize: .venv/test.done
	@scripts/install_packages libgtest-dev
	cmake -S . -B build/sanitize -G Ninja --log-level=WARNING -DWASSERFIT_SANITIZE=ON \
	  -DWASSERFIT_UNITY=ON -DWASSERFIT_TESTS=ON -DCMAKE_BUILD_TYPE=Sanitize -DCMAKE_CXX_FLAGS="-O1 -g1"
	cmake --build build/sanitize --parallel $(JOBS) \
	  --target wasserfit_tests quick_start fuzz_table fuzz_libsvm fuzz_model
	ctest --test-dir build/sanitize --output-on-failure

# SECONDS for each target, from the seeds and from what earlier runs found.
fuzz: .venv/build.done
	@scripts/install_packages clang libclang-rt-dev libomp-dev
	cmake -S . -B build/fuzz -G Ninja --log-level=WARNING -DCMAKE_CXX_COMPILER=clang++ \
	  -DWASSERFIT_FUZZ=ON -DWASSERFIT_SANITIZE=ON -DCMAKE_BUILD_TYPE=Sanitize -DCMAKE_CXX_FLAGS="-O1 -g1"
	cmake --build build/fuzz --parallel $(JOBS) --target fuzz_table fuzz_libsvm fuzz_model
	cd build/fuzz && for name in table libsvm model; do mkdir -p corpus/$$name && \
	  tests/fuzz/fuzz_$$name -max_total_time=$(or $(SECONDS),600) -timeout=20 -max_len=4096 \
	    corpus/$$name $(CURDIR)/tests/fuzz/seeds/$$name || exit; done

# An sdist, the wheel built from it, a .deb and a tarball, in build/packages.
packages: build .venv/package.done
	@scripts/install_packages dpkg-dev file
	rm -rf build/packages
	$(VENV)/python -m build --outdir build/packages > build/packages.log || { cat build/packages.log; false; }
	cpack --config $(BUILD)/CPackConfig.cmake -B build/packages

check-packages: packages
	scripts/check_packages build/packages

CPP_FILES = $(shell find include src cli python tests examples benchmarks -name '*.[ch]pp')

lint: .venv/lint.done
	@scripts/install_packages clang-format clang-tidy libomp-dev libgtest-dev
	cmake -S . -B build/lint -G Ninja --log-level=WARNING -DWASSERFIT_UNITY=ON -DWASSERFIT_TESTS=ON \
	  -DWASSERFIT_PYTHON=ON -DPython_EXECUTABLE=$(CURDIR)/$(VENV)/python
	clang-format --dry-run --Werror $(CPP_FILES)
	$(VENV)/ruff check
	$(VENV)/ruff format --check
	$(VENV)/mypy
	sed -n 's/^ *"file": "\(.*\)".*/\1/p' build/lint/compile_commands.json | grep -v /site-packages/ | \
	  sort -u | xargs -d '\n' -P $(JOBS) -n 1 clang-tidy --quiet --config-file=.clang-tidy -p build/lint

format: .venv/lint.done
	@scripts/install_packages clang-format
	clang-format -i $(CPP_FILES)
	$(VENV)/ruff format
	$(VENV)/ruff check --fix

DATA_FOLDER = $(or $(DATA),$(error give the data's folder as DATA=DIR))

benchmark: build .venv/benchmark.done
	@scripts/install_packages liblinear-tools
	cmake --build $(BUILD) --target time_library
	$(VENV)/python benchmarks/run.py --data $(DATA_FOLDER) $(if $(ONLY),--only $(ONLY)) --write docs/performance.md

experiments: build .venv/experiment.done
	@scripts/install_packages dataset-fashion-mnist
	for name in figure1 table1 table2 figure2 figure3 does_it_help; do \
	  $(VENV)/python experiments/$$name.py --data $(DATA_FOLDER) --out docs || exit; done
	$(VENV)/python experiments/table3.py --data $(DATA_FOLDER) --out docs \
	  --fashion /usr/share/datasets/fashion-mnist

clean:
	rm -rf build .venv

.venv/build.done: pyproject.toml
	@scripts/install_packages g++ cmake ninja-build libeigen3-dev nlohmann-json3-dev libcli11-dev \
	  libfmt-dev zlib1g-dev libcsv-dev python3-dev python3-venv
	$(PYTHON) -m venv .venv
	$(VENV)/python -m pip install -q --upgrade "pip>=25.1" nanobind scikit-learn
	@touch $@

.PRECIOUS: .venv/%.done
.venv/%.done: .venv/build.done
	$(VENV)/python -m pip install -q --group $*
	@touch $@
