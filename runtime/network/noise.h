/* Mechanism `noise`: each message draws its times from the measured scatter. */
#ifndef SZ_NOISE_H
#define SZ_NOISE_H

#include "network/paths.h"

/* A whole number in place of the parameters' seed, or "none". NULL or "" keeps that seed. */
void sz_noise_choose(const char *word);

void sz_noise_open(void);

struct sz_costs sz_noise_draw(struct sz_costs costs, enum sz_path path, double bytes,
                              const struct sz_rank *from, const struct sz_rank *to);

#endif
