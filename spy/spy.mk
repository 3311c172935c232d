# The spy: a preloaded library and a watcher, which link no MPI; a recorder for each MPI library;
# and the replayer, for SimGrid.

SPY := $(LIB)/spy
SPY_OBJECTS := $(BUILD)/objects/spy
SPY_LIBRARY := $(BUILD)/lib/libsmpi-zoo-spy.so
SPY_HEADERS := bench/core/usage.h bench/core/fail.h $(wildcard spy/*.h spy/*/*.h)
SPY_COMMON := bench/core/usage.c spy/calls.c spy/remark.c
spy_sources = $(filter-out %_test.c,$(wildcard spy/$(1)/*.c))
SPY_FLAGS = $(C_OPTIONS) $(CPPFLAGS) $(CFLAGS) -pthread
SPY_SHARED_FLAGS = $(SPY_FLAGS) -fPIC -fvisibility=hidden -fno-plt

# Debian's programs use either MPI, whichever this build measures with. A wrapper may be installed
# without its headers, and a cross build has no use for it.
compiles_mpi = $(shell [ "$$($(1) -dumpmachine)" = "$$($(CC) -dumpmachine)" ] && \
  $(1) -E -include mpi.h -x c /dev/null >/dev/null 2>&1 && echo $(2))
SPY_OTHER_MPIS := $(foreach mpi,mpich openmpi,\
  $(if $(filter-out $(call found,$(firstword $(MPICC))),$(call found,mpicc.$(mpi))),\
    $(call compiles_mpi,mpicc.$(mpi),$(mpi))))
SPY_RECORDERS := $(patsubst %,$(SPY)/recorder-%.so,default $(SPY_OTHER_MPIS))

measuring: $(SPY_LIBRARY) $(SPY)/watcher $(SPY_RECORDERS) $(BUILD)/include/smpi-zoo-spy.h
all: $(if $(SIMULATING),$(SPY)/replayer)

$(BUILD)/include/smpi-zoo-spy.h: spy/smpi-zoo-spy.h
	@install -D -m 644 $< $@

$(SPY_LIBRARY): $(call spy_sources,preload) $(SPY_COMMON) $(SPY_HEADERS)
	@mkdir -p $(@D)
	$(CC) $(SPY_SHARED_FLAGS) $(LDFLAGS) -shared -Wl,-soname,$(@F) $(filter %.c,$^) -ldl -o $@

$(SPY)/watcher: $(call spy_sources,watcher) bench/core/usage_rows.c bench/core/fail.c $(SPY_COMMON) $(SPY_HEADERS)
	@mkdir -p $(@D)
	$(CC) $(SPY_FLAGS) $(LDFLAGS) $(filter %.c,$^) -o $@

# Compiled as one unit, so that the steps of a call are inlined into each other. Linked without the
# MPI library: a recorder must find the program's, and never bring in a second one.
$(SPY)/recorder-%.so: $(call spy_sources,recorder) $(SPY_COMMON) $(SPY_HEADERS) $(LIB)/build.sh
	@mkdir -p $(@D) $(SPY_OBJECTS)
	@printf '#include "%s"\n' $(filter %.c,$^) >$(SPY_OBJECTS)/$*.c
	$(if $(filter default,$*),$(MPICC),mpicc.$*) $(SPY_SHARED_FLAGS) -c $(SPY_OBJECTS)/$*.c -o $(SPY_OBJECTS)/$*.o
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -pthread $(SPY_OBJECTS)/$*.o -o $@

$(SPY)/replayer: $(call spy_sources,replayer) spy/recorder/table.c spy/calls.c \
  bench/core/fail.c $(SPY_HEADERS)
	@mkdir -p $(@D)
	$(SMPICC) $(C_OPTIONS) $(CPPFLAGS) -O1 $(LDFLAGS) $(filter %.c,$^) -o $@

$(BUILD)/tests/recorder/table_test: spy/recorder/table.c
$(BUILD)/tests/replayer/chains_test: spy/replayer/chains.c
$(BUILD)/tests/%: spy/%.c $(SPY_HEADERS)
	@mkdir -p $(@D)
	$(MPICC) $(SPY_FLAGS) $(LDFLAGS) $(filter %.c,$^) -lcmocka $(LDLIBS) -o $@
