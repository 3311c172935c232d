# Captures need libpcap. Linking a program is the one test that also holds for a cross-compiler.
# PCAP=no builds without it, for compute nodes that lack the library of the login node.
PCAP_LIBS ?= -lpcap
ifndef PCAP
PCAP := $(shell program=$$(mktemp) && echo 'int main(void) { return !pcap_lib_version(); }' | \
  $(MPICC) $(CPPFLAGS) $(LDFLAGS) -include pcap/pcap.h -x c - -x none $(PCAP_LIBS) -o "$$program" \
  >/dev/null 2>&1 && echo yes || echo no; rm -f "$$program")
endif

ifeq ($(PCAP),yes)
C_OPTIONS += -DSZ_HAS_PCAP=1
BENCH_LIBS += $(PCAP_LIBS)
endif

$(BUILD)/objects/real/bench/capture/capture.o: $(BUILD)/objects/pcap-$(PCAP)
$(BUILD)/objects/pcap-$(PCAP):
	@mkdir -p $(@D) && rm -f $(@D)/pcap-* && touch $@
