/* Nested datatypes of every constructor. Items of one never overlap. */
#include "random.h"

enum { MOST_DEPTH = 3, MOST_BLOCKS = 6 };

struct wish {
  uint64_t *generator;
  bool is_for_file; /* in ascending order; and not nested, which MPICH 4.0 gets wrong */
  int depth;
};

static int draw_divisor(uint64_t *generator, int length, int most) {
  int divisor = 1 + draw(generator, most);
  while (length % divisor != 0)
    divisor--;
  return divisor;
}

static MPI_Aint extent_of(MPI_Datatype type) {
  MPI_Aint lb, extent;
  MPI_Type_get_extent(type, &lb, &extent);
  return extent;
}

static MPI_Aint bound_of(MPI_Datatype type) {
  MPI_Aint lb, extent;
  MPI_Type_get_extent(type, &lb, &extent);
  return lb + extent;
}

static void let_go(MPI_Datatype type) {
  if (type != MPI_INT)
    MPI_Type_free(&type);
}

static MPI_Datatype draw_type(struct wish wish, int length);

static MPI_Datatype listed(struct wish wish, int count, int length, MPI_Datatype old) {
  int lengths[MOST_BLOCKS], indices[MOST_BLOCKS];
  MPI_Aint offsets[MOST_BLOCKS];
  int turn = wish.is_for_file ? 0 : draw(wish.generator, count);
  int style = draw(wish.generator, 4);
  int moved = style < 2 && count > 1 ? draw(wish.generator, length) : 0;
  for (int i = 0, index = 0; i < count; i++) {
    int place = (i + turn) % count;
    lengths[place] = length + (i == 0 ? moved : i == 1 ? -moved : 0);
    indices[place] = index += draw(wish.generator, 2);
    offsets[place] = index * extent_of(old);
    index += lengths[place];
  }
  MPI_Datatype made;
  if (style == 0)
    MPI_Type_indexed(count, lengths, indices, old, &made);
  else if (style == 1)
    MPI_Type_create_hindexed(count, lengths, offsets, old, &made);
  else if (style == 2)
    MPI_Type_create_indexed_block(count, length, indices, old, &made);
  else
    MPI_Type_create_hindexed_block(count, length, offsets, old, &made);
  return made;
}

static MPI_Datatype part_of_array(struct wish wish, int count, int length, MPI_Datatype old) {
  int order = draw(wish.generator, 2) ? MPI_ORDER_C : MPI_ORDER_FORTRAN;
  int start = draw(wish.generator, 2);
  MPI_Datatype made;
  if (draw(wish.generator, 3))
    MPI_Type_create_subarray(2, (int[]){count + 1, length + start}, (int[]){count, length},
                             (int[]){start, start}, order, old, &made);
  else
    MPI_Type_create_darray(2, start, 2, (int[]){count, 2 * length},
                           (int[]){MPI_DISTRIBUTE_BLOCK, MPI_DISTRIBUTE_CYCLIC},
                           (int[]){MPI_DISTRIBUTE_DFLT_DARG, 1}, (int[]){1, 2}, order, old, &made);
  return made;
}

/* Libraries differ on the bounds of a struct with a resized member, so it is resized too. */
static MPI_Datatype joined(struct wish wish, int length) {
  int first = 1 + draw(wish.generator, length - 1);
  MPI_Datatype members[2], bare, made;
  members[0] = draw_type(wish, first);
  members[1] = draw_type(wish, length - first);
  MPI_Aint offsets[] = {0, bound_of(members[0]) + (MPI_Aint)sizeof(int) * draw(wish.generator, 2)};
  MPI_Type_create_struct(2, (int[]){1, 1}, offsets, members, &bare);
  MPI_Type_create_resized(bare, 0, offsets[1] + bound_of(members[1]), &made);
  let_go(members[0]);
  let_go(members[1]);
  let_go(bare);
  return made;
}

static MPI_Datatype draw_type(struct wish wish, int length) {
  MPI_Datatype made = MPI_INT;
  if (wish.depth++ == MOST_DEPTH || draw(wish.generator, 4) == 0) {
    if (length > 1)
      MPI_Type_contiguous(length, MPI_INT, &made);
    return made;
  }
  int style = draw(wish.generator, 8);
  if (style == 0 && length > 1)
    return joined(wish, length);
  int count = style > 2 ? draw_divisor(wish.generator, length, MOST_BLOCKS) : 1;
  int block = style > 2 ? draw_divisor(wish.generator, length / count, 4) : 1;
  int stride = block + draw(wish.generator, 2);
  MPI_Datatype old = draw_type(wish, length / count / block);
  if (style < 2)
    MPI_Type_dup(old, &made);
  else if (style == 2)
    MPI_Type_create_resized(old, 0, bound_of(old) + stride * (MPI_Aint)sizeof(int), &made);
  else if (style == 3)
    MPI_Type_vector(count, block, stride, old, &made);
  else if (style == 4)
    MPI_Type_create_hvector(count, block, stride * extent_of(old), old, &made);
  else if (style == 5 && bound_of(old) == extent_of(old))
    made = part_of_array(wish, count, block, old);
  else
    made = listed(wish, count, block, old);
  let_go(old);
  return made;
}

MPI_Datatype new_type(struct step *step, int length, bool is_for_file) {
  struct wish wish = {&step->own, is_for_file, is_for_file ? MOST_DEPTH - 1 : 0};
  MPI_Datatype type = draw_type(wish, length);
  if (type != MPI_INT) {
    MPI_Type_commit(&type);
    step->types[step->type_count++] = type;
  }
  MPI_Aint bounds[4];
  MPI_Type_get_extent(type, &bounds[0], &bounds[1]);
  MPI_Type_get_true_extent(type, &bounds[2], &bounds[3]);
  for (int i = 0; i < 4; i++)
    note(step, bounds[i]);
  return type;
}

int span_of(MPI_Datatype type, int count) {
  return (int)((bound_of(type) + (count - 1) * extent_of(type)) / (MPI_Aint)sizeof(int));
}

struct items new_items(struct step *step, int length, int blocks) {
  int count = draw_divisor(&step->own, length, 5);
  MPI_Datatype type = new_type(step, length / count, false);
  return (struct items){new_integers(step, span_of(type, count * blocks)), count, type};
}
