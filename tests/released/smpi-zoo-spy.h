/* Lets a program ask for its own memory and CPU use. Link with -lsmpi-zoo-spy.
 *
 * In Fortran, with the figures in the order of the structure:
 *     double precision :: figures(8)
 *     call smpi_zoo_usage(figures)
 */
#ifndef SMPI_ZOO_SPY_H
#define SMPI_ZOO_SPY_H

#ifdef __cplusplus
extern "C" {
#endif

struct smpi_zoo_figures {
  double wall_s; /* since the process started */
  double cpu_s;  /* of all its threads */
  double mpi_s;  /* 0 unless the spy is logging */
  double virtual_max_bytes;
  double rss_max_bytes;
  double stack_max_bytes;
  double virtual_bytes;
  double rss_bytes;
};

/* For the calling process: at any time, from any thread, with or without MPI. Returns 0, or -1
 * with all figures 0 if /proc cannot be read. */
int smpi_zoo_usage(struct smpi_zoo_figures *figures);

#ifdef __cplusplus
}
#endif

#endif
