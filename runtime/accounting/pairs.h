/* For an explanation: what each rank sends to each other, and how long it waits for it. Many ranks
 * are counted in groups of neighbours. */
#ifndef SZ_PAIRS_H
#define SZ_PAIRS_H

void sz_pairs_open(void);

/* Writes pairs.csv, if an explanation is wanted. */
void sz_pairs_write(void);

void sz_pair_sends(int rank, int peer, double bytes);
void sz_pair_waits(int rank, int peer, double time_s);

#endif
