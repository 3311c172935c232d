#ifndef SZ_SPY_CODE_H
#define SZ_SPY_CODE_H

/* SimGrid loads a copy of the program for each rank, and a thousand copies of its code outgrow the
 * caches. Maps the calling rank's code from the `original` file instead, which all then share. */
void sz_share_code(const char *original);

#endif
