# The ping-pong that times one route of any platform in SimGrid. It is a program of its own.

all: $(if $(SIMULATING),$(BIN)/smpi-zoo-pingpong-smpi)

$(BIN)/smpi-zoo-pingpong-smpi: $(BUILD)/objects/simulated/bench/route/pingpong.o
	@mkdir -p $(@D)
	$(SMPICC) $(LDFLAGS) $^ -o $@
