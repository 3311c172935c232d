# The spy: a preloaded library and a watcher, which link no MPI; a recorder for each MPI library;
# and the replayer, for SimGrid.

SPY := $(LIB)/spy
SPY_OBJECTS := $(BUILD)/objects/spy
SPY_LIBRARY := $(BUILD)/lib/libsmpi-zoo-spy.so
SPY_HEADERS := $(wildcard common/*.h spy/*.h spy/*/*.h)
SPY_COMMON := common/usage.c common/mpi_calls.c spy/remark.c
spy_sources = $(filter-out %_test.c spy/recorder/transcript%,$(wildcard spy/$(1)/*.c))
TRANSCRIBING := $(addprefix spy/recorder/,transcript.c transcript_files.c booking.c recorder.c) common/handle_table.c \
  common/mpi_calls.c common/fail.c
SPY_FLAGS = $(C_OPTIONS) $(CPPFLAGS) $(CFLAGS) -pthread
SPY_SHARED_FLAGS = $(SPY_FLAGS) -fPIC -fvisibility=hidden -fno-plt

# Programs may use any of the MPI libraries, whichever this build measures with.
SPY_RECORDERS := $(patsubst %,$(SPY)/recorder-%.so,default $(OTHER_MPIS))

measuring: $(SPY_LIBRARY) $(SPY)/watcher $(SPY_RECORDERS) $(BUILD)/include/smpi-zoo-spy.h
all: $(if $(SIMULATING),$(SPY)/replayer $(SPY)/simulated-recorder.so)

# Other tools' formats. OTF2=no builds without that library; the function that is tried came with its version 3.
OTF2_LIBS ?= -lotf2 -lm
ifndef OTF2
OTF2 := $(call links,otf2/otf2.h,OTF2_GlobalDefWriter_WriteInterComm,$(OTF2_LIBS))
endif
LOG_READING := spy/watcher/log.c spy/watcher/text.c spy/remark.c spy/replayer/trace.c
all: $(SPY)/paje $(if $(filter yes,$(OTF2)),$(SPY)/otf2)

$(SPY)/paje: $(call spy_sources,paje) $(LOG_READING) common/handle_table.c common/mpi_calls.c common/fail.c $(SPY_HEADERS)
	@mkdir -p $(@D)
	$(CC) $(SPY_FLAGS) $(LDFLAGS) $(filter %.c,$^) -o $@

$(SPY)/otf2: $(call spy_sources,otf2) $(LOG_READING) $(TRANSCRIBING) $(SPY_HEADERS)
	@mkdir -p $(@D)
	$(CC) $(SPY_FLAGS) -DSZ_TRANSCRIBING $(LDFLAGS) $(filter %.c,$^) $(OTF2_LIBS) -o $@

$(BUILD)/include/smpi-zoo-spy.h: spy/smpi-zoo-spy.h
	@install -D -m 644 $< $@

$(SPY_LIBRARY): $(call spy_sources,preload) $(SPY_COMMON) $(SPY_HEADERS)
	@mkdir -p $(@D)
	$(CC) $(SPY_SHARED_FLAGS) $(LDFLAGS) -shared -Wl,-soname,$(@F) $(filter %.c,$^) -ldl -o $@

$(SPY)/watcher: $(call spy_sources,watcher) common/usage_rows.c common/fail.c $(SPY_COMMON) $(SPY_HEADERS)
	@mkdir -p $(@D)
	$(CC) $(SPY_FLAGS) $(LDFLAGS) $(filter %.c,$^) -o $@

# Compiled as one unit, so that the steps of a call are inlined into each other. Linked without the
# MPI library: a recorder must find the program's, and never bring in a second one.
$(SPY)/recorder-%.so: $(call spy_sources,recorder) common/shape.c common/handle_table.c \
  $(SPY_COMMON) $(SPY_HEADERS) $(LIB)/build.sh
	@mkdir -p $(@D) $(SPY_OBJECTS)
	@printf '#include "%s"\n' $(filter %.c,$^) >$(SPY_OBJECTS)/$*.c
	$(if $(filter default,$*),$(MPICC),$(call wrapper_of,$*)) $(SPY_SHARED_FLAGS) -c $(SPY_OBJECTS)/$*.c -o $(SPY_OBJECTS)/$*.o
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -pthread $(SPY_OBJECTS)/$*.o -o $@

# Without smpicc's macros, which would replace malloc and the clock.
$(SPY)/simulated-recorder.so: $(call spy_sources,simulated) $(TRANSCRIBING) common/shape.c $(SPY_HEADERS) \
  $(addprefix spy/recorder/,collectives.c communicators.c datatypes.c one_sided.c point_to_point.c requests.c)
	@mkdir -p $(@D)
	$(SMPICC) $(C_OPTIONS) $(CPPFLAGS) -DSMPI_HELPERS_H -DSZ_TRANSCRIBING -O1 -fvisibility=hidden $(LDFLAGS) \
	  $(filter %.c,$^) -o $@

$(SPY)/replayer: $(call spy_sources,replayer) $(TRANSCRIBING) common/shape.c $(SPY_HEADERS)
	@mkdir -p $(@D)
	$(SMPICC) $(C_OPTIONS) $(CPPFLAGS) -DSMPI_NO_OVERRIDE_MALLOC -DSZ_TRANSCRIBING -O2 $(LDFLAGS) $(filter %.c,$^) -o $@

$(BUILD)/tests/recorder/files_test: spy/recorder/files.c spy/recorder/recorder.c spy/remark.c \
  spy/watcher/log.c spy/watcher/text.c common/fail.c
$(BUILD)/tests/recorder/table_test: common/handle_table.c
$(BUILD)/tests/replayer/trace_test: spy/replayer/trace.c common/handle_table.c common/fail.c \
  common/mpi_calls.c
$(BUILD)/tests/%: spy/%.c $(SPY_HEADERS)
	@mkdir -p $(@D)
	$(MPICC) $(SPY_FLAGS) $(LDFLAGS) $(filter %.c,$^) -lcmocka $(LDLIBS) -o $@
