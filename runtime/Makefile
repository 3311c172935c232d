# make -C runtime OUT=folder: builds the runtime for the SimGrid of the smpicc on the PATH.

SMPICC ?= smpicc
SIMGRID := $(abspath $(dir $(realpath $(shell command -v $(SMPICC))))/..)
# What it takes from ../common.
COMMON := fail.c handle_table.c mpi_calls.c parameters.c speed_kernel.c \
  $(patsubst ../common/%,%,$(wildcard ../common/*/*.c))
SOURCES := $(filter-out %_test.c,$(wildcard */*.c */*.cpp)) $(addprefix common/,$(COMMON))
vpath common/%.c ..
OBJECTS := $(SOURCES:%=$(OUT)/%.o)

# Not smpicc itself, whose macros would replace the clock and malloc.
FLAGS := -I. -I.. -isystem $(SIMGRID)/include/smpi \
  $(addprefix -isystem ,$(filter-out /usr/include,$(SIMGRID)/include)) \
  -Wall -Wextra -Wconversion $(CPPFLAGS) -O2 -g -fPIC -fno-semantic-interposition -MMD -MP
LIBRARIES := $(foreach folder,$(filter-out /usr/lib%,$(wildcard $(SIMGRID)/lib*)),\
  -L$(folder) -Xlinker -rpath=$(folder)) -lsimgrid -ldl -lm

$(OUT)/runtime.so: $(OBJECTS) exports.map
	$(CXX) -shared -Wl,-Bsymbolic-functions,--version-script=exports.map $(OBJECTS) $(LIBRARIES) -o $@

$(OUT)/%.c.o: %.c
	@mkdir -p $(@D)
	cc -std=c11 -D_GNU_SOURCE $(FLAGS) -c $< -o $@

$(OUT)/%.cpp.o: %.cpp
	@mkdir -p $(@D)
	$(CXX) -std=c++17 $(FLAGS) -c $< -o $@

-include $(OBJECTS:.o=.d)
