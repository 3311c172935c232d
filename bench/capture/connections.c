#include "capture/connections.h"

#include "common/fail.h"
#include "common/simulated.h"
#include "core/messages.h"

#include <arpa/inet.h>
#include <dirent.h>
#include <ifaddrs.h>
#include <linux/sockios.h>
#include <linux/tcp.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>

static bool describe(const struct sockaddr *address, struct sz_endpoint *endpoint) {
  const struct sockaddr_in *v4 = (const struct sockaddr_in *)address;
  const struct sockaddr_in6 *v6 = (const struct sockaddr_in6 *)address;
  char *text = endpoint->address;
  if (address->sa_family == AF_INET) {
    endpoint->port = ntohs(v4->sin_port);
    return inet_ntop(AF_INET, &v4->sin_addr, text, SZ_ADDRESS_LETTERS);
  }
  if (address->sa_family != AF_INET6)
    return false;
  endpoint->port = ntohs(v6->sin6_port);
  if (IN6_IS_ADDR_V4MAPPED(&v6->sin6_addr)) /* its packets are IPv4 */
    return inet_ntop(AF_INET, &v6->sin6_addr.s6_addr[12], text, SZ_ADDRESS_LETTERS);
  return inet_ntop(AF_INET6, &v6->sin6_addr, text, SZ_ADDRESS_LETTERS);
}

static bool read_connection(int socket, struct sz_connection *connection) {
  int protocol = 0;
  socklen_t length = sizeof protocol;
  if (getsockopt(socket, SOL_SOCKET, SO_PROTOCOL, &protocol, &length) || protocol != IPPROTO_TCP)
    return false;
  struct sockaddr_storage storage = {0};
  struct sockaddr *address = (struct sockaddr *)&storage;
  connection->socket = socket;
  length = sizeof storage;
  if (getsockname(socket, address, &length) || !describe(address, &connection->local))
    return false;
  length = sizeof storage;
  return getpeername(socket, address, &length) == 0 && describe(address, &connection->remote);
}

static void list_own(struct sz_connections *own) {
  DIR *folder = SZ_SIMULATED ? NULL : opendir("/proc/self/fd");
  if (!folder)
    return;
  for (const struct dirent *entry; own->count < SZ_MOST_CONNECTIONS && (entry = readdir(folder));)
    if (entry->d_name[0] != '.')
      own->count += read_connection((int)strtol(entry->d_name, NULL, 10), &own->items[own->count]);
  closedir(folder);
}

static bool is_same(const struct sz_endpoint *one, const struct sz_endpoint *other) {
  return one->port == other->port && strcmp(one->address, other->address) == 0;
}

static bool has_other_end(const struct sz_connections *list, const struct sz_connection *end) {
  for (int i = 0; i < list->count; i++)
    if (is_same(&list->items[i].local, &end->remote) &&
        is_same(&list->items[i].remote, &end->local))
      return true;
  return false;
}

void sz_connections_find(struct sz_connections *found, int rank) {
  struct sz_connections own = {0};
  struct sz_connections theirs = {0};
  list_own(&own);
  found->count = 0;
  if (rank == 1) {
    sz_await_signal(0);
    size_t bytes = offsetof(struct sz_connections, items) + (size_t)own.count * sizeof *own.items;
    sz_send(&own, (int)bytes, 0, SZ_TAG_ORDER);
    return;
  }
  sz_signal(1);
  sz_receive(&theirs, sizeof theirs, 1, SZ_TAG_ORDER);
  for (int i = 0; i < own.count; i++)
    if (has_other_end(&theirs, &own.items[i]))
      found->items[found->count++] = own.items[i];
}

static bool read_state(const struct sz_connection *connection, struct tcp_info *state) {
  socklen_t length = sizeof *state;
  return getsockopt(connection->socket, IPPROTO_TCP, TCP_INFO, state, &length) == 0 &&
         length > offsetof(struct tcp_info, tcpi_bytes_acked);
}

long long sz_connection_written_bytes(const struct sz_connection *connection) {
  struct tcp_info before;
  struct tcp_info after;
  int unacknowledged = 0;
  do { /* an acknowledgement between the readings would lose its bytes */
    if (!read_state(connection, &before) || ioctl(connection->socket, SIOCOUTQ, &unacknowledged) ||
        !read_state(connection, &after))
      return -1;
  } while (before.tcpi_bytes_acked != after.tcpi_bytes_acked);
  return (long long)after.tcpi_bytes_acked + unacknowledged;
}

int sz_connection_segment_bytes(const struct sz_connection *connection) {
  struct tcp_info state;
  return read_state(connection, &state) ? (int)state.tcpi_snd_mss : 0;
}

char *sz_connection_interface(const struct sz_connection *connection) {
  struct ifaddrs *all = NULL;
  if (getifaddrs(&all))
    return NULL;
  const char *name = NULL;
  bool stays_here = false;
  for (const struct ifaddrs *interface = all; interface; interface = interface->ifa_next) {
    struct sz_endpoint own;
    if (!interface->ifa_addr || !describe(interface->ifa_addr, &own))
      continue;
    if (strcmp(own.address, connection->local.address) == 0)
      name = interface->ifa_name;
    stays_here |= strcmp(own.address, connection->remote.address) == 0;
  }
  if (stays_here)
    name = "lo";
  /* eth0:1 is a second address of eth0. */
  char *copy = name ? sz_format("%.*s", (int)strcspn(name, ":"), name) : NULL;
  freeifaddrs(all);
  return copy;
}
