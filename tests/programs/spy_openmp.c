/* Two threads compute for a while. */
#include <time.h>

int main(void) {
#pragma omp parallel num_threads(2)
  while (clock() < CLOCKS_PER_SEC * 6 / 10)
    ;
}
