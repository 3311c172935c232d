/* --capture: the zoo and jumbo once more while their packets are captured. Their samples go to the
 * campaign's folder captured/, where the fit does not look. */
#ifndef SZ_PASS_H
#define SZ_PASS_H

#include "core/experiment.h"

extern const struct sz_experiment SZ_CAPTURED_PASS;

#endif
