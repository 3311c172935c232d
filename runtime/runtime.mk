# The runtime, which smpirun preloads; and its sources, for another SimGrid than this one.

RUNTIME_SOURCES := runtime/Makefile $(wildcard runtime/*/*.[ch] runtime/*/*.cpp) \
  $(shell find common -type f)
RUNTIME_OBJECTS := $(BUILD)/objects/runtime

all: $(RUNTIME_SOURCES:%=$(LIB)/runtime/sources/%)
all: $(if $(and $(SIMULATING),$(call found,$(firstword $(CXX)))),$(LIB)/runtime/runtime.so)

$(LIB)/runtime/sources/%: %
	@install -D -m 644 $< $@

# By a relative path, since make cannot take one with a space.
$(LIB)/runtime/runtime.so: $(RUNTIME_SOURCES)
	@mkdir -p $(@D) $(RUNTIME_OBJECTS)
	$(MAKE) -C runtime OUT=$$(realpath --relative-to=runtime $(RUNTIME_OBJECTS)) SMPICC=$(SMPICC)
	@cp $(RUNTIME_OBJECTS)/runtime.so $(RUNTIME_OBJECTS)/simgrid-version $(@D)
