# make            builds what this machine allows, into build/
# make run        sets up, builds, and calibrates: [HOSTS=a,b[,c,d]] [BUDGET=seconds] [OUT=dir]
# make test       sets up, builds, and runs the tests: [ONLY=pattern]
# make test-long  runs the tests that take minutes each: [ONLY=pattern]
# make lint       runs the linters and the strict compiler check: [FILES=...]
# make benchmark  measures the speed and accuracy figures of docs/figures.md: [ONLY=pattern]
# make measuring  builds only what measures, which needs just MPI and GSL
# make install    installs the build; so does install-measuring: [PREFIX=dir] [DESTDIR=dir]
# make uninstall  removes what install put there: [PREFIX=dir] [DESTDIR=dir]
# make dist       packs the sources: [DIST=file]
# It honours CC, MPICC, MPIEXEC, MPIS, CPPFLAGS, CFLAGS, LDFLAGS and LDLIBS: docs/reference/install.md.

VERSION := $(shell sed -n 's/^Version: //p' analysis/DESCRIPTION)
BUILD ?= build
BIN := $(BUILD)/bin
LIB := $(BUILD)/lib/smpi-zoo

found = $(shell command -v $(1) 2>/dev/null)

# `make install` installs what `make` built, even if the compilers and flags are not repeated.
ifneq ($(filter install%,$(MAKECMDGOALS)),)
ifeq ($(findstring command,$(origin MPICC) $(origin CC)),)
-include $(BUILD)/settings.mk
endif
endif

# CC is either MPI's wrapper, or the compiler that the wrapper should call.
ifneq ($(origin CC),default)
ifneq ($(filter mpi%,$(notdir $(firstword $(CC)))),)
MPICC ?= $(CC)
else
export MPICH_CC := $(CC)
export OMPI_CC := $(CC)
export I_MPI_CC := $(CC)
endif
endif

# Debian points mpicc at Open MPI when both are installed. A loaded module comes before either.
MPICC ?= $(if $(and $(filter /usr/bin/% /bin/%,$(call found,mpicc)),$(call found,mpicc.mpich)),mpicc.mpich,mpicc)
# The launcher beside the wrapper, by its full path: a later PATH may lead to another MPI.
WRAPPER := $(call found,$(firstword $(MPICC)))
launcher_name = $(patsubst mpicc%,mpiexec%,$(or $(filter mpicc%,$(notdir $(1))),mpicc))
launcher_beside = $(or $(if $(filter mpi%,$(notdir $(1))),$(wildcard $(dir $(1))$(launcher_name))),$(launcher_name))
MPIEXEC ?= $(call launcher_beside,$(WRAPPER))
# Not every wrapper records where its library is, and a remote rank may start without the module.
rpath_of = $(patsubst -L%,-Xlinker -rpath=%,$(filter-out -L/usr/lib%,$(filter -L%,$(shell $(1) -show 2>/dev/null))))
MPI_RPATH = $(call rpath_of,$(MPICC))
SMPICC ?= smpicc
CFLAGS ?= -O2 -g
GSL_LIBS ?= -lgsl -lgslcblas -lm
WARNINGS := -Wall -Wextra -Wconversion
C_OPTIONS := -std=c11 -D_GNU_SOURCE -DSZ_VERSION='"$(VERSION)"' -I. -Ibench $(WARNINGS)

# links HEADER FUNCTION LIBRARIES: yes or no. It is the one test that also holds for a cross-compiler.
links = $(shell program=$$(mktemp) && echo 'void *volatile found = $(2); int main(void) { return !found; }' | \
  $(MPICC) $(CPPFLAGS) $(LDFLAGS) -include $(1) -x c - -x none $(3) -o "$$program" \
  >/dev/null 2>&1 && echo yes || echo no; rm -f "$$program")

BENCH_SOURCES := $(filter-out %_test.c bench/route/%,$(wildcard bench/*.c bench/*/*.c common/*.c))
UNIT_TESTS := $(patsubst bench/%.c,$(BUILD)/tests/%,$(wildcard bench/*/*_test.c)) \
  $(patsubst spy/%.c,$(BUILD)/tests/%,$(wildcard spy/*/*_test.c)) \
  $(patsubst runtime/%.c,$(BUILD)/tests/%,$(wildcard runtime/*/*_test.c))
