/* The synchronisations of a window. Those with a result return MPI's error code. */
#ifndef SZ_EPOCHS_H
#define SZ_EPOCHS_H

#include "windows/window.h"

enum { SZ_ALL_TARGETS = MPI_UNDEFINED };

/* Waits for the accesses to a target: until they have taken effect, or only for the origin's
 * memory. */
void sz_flush(struct sz_window *window, int target, bool is_local);

int sz_fence(struct sz_window *window, int promises);

int sz_post(struct sz_window *window, MPI_Group origins, int promises);
int sz_start(struct sz_window *window, MPI_Group targets, int promises);
int sz_complete(struct sz_window *window);

/* Ends the exposure epoch if all its origins have completed. */
bool sz_try_to_end_exposure(struct sz_window *window);

#endif
