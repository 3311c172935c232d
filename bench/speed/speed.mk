# Before glibc 2.34, threads and timers are libraries of their own.
BENCH_LIBS += -pthread -lrt
