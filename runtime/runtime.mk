# The runtime, which smpirun preloads; and the sources of all that runs inside SimGrid, from which
# R builds it again for another SimGrid than this one.

RUNTIME_SOURCES := $(shell find runtime common -type f)
RUNTIME_OBJECTS := $(BUILD)/objects/runtime
SIMGRID_STAMP := $(LIB)/simgrid-version

all: $(LIB)/sources.tar
all: $(if $(and $(SIMULATING),$(call found,$(firstword $(CXX)))),$(LIB)/runtime/runtime.so)

$(LIB)/sources.tar: Makefile analysis/DESCRIPTION $(RUNTIME_SOURCES) \
  $(shell find bench spy -type f -not -name '*_test.c') $(LIB)/build.sh
	@tar -cf $@ $(filter-out $(LIB)/build.sh,$^) -C $(BUILD) settings.mk

# Rewritten only when it changes.
$(SIMGRID_STAMP): always
	@mkdir -p $(@D) && smpirun -version >$@.new
	@cmp -s $@.new $@ && rm $@.new || mv $@.new $@

$(patsubst %.c,$(BUILD)/objects/simulated/%.o,$(BENCH_SOURCES) bench/route/pingpong.c): $(SIMGRID_STAMP)
$(LIB)/spy/replayer $(LIB)/spy/simulated-recorder.so: $(SIMGRID_STAMP)

# By a relative path, since make cannot take one with a space.
$(LIB)/runtime/runtime.so: $(RUNTIME_SOURCES) $(SIMGRID_STAMP)
	@$(if $(filter $(SIMGRID_STAMP),$?),rm -rf $(RUNTIME_OBJECTS) &&) mkdir -p $(@D) $(RUNTIME_OBJECTS)
	$(MAKE) -C runtime OUT=$$(realpath --relative-to=runtime $(RUNTIME_OBJECTS)) SMPICC=$(SMPICC)
	@cp $(RUNTIME_OBJECTS)/runtime.so $(@D)

all: $(BUILD)/include/smpi-zoo-mpi.h

$(BUILD)/include/smpi-zoo-mpi.h: runtime/mpi/smpi-zoo-mpi.h
	@install -D -m 644 $< $@

$(patsubst runtime/%.c,$(BUILD)/tests/%,$(wildcard runtime/*/*_test.c)): \
  $(BUILD)/tests/%_test: runtime/%_test.c runtime/%.c common/fail.c
	@mkdir -p $(@D)
	$(MPICC) $(C_OPTIONS) -Iruntime $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) $^ -lcmocka -lm -o $@
