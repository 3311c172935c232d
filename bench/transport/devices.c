#include "transport/devices.h"

#include "common/fail.h"

#include <glob.h>
#include <math.h>
#include <net/if_arp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_LETTERS = 64 };

static const char TCP[] = "TCP", IPOIB[] = "IPoIB";

/* Empty if the file is missing. */
static char *read_line(const char *folder, const char *name, char line[LINE_LETTERS]) {
  char *path = sz_format("%s/%s", folder, name);
  FILE *file = fopen(path, "re");
  if (!file || !fgets(line, LINE_LETTERS, file))
    *line = '\0';
  if (file)
    fclose(file);
  free(path);
  return line;
}

static bool says(const char *folder, const char *name, const char *word) {
  char line[LINE_LETTERS];
  return strstr(read_line(folder, name, line), word);
}

/* NAN if there is none. */
static double read_number(const char *folder, const char *name) {
  char line[LINE_LETTERS];
  char *end = NULL;
  double number = strtod(read_line(folder, name, line), &end);
  return end == line ? NAN : number;
}

static const char *port_transport(const char *folder, const char *card) {
  if (strncmp(card, "hfi", strlen("hfi")) == 0)
    return "Omni-Path";
  if (says(folder, "link_layer", "InfiniBand"))
    return "InfiniBand";
  if (says(folder, "../../node_type", "RNIC"))
    return "iWARP";
  return says(folder, "link_layer", "Ethernet") ? "RoCE" : "RDMA";
}

/* The standard counts words of four bytes. Drivers that lack its counters have names of their own,
 * and fmax() takes those that exist. */
static void read_counters(const char *folder, struct sz_device *port) {
  port->sent_bytes = fmax(4 * read_number(folder, "counters/port_xmit_data"),
                          read_number(folder, "hw_counters/tx_bytes"));
  port->sent_packets = fmax(read_number(folder, "counters/port_xmit_packets"),
                            fmax(read_number(folder, "hw_counters/sent_pkts"),
                                 read_number(folder, "hw_counters/tx_pkts")));
}

static glob_t list_folders(const char *root, const char *pattern) {
  glob_t found = {0};
  char *whole = sz_format("%s/%s", root, pattern);
  glob(whole, 0, NULL, &found);
  free(whole);
  return found;
}

void sz_ports_read(const char *root, struct sz_devices *ports) {
  glob_t found = list_folders(root, "infiniband/*/ports/*");
  ports->count = 0;
  for (size_t i = 0; i < found.gl_pathc && ports->count < SZ_MOST_DEVICES; i++) {
    const char *folder = found.gl_pathv[i];
    if (!says(folder, "state", "ACTIVE"))
      continue;
    const char *card = folder + strlen(root) + strlen("/infiniband/");
    struct sz_device *port = &ports->items[ports->count++];
    snprintf(port->name, sizeof port->name, "%.*s:%s", (int)strcspn(card, "/"), card,
             strrchr(folder, '/') + 1);
    port->transport = port_transport(folder, card);
    port->bits_per_s = fmax(1e9 * read_number(folder, "rate"), 0);
    read_counters(folder, port);
  }
  globfree(&found);
}

struct sz_device sz_interface_read(const char *root, const char *name) {
  char *folder = sz_format("%s/net/%s", root, name);
  struct sz_device interface = {.sent_bytes = NAN, .sent_packets = NAN};
  snprintf(interface.name, sizeof interface.name, "%s", name);
  interface.transport = read_number(folder, "type") == ARPHRD_INFINIBAND ? IPOIB : TCP;
  /* A virtual interface makes its speed up. */
  if (says(folder, "device/modalias", ":"))
    interface.bits_per_s = fmax(1e6 * read_number(folder, "speed"), 0);
  free(folder);
  return interface;
}

void sz_interfaces_read(const char *root, struct sz_devices *interfaces) {
  glob_t found = list_folders(root, "net/*");
  interfaces->count = 0;
  for (size_t i = 0; i < found.gl_pathc && interfaces->count < SZ_MOST_DEVICES; i++) {
    struct sz_device interface = sz_interface_read(root, strrchr(found.gl_pathv[i], '/') + 1);
    if (interface.bits_per_s > 0 && says(found.gl_pathv[i], "operstate", "up"))
      interfaces->items[interfaces->count++] = interface;
  }
  globfree(&found);
}

static const struct sz_device *fastest(const struct sz_devices *devices) {
  const struct sz_device *best = NULL;
  for (int i = 0; i < devices->count; i++)
    if (!best || devices->items[i].bits_per_s > best->bits_per_s)
      best = &devices->items[i];
  return best;
}

const struct sz_device *sz_faster_device(const struct sz_devices *used,
                                         const struct sz_devices *ports,
                                         const struct sz_devices *interfaces) {
  const struct sz_device *own = fastest(used);
  if (!own)
    return NULL;
  bool is_tcp = own->transport == TCP || own->transport == IPOIB;
  if (is_tcp && ports->count > 0)
    return fastest(ports);
  const struct sz_device *rival = fastest(is_tcp ? interfaces : ports);
  return rival && own->bits_per_s > 0 && rival->bits_per_s >= 2 * own->bits_per_s ? rival : NULL;
}

char *sz_devices_names(const struct sz_devices *devices) {
  char *names = sz_format("%s", devices->count ? devices->items[0].name : "");
  for (int i = 1; i < devices->count; i++) {
    char *longer = sz_format("%s, %s", names, devices->items[i].name);
    free(names);
    names = longer;
  }
  return names;
}
