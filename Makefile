# The entry point for every task. Each target installs what it needs into .deps/, then calls CMake.

export PATH := $(CURDIR)/.deps/tools:$(PATH)
JOBS ?= $(shell nproc)
PREFIX ?= /usr/local
SEEDS ?= 50
LIBRARIES := .deps/libraries/.installed
LINTERS := .deps/lint/.installed

.PHONY: all run test sanitize threads fuzz lint format docs bench assets recordings package install clean
.NOTPARALLEL:

all: build/build.ninja
	@cmake --build --preset release --target playhead tour embed

run: all
	@tools/install-system-packages display || true
	@tools/run-example

test: build/build.ninja
	@tools/install-system-packages window-tests || true
	@cmake --build --preset release
	@ctest --preset release --parallel $(JOBS)

sanitize: $(LIBRARIES)
	@tools/install-system-packages window-tests || true
	@cmake --preset sanitize $(CMAKE_OPTIONS) '-DPLAYHEAD_EXCLUDED_TESTS=$(EXCLUDE)'
	@cmake --build --preset sanitize
	@ctest --preset sanitize --parallel $(JOBS) $(if $(EXCLUDE),--exclude-regex '$(EXCLUDE)')

threads: build/threads/build.ninja
	@cmake --build --preset threads
	@ctest --preset threads --parallel $(JOBS)

fuzz: $(LIBRARIES)
	@cmake --preset sanitize $(CMAKE_OPTIONS) -DPLAYHEAD_EXCLUDED_TESTS=
	@cmake --build --preset sanitize
	@for seed in $$(seq $(SEEDS)); do echo "FUZZ_SEED=$$seed"; FUZZ_SEED=$$seed \
	  ctest --preset sanitize --parallel $(JOBS) --tests-regex '^(fuzz|faults)_' || exit 1; done

lint: build/build.ninja $(LINTERS)
	@tools/lint

format: $(LINTERS)
	@tools/lint --format

docs: build/build.ninja
	@cmake --build --preset release --target key_reference method_reference
	@build/tests/key_reference < docs/scene-files.md > build/scene-files.md
	@mv build/scene-files.md docs/scene-files.md
	@build/tests/method_reference < docs/protocol.md > build/protocol.md
	@mv build/protocol.md docs/protocol.md

bench: build/build.ninja
	@tools/install-system-packages benchmarks || true
	@cmake --build --preset release --target playhead bench
	@build/bin/bench --json build/bench.json $(ROW)

assets recordings: build/build.ninja
	@cmake --build --preset release --target $@

package: all
	@cmake --build --preset release --target package

install: all
	@cmake --install build --prefix "$(PREFIX)"

clean:
	rm -rf build

build/build.ninja: CMakePresets.json $(LIBRARIES)
	@cmake --preset release $(CMAKE_OPTIONS)

build/threads/build.ninja: CMakePresets.json $(LIBRARIES)
	@cmake --preset threads $(CMAKE_OPTIONS)

$(LIBRARIES): environment.yml
	@tools/install-environment .deps/libraries $< cmake ctest cpack ninja

$(LINTERS): tools/lint-environment.yml
	@tools/install-environment .deps/lint $< clang-format clang-tidy
