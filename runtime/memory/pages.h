/* The bytes that this process touches, by the accessed bits of its page tables. That needs no
 * hardware counter and no privilege, but Linux 5.4. All calls are safe in a signal's handler, and
 * the first three take a time that grows with the process. */
#ifndef SZ_PAGES_H
#define SZ_PAGES_H

#include <stdbool.h>

/* Finds the size of the sample. False if this kernel cannot count. */
bool sz_pages_prepare(void);

/* Starts the count, soon after that. Unlike the two others, it leaves most of the caches warm. */
void sz_pages_forget(void);

/* Since then, in whole pages. */
double sz_pages_touched_bytes(void);

/* So far. It is cheap, and the kernel's peak lags by some hundred pages. */
struct sz_pages_growth {
  double peak_bytes, faults;
};
struct sz_pages_growth sz_pages_growth(void);

#endif
