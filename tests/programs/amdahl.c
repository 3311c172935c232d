/* amdahl STEPS [NAME=VALUE]...: a program whose time is known, since it sleeps for its computing.
 * Rank 0 prints its ranks, its words and the first line of its input. The names, with times in us:
 *   setup, serial, parallel   once; in each step on every rank; in each step, shared by the ranks
 *   growth, tenth             more with each step that has passed; more in every tenth step
 *   bytes                     passed round a ring in each step
 *   megabytes, holders        the memory that each rank touches, or only so many of them
 *   spin                      rounds of real computing in each step
 *   gate                      on so many ranks, it says so and waits until the file .open exists
 *   host                      if 1, it prints the node that Slurm runs it on */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static double setting(char **words, const char *name) {
  size_t length = strlen(name);
  for (; *words; words++)
    if (strncmp(*words, name, length) == 0 && (*words)[length] == '=')
      return strtod(*words + length + 1, NULL);
  return 0;
}

static void introduce(char **words, int ranks) {
  char line[256] = "";
  printf("%d ranks:", ranks);
  for (char **word = words; *word; word++)
    printf(" %s", *word);
  if (setting(words, "host"))
    printf(" on %s", getenv("SLURMD_NODENAME"));
  if (fgets(line, sizeof line, stdin))
    printf(" < %.*s", (int)strcspn(line, "\n"), line);
  printf("\n");
  fflush(stdout);
  if (setting(words, "gate") == ranks)
    while (access(".open", F_OK) != 0)
      (nanosleep)(&(struct timespec){.tv_nsec = 10000000}, NULL);
}

int main(int argc, char **argv) {
  int rank, ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  char **words = argv + 1;
  if (rank == 0)
    introduce(words, ranks);
  int bytes = (int)setting(words, "bytes"), holders = (int)setting(words, "holders");
  size_t held = holders && rank >= holders ? 0 : (size_t)(1e6 * setting(words, "megabytes"));
  volatile char *memory = malloc(held + 1);
  for (size_t at = 0; at < held; at += 4096)
    memory[at] = 1;
  char *data = calloc(2 * (size_t)bytes + 1, 1);
  double step_us = setting(words, "serial") + setting(words, "parallel") / ranks;
  double growth_us = setting(words, "growth"), tenth_us = setting(words, "tenth");
  long spins = (long)setting(words, "spin"), steps = strtol(words[0], NULL, 10);
  usleep((useconds_t)setting(words, "setup"));
  for (long step = 1; step <= steps; step++) {
    for (volatile long spin = 0; spin < spins; spin++)
      continue;
    usleep((useconds_t)(step_us + growth_us * (double)step + (step % 10 ? 0 : tenth_us)));
    MPI_Sendrecv(data, bytes, MPI_BYTE, (rank + 1) % ranks, 0, data + bytes, bytes, MPI_BYTE,
                 (rank + ranks - 1) % ranks, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  free(data);
  free((void *)memory);
  MPI_Finalize();
  return 0;
}
