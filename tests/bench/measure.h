/* Measures programs that run in the current folder. */
#pragma once

#include <glib.h>

typedef struct
{
  double seconds;   /* the median, from start to exit */
  double megabytes; /* the peak of resident memory */
} Cost;

/* The program must succeed. Its output is dropped. */
Cost measure_program (const char *const *argv, guint n_runs);

/* The peak of anonymous resident memory in megabytes, sampled every millisecond. */
double measure_heap (const char *const *argv);

/* Sorts `samples`. */
double median (double *samples, guint count);
double seconds_since (gint64 start);

#define ARGV(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* Of this thread, in milliseconds. Unlike the clock on the wall, it does not count what other programs do. */
double processor_time (void);
