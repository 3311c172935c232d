/* The TCP connections that MPI keeps between the ranks, found among this process's sockets. */
#ifndef SZ_CONNECTIONS_H
#define SZ_CONNECTIONS_H

#include <stdbool.h>

enum { SZ_MOST_CONNECTIONS = 64, SZ_ADDRESS_LETTERS = 46 };

struct sz_endpoint {
  char address[SZ_ADDRESS_LETTERS];
  int port;
};

struct sz_connection {
  int socket;
  struct sz_endpoint local;
  struct sz_endpoint remote;
};

struct sz_connections {
  int count;
  struct sz_connection items[SZ_MOST_CONNECTIONS];
};

/* Ranks 0 and 1 call it. Rank 0 gets the connections whose other end is in rank 1, which leaves
 * out those of the launcher. MPI may connect only at the first message: send one before. */
void sz_connections_find(struct sz_connections *found, int rank);

/* The bytes handed to the connection so far, sent or not: the place in the TCP stream of the next
 * message. Needs no rights. -1 if the kernel does not tell. */
long long sz_connection_written_bytes(const struct sz_connection *connection);

/* The most payload in one frame on the wire; 0 if the kernel does not tell. */
int sz_connection_segment_bytes(const struct sz_connection *connection);

/* The network interface that it uses, or NULL. The caller frees it. */
char *sz_connection_interface(const struct sz_connection *connection);

#endif
