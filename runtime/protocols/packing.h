/* Mechanism: non-contiguous data is packed by its sender and unpacked by its receiver, at a cost
 * that depends on its shape; and a buffered send copies its data. */
#ifndef SZ_PACKING_H
#define SZ_PACKING_H

#include "protocols/matching.h"

/* One side's processor time for these items: 0 if they are contiguous. */
double sz_packing_s(enum sz_path path, double count, MPI_Datatype type);

/* A library packs, sends and unpacks a long message piece by piece, so that only a part of each
 * side's work delays it. The sender does that part before it starts, and is told the rest, which it
 * owes once its send is done. */
double sz_packing_start(struct sz_rank *from, enum sz_path path, int count, MPI_Datatype type);
void sz_packing_spend(struct sz_rank *rank, double work_s);

/* The receiver's work, less what it could do while it waited for the sender's. */
void sz_packing_receive(const struct sz_message *message, MPI_Datatype type, double posted_s);

void sz_packing_buffer(struct sz_rank *from, enum sz_path path, double bytes);

#endif
