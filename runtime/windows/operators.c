#include "windows/operators.h"

#include <stdint.h>

// NOLINTBEGIN(bugprone-macro-parentheses, readability-function-cognitive-complexity)
#define CASE(name, result)                                                                         \
  if (op == name) {                                                                                \
    for (MPI_Aint i = 0; i < count; i++) {                                                         \
      element a = ((const element *)operand)[i], b = ((element *)data)[i];                         \
      ((element *)data)[i] = result;                                                               \
    }                                                                                              \
    return true;                                                                                   \
  }

#define OPERATOR(name, type, cases)                                                                \
  static bool name(MPI_Op op, const void *operand, void *data, MPI_Aint count) {                   \
    typedef type element;                                                                          \
    cases return false;                                                                            \
  }

#define ARITHMETIC(wide)                                                                           \
  CASE(MPI_SUM, (element)((wide)a + (wide)b)) CASE(MPI_PROD, (element)((wide)a * (wide)b))
#define ORDER CASE(MPI_MAX, a > b ? a : b) CASE(MPI_MIN, a < b ? a : b)
#define LOGIC CASE(MPI_LAND, a &&b) CASE(MPI_LOR, a || b) CASE(MPI_LXOR, !a != !b)
#define BITS CASE(MPI_BAND, a &b) CASE(MPI_BOR, a | b) CASE(MPI_BXOR, a ^ b)
#define BEST(beats) a.value beats b.value || (a.value == b.value && a.index < b.index) ? a : b

#define INTEGER(name, type) OPERATOR(name, type, ARITHMETIC(uint64_t) ORDER LOGIC BITS)
#define REAL(name, type) OPERATOR(name, type, ARITHMETIC(type) ORDER)
#define COMPLEX(name, type) OPERATOR(name, type _Complex, ARITHMETIC(element))
#define PAIR(name, value_type, index_type)                                                         \
  struct name {                                                                                    \
    value_type value;                                                                              \
    index_type index;                                                                              \
  };                                                                                               \
  OPERATOR(name, struct name, CASE(MPI_MAXLOC, BEST(>)) CASE(MPI_MINLOC, BEST(<)))

INTEGER(on_int8, int8_t)
INTEGER(on_int16, int16_t)
INTEGER(on_int32, int32_t)
INTEGER(on_int64, int64_t)
INTEGER(on_uint8, uint8_t)
INTEGER(on_uint16, uint16_t)
INTEGER(on_uint32, uint32_t)
INTEGER(on_uint64, uint64_t)
REAL(on_float, float)
REAL(on_double, double)
REAL(on_long_double, long double)
COMPLEX(on_float_complex, float)
COMPLEX(on_double_complex, double)
COMPLEX(on_long_double_complex, long double)
PAIR(on_short_int, short, int)
PAIR(on_2int, int, int)
PAIR(on_long_int, long, int)
PAIR(on_2long, long, long)
PAIR(on_float_int, float, int)
PAIR(on_2float, float, float)
PAIR(on_double_int, double, int)
PAIR(on_2double, double, double)
PAIR(on_long_double_int, long double, int)
// NOLINTEND(bugprone-macro-parentheses, readability-function-cognitive-complexity)

enum { MOST_NAMES = 4 };

/* All other types are signed integers. */
static const struct {
  sz_operator *apply;
  MPI_Datatype names[MOST_NAMES];
} OPERATORS[] = {
    {on_double, {MPI_DOUBLE, MPI_REAL8}},
    {on_float, {MPI_FLOAT, MPI_REAL, MPI_REAL4}},
    {on_long_double, {MPI_LONG_DOUBLE, MPI_REAL16}},
    {on_uint8, {MPI_UNSIGNED_CHAR, MPI_UINT8_T, MPI_BYTE}},
    {on_uint16, {MPI_UNSIGNED_SHORT, MPI_UINT16_T}},
    {on_uint32, {MPI_UNSIGNED, MPI_UINT32_T}},
    {on_uint64, {MPI_UNSIGNED_LONG, MPI_UNSIGNED_LONG_LONG, MPI_UINT64_T}},
    {on_float_complex, {MPI_C_FLOAT_COMPLEX, MPI_CXX_FLOAT_COMPLEX, MPI_COMPLEX8}},
    {on_double_complex, {MPI_C_DOUBLE_COMPLEX, MPI_CXX_DOUBLE_COMPLEX, MPI_COMPLEX16}},
    {on_long_double_complex,
     {MPI_C_LONG_DOUBLE_COMPLEX, MPI_CXX_LONG_DOUBLE_COMPLEX, MPI_COMPLEX32}},
    {on_short_int, {MPI_SHORT_INT}},
    {on_2int, {MPI_2INT}},
    {on_long_int, {MPI_LONG_INT}},
    {on_2long, {MPI_2LONG}},
    {on_float_int, {MPI_FLOAT_INT}},
    {on_2float, {MPI_2FLOAT}},
    {on_double_int, {MPI_DOUBLE_INT}},
    {on_2double, {MPI_2DOUBLE}},
    {on_long_double_int, {MPI_LONG_DOUBLE_INT}},
};

sz_operator *sz_operator_for(MPI_Datatype element, MPI_Aint element_bytes) {
  static sz_operator *const SIGNED[] = {
      [1] = on_int8, [2] = on_int16, [4] = on_int32, [8] = on_int64};
  for (size_t row = 0; row < sizeof OPERATORS / sizeof *OPERATORS; row++)
    for (int i = 0; i < MOST_NAMES; i++)
      if (OPERATORS[row].names[i] == element)
        return OPERATORS[row].apply;
  return element_bytes <= (MPI_Aint)sizeof(int64_t) ? SIGNED[element_bytes] : NULL;
}
