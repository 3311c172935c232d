#ifndef SZ_READ_PACKETS_H
#define SZ_READ_PACKETS_H

#include <Rinternals.h>

/* `connection` is a list of two addresses and an epoch. Returns a list of the packets' columns, the
 * counts of records and of unreadable ones, and the problem that stopped the reading, or "". */
SEXP read_packets(SEXP path, SEXP connection);

#endif
