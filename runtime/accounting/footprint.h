/* The real memory that the ranks take, without what is folded. */
#ifndef SZ_FOOTPRINT_H
#define SZ_FOOTPRINT_H

/* Call at each MPI call. It looks only now and then. */
void sz_footprint_watch(void);

double sz_footprint_peak_bytes(void);
double sz_footprint_machine_bytes(void);

#endif
