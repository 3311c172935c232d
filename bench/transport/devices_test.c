#include "transport/devices.h"

#include "common/fail.h"

#include <ftw.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

static char root[] = "/tmp/smpi-zoo-devices-XXXXXX";
static struct sz_devices ports, interfaces;

static const char *const FILES[][2] = {
    {"infiniband/mlx5_0/ports/1/state", "4: ACTIVE"},
    {"infiniband/mlx5_0/ports/1/link_layer", "Ethernet"},
    {"infiniband/mlx5_0/ports/1/rate", "25 Gb/sec (1X EDR)"},
    {"infiniband/mlx5_1/ports/1/state", "1: DOWN"},
    {"infiniband/mlx5_1/ports/1/rate", "400 Gb/sec (4X NDR)"},
    {"infiniband/mlx5_2/ports/1/state", "4: ACTIVE"},
    {"infiniband/mlx5_2/ports/1/link_layer", "InfiniBand"},
    {"infiniband/mlx5_2/ports/1/rate", "200 Gb/sec (4X HDR)"},
    {"infiniband/mlx5_2/ports/1/counters/port_xmit_data", "1000"},
    {"infiniband/mlx5_2/ports/1/counters/port_xmit_packets", "7"},
    {"infiniband/rxe0/ports/1/state", "4: ACTIVE"},
    {"infiniband/rxe0/ports/1/link_layer", "Ethernet"},
    {"infiniband/rxe0/ports/1/hw_counters/sent_pkts", "9"},
    {"net/eno1/device/modalias", "pci:v8086"},
    {"net/eno1/operstate", "up"},
    {"net/eno1/speed", "1000"},
    {"net/ens2/device/modalias", "pci:v15B3"},
    {"net/ens2/operstate", "up"},
    {"net/ens2/speed", "25000"},
    {"net/ens3/device/modalias", "pci:v15B3"},
    {"net/ens3/operstate", "down"},
    {"net/ens3/speed", "100000"},
    {"net/ib0/type", "32"},
    {"net/veth0/operstate", "up"},
    {"net/veth0/speed", "10000"},
};

static int plant_node(void **state) {
  (void)state;
  assert_non_null(mkdtemp(root));
  for (size_t i = 0; i < sizeof FILES / sizeof *FILES; i++) {
    char *path = sz_format("%s/%s", root, FILES[i][0]);
    for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/'));) {
      *slash = '\0';
      mkdir(path, 0700);
      *slash = '/';
    }
    FILE *file = fopen(path, "w");
    fprintf(file, "%s\n", FILES[i][1]);
    fclose(file);
    free(path);
  }
  sz_ports_read(root, &ports);
  sz_interfaces_read(root, &interfaces);
  return 0;
}

static int remove_file(const char *path, const struct stat *status, int kind, struct FTW *place) {
  (void)status, (void)kind, (void)place;
  return remove(path);
}

static int remove_node(void **state) {
  (void)state;
  return nftw(root, remove_file, 8, FTW_DEPTH | FTW_PHYS);
}

static void active_ports_are_named_and_counted(void **state) {
  (void)state;
  char *names = sz_devices_names(&ports);
  assert_string_equal(names, "mlx5_0:1, mlx5_2:1, rxe0:1");
  free(names);
  assert_string_equal(ports.items[0].transport, "RoCE");
  assert_string_equal(ports.items[1].transport, "InfiniBand");
  assert_true(ports.items[1].bits_per_s == 200e9);
  assert_true(ports.items[1].sent_bytes == 4000 && ports.items[1].sent_packets == 7);
  assert_true(isnan(ports.items[2].sent_bytes) && ports.items[2].sent_packets == 9);
}

static const char *faster_than(struct sz_device used, const struct sz_devices *with_ports) {
  const struct sz_device *found =
      sz_faster_device(&(struct sz_devices){1, {used}}, with_ports, &interfaces);
  return found ? found->name : "none";
}

static void a_faster_idle_device_is_found(void **state) {
  (void)state;
  const struct sz_devices no_ports = {0};
  assert_string_equal(sz_interface_read(root, "ib0").transport, "IPoIB");
  assert_string_equal(faster_than(sz_interface_read(root, "ib0"), &ports), "mlx5_2:1");
  assert_string_equal(faster_than(sz_interface_read(root, "ens2"), &ports), "mlx5_2:1");
  assert_string_equal(faster_than(ports.items[0], &ports), "mlx5_2:1");
  assert_string_equal(faster_than(ports.items[1], &ports), "none");
  assert_string_equal(faster_than(sz_interface_read(root, "eno1"), &no_ports), "ens2");
  assert_string_equal(faster_than(sz_interface_read(root, "ens2"), &no_ports), "none");
  assert_string_equal(faster_than(sz_interface_read(root, "veth0"), &no_ports), "none");
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(active_ports_are_named_and_counted),
                                     cmocka_unit_test(a_faster_idle_device_is_found)};
  return cmocka_run_group_tests(tests, plant_node, remove_node);
}
