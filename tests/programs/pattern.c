/* Usage: pattern NAME BYTES STEPS. Runs one of the benchmark's patterns as a program of its own,
 * and prints the seconds that the steps took. Link it with bench/patterns/exchanges.c. */
#include "patterns/exchanges.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  const struct sz_pattern *pattern = SZ_PATTERN_TABLE;
  while (strcmp(pattern->name, argv[1]) != 0)
    pattern++;
  int bytes = (int)strtol(argv[2], NULL, 10);
  int size = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  struct sz_team team = sz_team_new(MPI_COMM_WORLD, size);
  size_t room = SZ_MOST_TEAM_RANKS * (size_t)bytes;
  team.outgoing = memset(malloc(room), 'z', room);
  team.incoming = memset(malloc(room), 'z', room);
  if (pattern->open && !pattern->open(&team, bytes))
    MPI_Abort(MPI_COMM_WORLD, 1);
  sz_team_set_size(&team, bytes);
  MPI_Barrier(team.comm);
  double start = MPI_Wtime();
  for (long left = strtol(argv[3], NULL, 10); left > 0; left--)
    pattern->step(&team, bytes);
  MPI_Barrier(team.comm);
  if (team.rank == 0)
    printf("%.6f\n", MPI_Wtime() - start);
  fflush(stdout);
  free(team.outgoing);
  free(team.incoming);
  sz_team_free(&team);
  MPI_Finalize();
}
