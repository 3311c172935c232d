/* Whether a launcher put the ranks on the hosts that it was given. No MPI here. */
#ifndef SZ_HOSTS_H
#define SZ_HOSTS_H

/* Both lists have a host for each rank, with commas. Returns NULL, or the first asked host that got
 * no rank in its turn; the caller frees it. A node may call itself by another name than the user
 * does, but not by the name of another listed host, nor by that of the node before it. */
char *sz_missed_host(const char *asked, const char *reported);

#endif