R_SOURCES := $(shell find -L analysis -type f -not -path 'analysis/tests/*')
SCRIPTS := $(wildcard calibrate/*.sh calibrate/*.R calibrate/srun-agent calibrate/hold-folder calibrate/commands/* calibrate/sbatch/* calibrate/testbed/*)

MEASURING := $(BIN)/smpi-zoo $(BIN)/smpi-zoo-bench $(LIB)/build.sh $(LIB)/hostfile.awk $(SCRIPTS:calibrate/%=$(LIB)/%)
TARGET := $(firstword $(subst -, ,$(shell $(MPICC) -dumpmachine 2>/dev/null)))
IS_CROSS := $(filter-out $(firstword $(subst -, ,$(shell cc -dumpmachine 2>/dev/null || uname -m))),$(TARGET))
SIMULATING := $(if $(IS_CROSS),,$(if $(call found,$(SMPICC)),$(BIN)/smpi-zoo-bench-smpi))
R_PACKAGE := $(LIB)/R/smpizoo/DESCRIPTION
# Asked only until the package is built, since R is slow to start.
R_LACKS := $(if $(call found,R),$(if $(wildcard $(R_PACKAGE)),,$(shell Rscript calibrate/lacking.R analysis/DESCRIPTION)),R)
ANALYSING := $(if $(IS_CROSS)$(R_LACKS),,$(R_PACKAGE))

MAKEFLAGS += --no-print-directory
PARALLEL = $(if $(filter -j%,$(MAKEFLAGS)),,-j4)

.PHONY: all measuring unit-tests run test test-long lint benchmark clean always
.DELETE_ON_ERROR:
.SECONDARY:

all: measuring $(SIMULATING) $(ANALYSING)
ifdef IS_CROSS
	@echo "Built for $(TARGET): this build measures there; fit with a build for this machine." >&2
else
	@$(if $(ANALYSING),:,echo "This build can measure, but not fit. It lacks: $(R_LACKS)" >&2)
	@$(if $(SIMULATING),:,echo "No smpicc here: this build cannot validate." >&2)
endif

measuring: $(MEASURING)

define newline


endef
SAVED := $(if $(filter default,$(origin CC)),,CC) CPPFLAGS CFLAGS LDFLAGS LDLIBS GSL_LIBS PCAP HWLOC OTF2 MPIS
$(LIB)/build.sh: export SETTINGS = $(foreach name,$(SAVED),$(name) = $(value $(name))$(newline))

# Rewritten only when it changes, so that another MPI or other flags rebuild the benchmark.
$(LIB)/build.sh: always
	@test -n "$(WRAPPER)" || { echo "Cannot find $(MPICC): load an MPI module, or set MPICC." >&2; exit 1; }
	@mkdir -p $(@D)
	@printf '%s\n' "MPICC = $(WRAPPER) $(wordlist 2,99,$(MPICC))" "MPIEXEC = $(MPIEXEC)" "$$SETTINGS" | \
	  sed 's/^ *//; s/ *$$//; /^$$/d' >$(BUILD)/settings.mk
	@{ sed 's/^/# /' $(BUILD)/settings.mk; echo "VERSION=$(VERSION) BUILT_MPIEXEC='$(MPIEXEC)'"; } >$@.new
	@cmp -s $@.new $@ && rm $@.new || mv $@.new $@

$(BUILD)/objects/real/%.o: %.c $(LIB)/build.sh
	@mkdir -p $(@D)
	$(MPICC) $(C_OPTIONS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/objects/simulated/%.o: %.c
	@mkdir -p $(@D)
	$(SMPICC) $(C_OPTIONS) $(CPPFLAGS) -O1 -MMD -MP -c $< -o $@

$(BIN)/smpi-zoo-bench: $(BENCH_SOURCES:%.c=$(BUILD)/objects/real/%.o)
	@mkdir -p $(@D)
	$(MPICC) $(CFLAGS) $(LDFLAGS) $(MPI_RPATH) $^ $(GSL_LIBS) $(BENCH_LIBS) $(LDLIBS) -o $@

$(BIN)/smpi-zoo-bench-smpi: $(BENCH_SOURCES:%.c=$(BUILD)/objects/simulated/%.o)
	@mkdir -p $(@D)
	$(SMPICC) $(LDFLAGS) $^ $(GSL_LIBS) -o $@

# An archive, so that each unit test links only what it calls.
$(BUILD)/objects/bench.a: $(filter-out %/bench/main.o,$(BENCH_SOURCES:%.c=$(BUILD)/objects/real/%.o))
	@rm -f $@ && $(AR) rcs $@ $^

$(BUILD)/tests/%: $(BUILD)/objects/real/bench/%.o $(BUILD)/objects/bench.a
	@mkdir -p $(@D)
	$(MPICC) $(CFLAGS) $(LDFLAGS) $(MPI_RPATH) $^ $(GSL_LIBS) $(BENCH_LIBS) -lcmocka $(LDLIBS) -o $@

unit-tests: $(UNIT_TESTS)

$(BIN)/smpi-zoo: calibrate/smpi-zoo
	@install -D $< $@

$(LIB)/%: calibrate/%
	@install -D $< $@

$(LIB)/hostfile.awk: analysis/inst/hostfile.awk
	@install -D -m 644 $< $@

# From a copy, since R leaves its object files beside the sources.
$(R_PACKAGE): $(R_SOURCES)
	@rm -rf $(BUILD)/objects/analysis && mkdir -p $(BUILD)/objects $(LIB)/R
	@cp -RL analysis $(BUILD)/objects/
	@MAKEFLAGS= R CMD INSTALL --preclean --no-lock -l $(LIB)/R $(BUILD)/objects/analysis >$(BUILD)/R.log 2>&1 || \
	  { cat $(BUILD)/R.log; echo "The R package did not build; \`make measuring\` needs no R."; exit 1; } >&2

# Parts with rules of their own. They add to `all`, `measuring` or BENCH_LIBS.
include $(wildcard bench/*.mk bench/*/*.mk runtime/*.mk calibrate/*.mk) spy/spy.mk

-include $(wildcard $(BUILD)/objects/*/bench/*.d $(BUILD)/objects/*/bench/*/*.d $(BUILD)/objects/*/common/*.d)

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
	@Rscript tests/run.R $(BUILD) quick '$(ONLY)'

test-long:
	$(call set_up,test long)
	@Rscript tests/run.R $(BUILD) long '$(ONLY)'

lint:
	$(call set_up,test lint)
	@.ci/lint $(BUILD) $(FILES)

benchmark:
	$(call set_up,test benchmark)
	@Rscript tests/benchmarks/run.R $(BUILD) '$(ONLY)'

clean:
	rm -rf $(BUILD)
