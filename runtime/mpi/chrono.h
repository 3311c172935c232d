/* The clocks of std::chrono show simulated time, as smpicc's macros make those of C do. */
#ifndef SZ_CHRONO_H
#define SZ_CHRONO_H

void sz_chrono_relink(void);

#endif
