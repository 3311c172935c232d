/* Records the run with the spy's recorder, if $SMPI_ZOO_RECORDER names it. */
#ifndef SZ_RUNTIME_RECORDING_H
#define SZ_RUNTIME_RECORDING_H

#include "core/ranks.h"

/* Before the program is loaded. */
void sz_recording_load(void);

/* The calling rank leaves MPI_Init; has entered MPI_Finalize. */
void sz_recording_start(const struct sz_rank *rank);
void sz_recording_stop(const struct sz_rank *rank);

#endif
