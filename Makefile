# make            builds what this machine allows, into build/
# make run        sets up, builds, and calibrates: [HOSTS=a,b[,c,d]] [BUDGET=seconds] [OUT=dir]
# make test       sets up, builds, and runs the tests
# make lint       runs the linters and the strict compiler check
# make benchmark  measures the speed and accuracy figures of docs/figures.md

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

BENCH_SOURCES := $(filter-out %_test.c,$(wildcard bench/*.c bench/*/*.c))
R_SOURCES := $(wildcard analysis/DESCRIPTION analysis/NAMESPACE analysis/R/* analysis/src/*.c)
SCRIPTS := $(wildcard calibrate/*.sh calibrate/*.R calibrate/commands/* calibrate/testbed/*)

MEASURING := $(BIN)/smpi-zoo $(BIN)/smpi-zoo-bench $(LIB)/build.sh $(SCRIPTS:calibrate/%=$(LIB)/%)
SIMULATING := $(if $(call found,$(SMPICC)),$(BIN)/smpi-zoo-bench-smpi)
ANALYSING := $(if $(call found,R),$(LIB)/R/smpizoo/DESCRIPTION)

MAKEFLAGS += --no-print-directory
PARALLEL = $(if $(filter -j%,$(MAKEFLAGS)),,-j4)

.PHONY: all measuring run test lint benchmark clean always
.DELETE_ON_ERROR:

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
	$(MPICC) $(CFLAGS) $(LDFLAGS) $^ $(GSL_LIBS) -o $@

$(BIN)/smpi-zoo-bench-smpi: $(BENCH_SOURCES:%.c=$(BUILD)/objects/simulated/%.o)
	@mkdir -p $(@D)
	$(SMPICC) $(LDFLAGS) $^ $(GSL_LIBS) -o $@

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

-include $(wildcard $(BUILD)/objects/*/bench/*.d $(BUILD)/objects/*/bench/*/*.d)

# A second make builds, since the first looked for the tools before they were installed.
set_up = @calibrate/setup run $(1) && echo Building... >&2 && $(MAKE) -s $(PARALLEL) all

# Through the environment and unexpanded, so that neither make nor the shell acts on their text.
unexport HOSTS BUDGET OUT
run: export RUN_HOSTS := $(value HOSTS)
run: export RUN_BUDGET := $(value BUDGET)
run: export RUN_OUT := $(value OUT)
run:
	$(call set_up)
	@$(BIN)/smpi-zoo run $${RUN_HOSTS:+--hosts "$$RUN_HOSTS"} \
	  $${RUN_BUDGET:+--budget "$$RUN_BUDGET"} $${RUN_OUT:+-o "$$RUN_OUT"}

clean:
	rm -rf $(BUILD)
