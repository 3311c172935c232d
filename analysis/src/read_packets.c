/* Hands a capture's packets to R. */
#include "read_packets.h"

#include "packets.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

enum { COLUMN_COUNT = 8 };

struct table {
  R_xlen_t rows;
  R_xlen_t room; /* 0 while the rows are being counted */
  double *columns[COLUMN_COUNT];
};

static void add_row(void *context, const struct sz_packet *packet) {
  struct table *table = context;
  const double row[COLUMN_COUNT] = {
      packet->time_s,   packet->is_outbound, packet->source_port,  packet->destination_port,
      packet->sequence, packet->identifier,  packet->header_bytes, packet->payload_bytes};
  for (int column = 0; column < COLUMN_COUNT && table->rows < table->room; column++)
    table->columns[column][table->rows] = row[column];
  table->rows++;
}

static bool parse_addresses(SEXP texts, int family, struct sz_packet_query *query) {
  query->address_bytes = family == AF_INET ? 4 : 16;
  return LENGTH(texts) == 2 &&
         inet_pton(family, CHAR(STRING_ELT(texts, 0)), query->addresses[0]) == 1 &&
         inet_pton(family, CHAR(STRING_ELT(texts, 1)), query->addresses[1]) == 1;
}

/* Mapped, since a capture with whole payloads may be larger than the memory. */
static void *map_file(const char *path, size_t *bytes) {
  struct stat status = {0};
  int file = open(path, O_RDONLY);
  if (file < 0)
    error("%s", strerror(errno));
  fstat(file, &status);
  *bytes = (size_t)status.st_size;
  void *data = mmap(NULL, *bytes, PROT_READ, MAP_PRIVATE, file, 0);
  int reason = errno;
  close(file);
  if (data == MAP_FAILED)
    error("%s", strerror(reason));
  return data;
}

SEXP read_packets(SEXP path, SEXP connection) {
  struct table table = {0};
  struct sz_packet_query query = {
      .epoch_s = asReal(VECTOR_ELT(connection, 1)), .take = add_row, .context = &table};
  SEXP addresses = VECTOR_ELT(connection, 0);
  if (!parse_addresses(addresses, AF_INET, &query) && !parse_addresses(addresses, AF_INET6, &query))
    error("the campaign's TCP-Addresses are not two IP addresses");
  size_t bytes = 0;
  void *file = map_file(CHAR(STRING_ELT(path, 0)), &bytes);
  sz_packets_read(file, bytes, &query);

  const char *column_names[] = {"time_s",           "is_outbound",   "source_port",
                                "destination_port", "sequence",      "identifier",
                                "header_bytes",     "payload_bytes", ""};
  SEXP columns = PROTECT(mkNamed(VECSXP, column_names));
  table = (struct table){.room = table.rows};
  for (int column = 0; column < COLUMN_COUNT; column++)
    table.columns[column] = REAL(SET_VECTOR_ELT(columns, column, allocVector(REALSXP, table.room)));
  struct sz_packet_reading reading = sz_packets_read(file, bytes, &query);
  munmap(file, bytes);

  const char *names[] = {"packets", "records", "unreadable", "problem", ""};
  SEXP result = PROTECT(mkNamed(VECSXP, names));
  SET_VECTOR_ELT(result, 0, columns);
  SET_VECTOR_ELT(result, 1, ScalarReal((double)reading.records));
  SET_VECTOR_ELT(result, 2, ScalarReal((double)reading.unreadable));
  SET_VECTOR_ELT(result, 3, mkString(reading.problem));
  UNPROTECT(2);
  return result;
}
