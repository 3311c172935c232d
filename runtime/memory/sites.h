/* The parts of a program's computing, told apart by the chain of calls that ends them, each with
 * the mean of its probes. Probes are few, so all ranks pool theirs; otherwise their scatter would
 * become the program's imbalance. */
#ifndef SZ_SITES_H
#define SZ_SITES_H

#include <stdbool.h>

struct sz_site;

/* That of the interval which the calling rank has just ended. Short ones are all of one site. */
struct sz_site *sz_site_here(double interval_s);

/* Counts computing. `probed_s` of it lies in the window of the probe that is open. */
void sz_site_add(struct sz_site *site, double interval_s, double probed_s);

/* Forgets the window so far. */
void sz_sites_open_window(void);

/* Each site takes the result by its part of the window. */
void sz_sites_close_window(double bytes_per_s);

/* Whether it matters, and no probe has met it yet. */
bool sz_site_needs_probe(const struct sz_site *site);

/* Its own mean; without one, the whole program's; 0 before the first probe. */
double sz_site_bytes_per_s(const struct sz_site *site);

#endif
