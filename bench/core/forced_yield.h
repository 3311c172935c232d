/* Makes a rank that spins inside a blocking MPI call give its core away, from a timer's signal.
 * Collectives need it where ranks outnumber cores: their non-blocking forms, which could be polled,
 * use other algorithms. */
#ifndef SZ_FORCED_YIELD_H
#define SZ_FORCED_YIELD_H

void sz_forced_yield_start(void);
void sz_forced_yield_stop(void);

#endif
