/* The usual algorithms, after Thakur, Rabenseifner and Gropp, "Optimization of collective
 * communication operations in MPICH" (2005). Each works for a team of any size. */
#ifndef SZ_ALGORITHMS_H
#define SZ_ALGORITHMS_H

#include "collectives/team.h"

typedef void sz_algorithm(const struct sz_team *team);

/* trees.c: to and from a root. */
sz_algorithm sz_bcast_binomial, sz_bcast_linear, sz_bcast_chain, sz_bcast_scatter_doubling,
    sz_bcast_scatter_ring;
sz_algorithm sz_scatter_binomial, sz_scatter_linear;
sz_algorithm sz_gather_binomial, sz_gather_linear;
sz_algorithm sz_reduce_binomial, sz_reduce_linear;
sz_algorithm sz_barrier_binomial;

/* exchanges.c: between all ranks. */
sz_algorithm sz_barrier_doubling;
sz_algorithm sz_allgather_doubling, sz_allgather_bruck, sz_allgather_ring;
sz_algorithm sz_alltoall_bruck, sz_alltoall_pairwise, sz_alltoall_batches;

/* reductions.c */
sz_algorithm sz_reduce_halving;
sz_algorithm sz_allreduce_doubling, sz_allreduce_halving, sz_allreduce_ring, sz_allreduce_binomial;
sz_algorithm sz_reduce_scatter_halving, sz_reduce_scatter_pairwise, sz_reduce_scatter_ring,
    sz_reduce_scatter_binomial;
sz_algorithm sz_scan_doubling, sz_scan_linear;

#endif
