/* The records of ranks that are no process of their own: simulated ones, or those of another tool's
 * trace. The caller knows the times, which count from each rank's origin. These functions are for
 * the rank in turn, and end the program if they cannot write. Build with SZ_TRANSCRIBING. */
#ifndef SZ_SPY_TRANSCRIPT_H
#define SZ_SPY_TRANSCRIPT_H

#include "spy/recorder/recorder.h"

/* The new rank is in turn. `folder` must last until it is closed. */
void sz_transcript_open(const char *folder, int rank, int ranks, const char *host,
                        int64_t origin_ns);

/* Its events are then noted. */
void sz_transcript_begin_call(int64_t start_ns);
void sz_transcript_end_call(enum sz_mpi_call call, int64_t end_ns);

/* A row of polls that found nothing, as an event of a trace describes it. */
void sz_transcript_add_polls(const struct sz_event *polls);

/* As the rank calls MPI_Finalize. */
void sz_transcript_close(int64_t end_ns);

#endif
