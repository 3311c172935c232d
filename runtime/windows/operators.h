/* MPI's predefined reductions. SimGrid's can run only in a rank's turn, and an accumulate takes
 * effect when it arrives. */
#ifndef SZ_OPERATORS_H
#define SZ_OPERATORS_H

#include <mpi.h>
#include <stdbool.h>

/* Combines `count` elements of `operand` into `data`. False if they have no such operator. */
typedef bool sz_operator(MPI_Op op, const void *operand, void *data, MPI_Aint count);

/* NULL for a type that no operator takes. */
sz_operator *sz_operator_for(MPI_Datatype element, MPI_Aint element_bytes);

#endif
