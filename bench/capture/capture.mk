# Captures need libpcap.
# PCAP=no builds without it, for compute nodes that lack the library of the login node.
PCAP_LIBS ?= -lpcap
ifndef PCAP
PCAP := $(call links,pcap/pcap.h,pcap_lib_version,$(PCAP_LIBS))
endif

ifeq ($(PCAP),yes)
C_OPTIONS += -DSZ_HAS_PCAP=1
BENCH_LIBS += $(PCAP_LIBS)
endif

$(BUILD)/objects/real/bench/capture/capture.o: $(BUILD)/objects/pcap-$(PCAP)
$(BUILD)/objects/pcap-$(PCAP):
	@mkdir -p $(@D) && rm -f $(@D)/pcap-* && touch $@
