# make            builds what this machine allows, into build/
# make run        sets up, builds, and calibrates: [HOSTS=a,b[,c,d]] [BUDGET=seconds] [OUT=dir]
# make test       sets up, builds, and runs the tests: [ONLY=pattern]
# make test-long  runs the tests that take minutes each: [ONLY=pattern]
# make lint       runs the linters and the strict compiler check: [FILES=...]
# make benchmark  measures the speed and accuracy figures of docs/figures.md: [ONLY=pattern]

VERSION := $(shell sed -n 's/^Version: //p' analysis/DESCRIPTION)
BUILD ?= build
BIN := $(BUILD)/bin
LIB := $(BUILD)/lib/smpi-zoo

found = $(shell command -v $(1) 2>/dev/null)

# Debian points mpicc at Open MPI when both are installed. A loaded module comes before either.
MPICC ?= $(if $(and $(filter /usr/bin/% /bin/%,$(call found,mpicc)),$(call found,mpicc.mpich)),mpicc.mpich,mpicc)
MPIEXEC ?= $(subst mpicc,mpiexec,$(firstword $(MPICC)))
SMPICC ?= smpicc
CFLAGS ?= -O2 -g
GSL_LIBS ?= -lgsl -lgslcblas -lm
WARNINGS := -Wall -Wextra -Wconversion
C_OPTIONS := -std=c11 -D_GNU_SOURCE -DSZ_VERSION='"$(VERSION)"' -Ibench $(WARNINGS)

BENCH_SOURCES := $(filter-out %_test.c bench/spy/%,$(wildcard bench/*.c bench/*/*.c))
UNIT_TESTS := $(patsubst bench/%.c,$(BUILD)/tests/%,$(wildcard bench/*/*_test.c))
R_SOURCES := $(shell find analysis -type f -not -path 'analysis/tests/*')
SCRIPTS := $(wildcard calibrate/*.sh calibrate/*.R calibrate/srun-agent calibrate/commands/* calibrate/sbatch/* calibrate/testbed/*)

MEASURING := $(BIN)/smpi-zoo $(BIN)/smpi-zoo-bench $(LIB)/build.sh $(SCRIPTS:calibrate/%=$(LIB)/%)
SIMULATING := $(if $(call found,$(SMPICC)),$(BIN)/smpi-zoo-bench-smpi)
ANALYSING := $(if $(call found,R),$(LIB)/R/smpizoo/DESCRIPTION)

MAKEFLAGS += --no-print-directory
PARALLEL = $(if $(filter -j%,$(MAKEFLAGS)),,-j4)

.PHONY: all measuring unit-tests run test test-long lint benchmark clean always
.DELETE_ON_ERROR:
.SECONDARY:

all: measuring $(SIMULATING) $(ANALYSING)
	@$(if $(ANALYSING),:,echo "No R here: this build can measure, but not fit." >&2)
	@$(if $(SIMULATING),:,echo "No smpicc here: this build cannot validate." >&2)

measuring: $(MEASURING)

# Rewritten only when it changes, so that another MPI or other flags rebuild the benchmark.
$(LIB)/build.sh: always
	@mkdir -p $(@D)
	@printf '%s\n' '# $(MPICC) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS)' 'VERSION=$(VERSION)' \
	  "BUILT_MPIEXEC='$(MPIEXEC)'" >$@.new
	@cmp -s $@.new $@ && rm $@.new || mv $@.new $@

$(BUILD)/objects/real/%.o: %.c $(LIB)/build.sh
	@mkdir -p $(@D)
	$(MPICC) $(C_OPTIONS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/objects/simulated/%.o: %.c
	@mkdir -p $(@D)
	$(SMPICC) $(C_OPTIONS) $(CPPFLAGS) -O1 -MMD -MP -c $< -o $@

$(BIN)/smpi-zoo-bench: $(BENCH_SOURCES:%.c=$(BUILD)/objects/real/%.o)
	@mkdir -p $(@D)
	$(MPICC) $(CFLAGS) $(LDFLAGS) $^ $(GSL_LIBS) $(BENCH_LIBS) -o $@

$(BIN)/smpi-zoo-bench-smpi: $(BENCH_SOURCES:%.c=$(BUILD)/objects/simulated/%.o)
	@mkdir -p $(@D)
	$(SMPICC) $(LDFLAGS) $^ $(GSL_LIBS) -o $@

# An archive, so that each unit test links only what it calls.
$(BUILD)/objects/bench.a: $(filter-out %/bench/main.o,$(BENCH_SOURCES:%.c=$(BUILD)/objects/real/%.o))
	@rm -f $@ && $(AR) rcs $@ $^

$(BUILD)/tests/%: $(BUILD)/objects/real/bench/%.o $(BUILD)/objects/bench.a
	@mkdir -p $(@D)
	$(MPICC) $(CFLAGS) $(LDFLAGS) $^ $(GSL_LIBS) $(BENCH_LIBS) -lcmocka -o $@

unit-tests: $(UNIT_TESTS)

$(BIN)/smpi-zoo: calibrate/smpi-zoo
	@install -D $< $@

$(LIB)/%: calibrate/%
	@install -D $< $@

# From a copy, since R leaves its object files beside the sources.
$(LIB)/R/smpizoo/DESCRIPTION: $(R_SOURCES)
	@rm -rf $(BUILD)/objects/analysis && mkdir -p $(BUILD)/objects $(LIB)/R
	@cp -R analysis $(BUILD)/objects/
	@MAKEFLAGS= R CMD INSTALL --preclean -l $(LIB)/R $(BUILD)/objects/analysis >$(BUILD)/R.log 2>&1 || \
	  { cat $(BUILD)/R.log; echo "The R package did not build; \`make measuring\` needs no R."; exit 1; } >&2

# Parts with rules of their own. They add to `all`, `measuring` or BENCH_LIBS.
include $(wildcard bench/*/*.mk calibrate/*.mk)

-include $(wildcard $(BUILD)/objects/*/bench/*.d $(BUILD)/objects/*/bench/*/*.d)

# A second make builds, since the first looked for the tools before they were installed.
set_up = @calibrate/setup run $(1) && echo Building... >&2 && $(MAKE) -s $(PARALLEL) all $(2)

# Through the environment and unexpanded, so that neither make nor the shell acts on their text.
unexport HOSTS BUDGET OUT
run: export RUN_HOSTS := $(value HOSTS)
run: export RUN_BUDGET := $(value BUDGET)
run: export RUN_OUT := $(value OUT)
run:
	$(call set_up)
	@$(BIN)/smpi-zoo run $${RUN_HOSTS:+--hosts "$$RUN_HOSTS"} \
	  $${RUN_BUDGET:+--budget "$$RUN_BUDGET"} $${RUN_OUT:+-o "$$RUN_OUT"}

test:
	$(call set_up,test,unit-tests)
	@Rscript tests/run.R $(BUILD) quick $(ONLY)

test-long:
	$(call set_up,test long)
	@Rscript tests/run.R $(BUILD) long $(ONLY)

lint:
	$(call set_up,test lint)
	@.ci/lint $(BUILD) $(FILES)

benchmark:
	$(call set_up,test benchmark)
	@Rscript benchmarks/run.R $(BUILD) $(ONLY)

clean:
	rm -rf $(BUILD)
