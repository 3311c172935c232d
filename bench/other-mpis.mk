# The benchmark once more for each further MPI library, for `--mpi NAME`. MPIS lists NAME=WRAPPER;
# by default, Debian's. A wrapper may be installed without its headers, or for another processor.
compiles_mpi = $(shell [ "$$($(1) -dumpmachine 2>/dev/null)" = "$$($(MPICC) -dumpmachine 2>/dev/null)" ] && \
  $(1) -E -include mpi.h -x c /dev/null >/dev/null 2>&1 && echo yes)
ifeq ($(origin MPIS),undefined)
MPIS := $(foreach name,mpich openmpi,$(if $(call compiles_mpi,mpicc.$(name)),$(name)=mpicc.$(name)))
endif

MPI_NAMES := $(foreach entry,$(MPIS),$(firstword $(subst =, ,$(entry))))
wrapper_of = $(or $(call found,$(patsubst $(1)=%,%,$(filter $(1)=%,$(MPIS)))),$(error MPIS: no wrapper for $(1)))
OTHER_MPIS := $(foreach name,$(MPI_NAMES),$(if $(filter $(WRAPPER),$(call wrapper_of,$(name))),,$(name)))

# Where --mpi finds them: a line for each name, with its benchmark and its launcher.
bench_of = $(if $(filter $(1),$(OTHER_MPIS)),lib/smpi-zoo/mpi/$(1),bin)/smpi-zoo-bench
$(LIB)/mpis: $(LIB)/build.sh
	@printf '%s\n' $(foreach name,$(MPI_NAMES),\
	  '$(name) $(call bench_of,$(name)) $(call launcher_beside,$(call wrapper_of,$(name)))') >$@

define other_mpi_rules
$(BUILD)/objects/mpi-$(1)/%.o: %.c $(LIB)/build.sh
	@mkdir -p $$(@D)
	$(2) $$(C_OPTIONS) $$(CPPFLAGS) $$(CFLAGS) -MMD -MP -c $$< -o $$@

$(LIB)/mpi/$(1)/smpi-zoo-bench: $(BENCH_SOURCES:%.c=$(BUILD)/objects/mpi-$(1)/%.o)
	@mkdir -p $$(@D)
	$(2) $$(CFLAGS) $$(LDFLAGS) $$(call rpath_of,$(2)) $$^ $$(GSL_LIBS) $$(BENCH_LIBS) $$(LDLIBS) -o $$@
endef
$(foreach name,$(OTHER_MPIS),$(eval $(call other_mpi_rules,$(name),$(call wrapper_of,$(name)))))

measuring: $(LIB)/mpis $(OTHER_MPIS:%=$(LIB)/mpi/%/smpi-zoo-bench)
