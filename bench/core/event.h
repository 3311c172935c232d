/* What the benchmark tells the smpi-zoo command, through the launcher: lines of the form
 * "@smpi-zoo NAME key=value ...". No value holds a space. calibrate/events.sh reads them. */
#ifndef SZ_EVENT_H
#define SZ_EVENT_H

/* `format` gives the name and the fields. */
void sz_event(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
