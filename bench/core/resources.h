/* The benchmark's own memory and CPU use, in the spy's tables resources.csv and threads.csv. */
#ifndef SZ_RESOURCES_H
#define SZ_RESOURCES_H

#include "core/world.h"

/* Collective. Reads the kernel's totals once, so nothing runs beside the measurements. */
void sz_resources_save(const struct sz_world *world, const char *folder);

#endif
