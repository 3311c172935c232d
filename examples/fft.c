/* fft SIDE ROUNDS: two-dimensional Fourier transforms of a square of complex numbers, of which each
 * rank has some rows. A transform works on the rows, transposes with MPI_Alltoall, and works on the
 * rows again. Each round turns a wave into its single peak and back; the last is checked. */
#include "example.h"

#include <complex.h>
#include <math.h>

#define PI 3.14159265358979323846

/* All ranks hold equally many rows. Those past the square's end are padding, and hold zeros. */
struct square {
  size_t side, ranks, rows, first_row;
  double complex *values, *outgoing, *incoming, *roots;
};

static struct square my_rows(const struct example *run) {
  struct square square = {.side = (size_t)run->size, .ranks = (size_t)run->ranks};
  square.rows = (square.side + square.ranks - 1) / square.ranks;
  square.first_row = (size_t)run->rank * square.rows;
  size_t padded = square.rows * square.rows * square.ranks;
  square.values = allocate(square.rows * square.side, sizeof(double complex));
  square.outgoing = allocate(padded, sizeof(double complex));
  square.incoming = allocate(padded, sizeof(double complex));
  square.roots = allocate(square.side, sizeof(double complex));
  for (size_t step = 0; step < square.side; step++)
    square.roots[step] = cexp(2 * PI * I * (double)step / (double)square.side);
  return square;
}

static void reverse_bits(double complex *row, size_t length) {
  for (size_t at = 1, mirror = 0; at < length; at++) {
    size_t bit = length / 2;
    for (; mirror & bit; bit /= 2)
      mirror ^= bit;
    mirror ^= bit;
    if (at < mirror) {
      double complex kept = row[at];
      row[at] = row[mirror];
      row[mirror] = kept;
    }
  }
}

/* Cooley and Tukey's algorithm, in place. */
static void transform_row(const struct square *square, double complex *row, bool is_forward) {
  reverse_bits(row, square->side);
  for (size_t half = 1; half < square->side; half *= 2) {
    size_t root_step = square->side / (2 * half);
    for (size_t start = 0; start < square->side; start += 2 * half)
      for (size_t at = 0; at < half; at++) {
        double complex root = square->roots[at * root_step];
        double complex turned = (is_forward ? conj(root) : root) * row[start + half + at];
        row[start + half + at] = row[start + at] - turned;
        row[start + at] += turned;
      }
  }
  double scale = 1 / sqrt((double)square->side);
  for (size_t at = 0; at < square->side; at++)
    row[at] *= scale;
}

/* Packed column by column, each rank's tile is in one piece and arrives transposed. */
static void transpose(const struct square *square) {
  size_t rows = square->rows, side = square->side;
  for (size_t row = 0; row < rows; row++)
    for (size_t column = 0; column < side; column++)
      square->outgoing[column * rows + row] = square->values[row * side + column];
  int tile_doubles = (int)(2 * rows * rows);
  MPI_Alltoall(square->outgoing, tile_doubles, MPI_DOUBLE, square->incoming, tile_doubles,
               MPI_DOUBLE, MPI_COMM_WORLD);
  for (size_t row = 0; row < rows; row++)
    for (size_t first = 0; first < side; first += rows)
      for (size_t at = 0; at < rows && first + at < side; at++)
        square->values[row * side + first + at] = square->incoming[(first + row) * rows + at];
}

/* The result is left transposed, which the transform back undoes. */
static void transform(const struct square *square, bool is_forward) {
  for (size_t row = 0; row < square->rows; row++)
    transform_row(square, square->values + row * square->side, is_forward);
  transpose(square);
  for (size_t row = 0; row < square->rows; row++)
    transform_row(square, square->values + row * square->side, is_forward);
}

static size_t periods_down(const struct square *square) { return square->side / 3; }
static size_t periods_across(const struct square *square) { return square->side - 1; }

static double complex wave(const struct square *square, size_t row, size_t column) {
  size_t phase = periods_down(square) * row + periods_across(square) * column;
  return row < square->side ? square->roots[phase & (square->side - 1)] : 0;
}

static double complex peak(const struct square *square, size_t row, size_t column) {
  return row == periods_across(square) && column == periods_down(square) ? (double)square->side : 0;
}

static bool holds(const struct square *square,
                  double complex truth(const struct square *, size_t, size_t)) {
  for (size_t row = 0; row < square->rows; row++)
    for (size_t column = 0; column < square->side; column++) {
      double complex value = square->values[row * square->side + column];
      if (!(cabs(value - truth(square, square->first_row + row, column)) < 1e-5))
        return false;
    }
  return true;
}

int main(int argc, char **argv) {
  const char *usage = "Usage: fft SIDE ROUNDS (SIDE is a power of two, up to 16384)";
  struct example run = begin_example(argc, argv, 16384, usage);
  if (run.size & (run.size - 1))
    refuse(usage);
  struct square square = my_rows(&run);
  for (size_t row = 0; row < square.rows; row++)
    for (size_t column = 0; column < square.side; column++)
      square.values[row * square.side + column] = wave(&square, square.first_row + row, column);
  bool has_peak = false;
  for (int round = 1; round <= run.repeats; round++) {
    transform(&square, true);
    has_peak = round == run.repeats && holds(&square, peak);
    transform(&square, false);
  }
  bool is_right = has_peak && holds(&square, wave);
  free(square.values);
  free(square.outgoing);
  free(square.incoming);
  free(square.roots);
  return end_example(&run, is_right);
}
