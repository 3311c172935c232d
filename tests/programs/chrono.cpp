// Prints how long a sleep of 30 s takes by the two clocks of std::chrono.
#include <chrono>
#include <cstdio>
#include <mpi.h>
#include <unistd.h>

int main(int argc, char **argv) {
  using seconds = std::chrono::duration<double>;
  auto steady = std::chrono::steady_clock::now();
  auto system = std::chrono::system_clock::now();
  MPI_Init(&argc, &argv);
  sleep(30);
  std::printf("%.3f %.3f\n", seconds(std::chrono::steady_clock::now() - steady).count(),
              seconds(std::chrono::system_clock::now() - system).count());
  MPI_Finalize();
}
