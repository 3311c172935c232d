/* Captures the connections between ranks 0 and 1 into a pcap file. Rank 0 alone calls these.
 * The kernel keeps packets in a ring, and they are written between samples: a thread that wrote
 * them meanwhile would compete with the ranks for a core. */
#ifndef SZ_CAPTURE_H
#define SZ_CAPTURE_H

#include "capture/carrier.h"
#include "core/options.h"

struct sz_capture;

/* Starts NAME.pcap in the campaign, listening. If it cannot, returns NULL after one line on why,
 * which also goes into the metadata. The other functions do nothing with NULL. */
struct sz_capture *sz_capture_open(const struct sz_carrier *carrier,
                                   const struct sz_options *options, const char *name,
                                   int ring_bytes, struct sz_metadata *metadata);

/* A listener slows every packet of the node, so it must not stay while others measure. Each change
 * takes milliseconds. */
void sz_capture_listen(struct sz_capture *capture, bool listens);

/* Writes what the ring holds. */
void sz_capture_drain(struct sz_capture *capture);

/* Records the counts of packets and of drops. */
void sz_capture_close(struct sz_capture *capture, struct sz_metadata *metadata);

#endif
