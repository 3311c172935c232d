/* SZ_SIMULATED is 1 when smpicc compiles the benchmark to run inside SimGrid. */
#ifndef SZ_SIMULATED_H
#define SZ_SIMULATED_H

#ifdef SMPI_HELPERS_H
#define SZ_SIMULATED 1
#else
#define SZ_SIMULATED 0
#endif

#endif
