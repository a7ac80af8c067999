/* The options of a run, which verify and infer --verify share. */
#pragma once

#include "request.h"

typedef struct
{
  char **sizes, **feeds;
  gboolean random_weights;
  char *absolute, *relative, *timeout;
} RunOptions;

void run_options_clear (RunOptions *options);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (RunOptions, run_options_clear)

#define RUN_OPTION_ENTRIES(options)                                                                          \
  { "at",                                                                                                    \
    0,                                                                                                       \
    0,                                                                                                       \
    G_OPTION_ARG_FILENAME_ARRAY,                                                                             \
    &(options)->sizes,                                                                                       \
    N_ ("Run at these sizes; may repeat"),                                                                   \
    "batch=2,seq=9" },                                                                                       \
      { "feed",                                                                                              \
        0,                                                                                                   \
        0,                                                                                                   \
        G_OPTION_ARG_FILENAME_ARRAY,                                                                         \
        &(options)->feeds,                                                                                   \
        N_ ("Take an input from .npy, or several from .npz; may repeat"),                                    \
        N_ ("[INPUT=]FILE") },                                                                               \
      { "random-weights",                                                                                    \
        0,                                                                                                   \
        0,                                                                                                   \
        G_OPTION_ARG_NONE,                                                                                   \
        &(options)->random_weights,                                                                          \
        N_ ("Run with stand-ins for absent weights") },                                                      \
      { "atol", 0, 0, G_OPTION_ARG_FILENAME, &(options)->absolute, N_ ("The absolute tolerance"), "1e-5" },  \
      { "rtol", 0, 0, G_OPTION_ARG_FILENAME, &(options)->relative, N_ ("The relative tolerance"), "1e-4" },  \
  {                                                                                                          \
    "timeout", 0, 0, G_OPTION_ARG_FILENAME, &(options)->timeout,                                             \
        N_ ("Stop a run after this long; 0 for never"), N_ ("SECONDS")                                       \
  }

gboolean run_options_are_given (const RunOptions *options);

/* Sizes may name the symbols of either analysis. `other` may be NULL. */
DsRunner *run_options_make_runner (const RunOptions *options, const DsAnalysis *analysis,
                                   const DsAnalysis *other, GError **error);

/* Adds the flag that would get past `error`, if there is one. */
void advise_on_run (GError *error);

/* Prints the verdict's notes, and gives its exit status. */
ExitStatus conclude_verdict (const DsVerdict *verdict, gboolean is_json);
