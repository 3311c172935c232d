#include "spy/recorder/recorder.h"

#include "spy/watcher/log.h"

#include <stdlib.h>
#include <unistd.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

enum { RANKS = 100000, MET = 130, STRIDE = 701 };

static void a_record_grows_with_its_peers_and_not_with_the_world(void **state) {
  (void)state;
  char folder[] = "/tmp/records-XXXXXX";
  setenv(SZ_RECORDS_VARIABLE, mkdtemp(folder), 1);
  struct sz_record *record = sz_recorder.record = sz_record_create(0, RANKS);
  record->version = SZ_RECORD_VERSION;
  for (int i = 0; i < MET; i++)
    sz_record_meet(i * STRIDE)->sent.bytes = i;
  struct sz_log log = sz_log_read(folder);
  assert_int_equal(log.logged_count, 1);
  assert_int_equal(log.logged->bytes, sz_record_bytes(3 * SZ_PEERS_AT_ONCE));
  for (int i = 0; i < MET; i++) {
    assert_int_equal(log.logged->record->peers[i].rank, i * STRIDE);
    assert_int_equal(log.logged->record->peers[i].counters.sent.bytes, i);
  }
  unlink(log.logged->path);
  rmdir(folder);
  sz_log_free(&log);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_record_grows_with_its_peers_and_not_with_the_world)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
