#ifndef SZ_OTF2_WRITE_H
#define SZ_OTF2_WRITE_H

/* Writes the whole trace of one world as trace.otf2, trace.def and trace/ in a new folder. */
void sz_write_otf2(const char *records, const char *folder);

#endif
