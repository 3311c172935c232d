/* How well an experiment knows what it measures. A cell is one thing that it times again and again,
 * such as a pattern at one size. No MPI here. */
#ifndef SZ_EVIDENCE_H
#define SZ_EVIDENCE_H

struct sz_evidence {
  struct sz_evidence_cell *cells;
  int count;
};

/* The experiment numbers its cells from 0, and may leave gaps. `value` is a time or a ratio. */
void sz_evidence_add(struct sz_evidence *evidence, int cell, double value);

/* The samples of one turn share their luck, and count as one. */
void sz_evidence_end_turn(struct sz_evidence *evidence);

/* The relative error, at 95%, to which three cells in four are known. INFINITY while too many have
 * had few turns. */
double sz_evidence_error(const struct sz_evidence *evidence);

void sz_evidence_free(struct sz_evidence *evidence);

#endif
