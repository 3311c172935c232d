/* Converts between a log's records and an OTF2 archive. */
#include "common/fail.h"
#include "spy/otf2/read.h"
#include "spy/otf2/write.h"

#include <string.h>

int main(int argc, char **argv) {
  sz_failure.program = "smpi-zoo spy";
  if (argc == 4 && strcmp(argv[1], "read") == 0)
    sz_read_otf2(argv[2], argv[3]);
  else if (argc == 4 && strcmp(argv[1], "write") == 0)
    sz_write_otf2(argv[2], argv[3]);
  else
    sz_fail("usage: otf2 read FILE.otf2 RECORDS | otf2 write RECORDS FOLDER");
  return 0;
}
