/* Mechanism: one file system, which all ranks share and which serves one access at a time. No
 * campaign measures it: its times are assumed. */
#ifndef SZ_STORAGE_H
#define SZ_STORAGE_H

#include "protocols/requests.h"

/* An access of the calling rank, as a request. */
struct sz_request *sz_storage_start(double bytes);

void sz_storage_wait(double bytes);

#endif
