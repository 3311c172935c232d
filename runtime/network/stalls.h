/* Mechanism: rare, long waits, as for a lost packet, which the curves leave out as outliers. Each
 * packet takes its mean part of them, so that a long run takes the time that was measured. */
#ifndef SZ_RUNTIME_STALLS_H
#define SZ_RUNTIME_STALLS_H

#include "network/paths.h"

double sz_stalls_delay_s(enum sz_path path, double bytes);

#endif
