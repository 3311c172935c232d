/* The bytes that this process touches, by the accessed bits of its page tables. That needs no
 * hardware counter and no privilege, but Linux 5.4. Both calls are safe in a signal's handler, and
 * take a time that grows with the process. */
#ifndef SZ_PAGES_H
#define SZ_PAGES_H

#include <stdbool.h>

/* Starts the count anew. False if this kernel cannot count. */
bool sz_pages_forget(void);

/* Since then, in whole pages. */
double sz_pages_touched_bytes(void);

/* The most that the process has held so far. Cheap. */
double sz_pages_peak_bytes(void);

#endif
