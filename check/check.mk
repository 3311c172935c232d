# The ping-pong that `smpi-zoo check` runs in SimGrid.

all: $(if $(SIMULATING),$(BIN)/smpi-zoo-pingpong-smpi)

$(BIN)/smpi-zoo-pingpong-smpi: $(BUILD)/objects/simulated/check/pingpong.o
	@mkdir -p $(@D)
	$(SMPICC) $(LDFLAGS) $^ -o $@
