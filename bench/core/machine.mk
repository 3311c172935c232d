# hwloc finds the NIC and the NUMA domains. HWLOC=no builds without it, for compute nodes
# that lack the library of the login node. The function that is tried came with hwloc 2.1.
HWLOC_LIBS ?= -lhwloc
ifndef HWLOC
HWLOC := $(call links,hwloc.h,hwloc_topology_set_components,$(HWLOC_LIBS))
endif

ifeq ($(HWLOC),yes)
C_OPTIONS += -DSZ_HAS_HWLOC=1
BENCH_LIBS += $(HWLOC_LIBS)
endif
