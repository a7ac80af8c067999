/* A helper that fails in any way leaves the plain layout, and one that works is not asked twice. */
#include "folder.h"
#include "scenes.h"

typedef struct
{
  guint runs, answers, bands;
} Counts;

static Counts
arrange_with (const char *helper, const char *model, guint deadline_ms)
{
  g_autoptr (DsArranger) arranger = ds_arranger_new (helper, deadline_ms);
  g_autoptr (DsAnalysis) analysis = analyze_corpus (model);
  g_autoptr (DsView) view = ds_view_new ();
  Counts counts;

  ds_view_set_depth (view, DS_VIEW_ALL_OPEN);

  g_autoptr (DsScene) scene = make_scene (analysis, view);
  place_scene (scene, arranger);
  check_scene (scene);
  ds_arranger_get_counts (arranger, &counts.runs, &counts.answers);
  counts.bands = scene->bands->len;
  return counts;
}

static Counts
arrange_with_script (const char *script, guint deadline_ms)
{
  g_autoptr (Folder) folder = folder_enter ();
  g_autofree char *text = g_strconcat ("#!/bin/sh\n", script, "\n", NULL);

  g_assert_true (g_file_set_contents_full ("helper", text, -1, G_FILE_SET_CONTENTS_NONE, 0700, NULL));
  return arrange_with ("./helper", "models/gpt2-past", deadline_ms);
}

static void
check_gives_up (Counts counts)
{
  g_assert_cmpuint (counts.answers, ==, 0);
  g_assert_cmpuint (counts.runs, >, 0);
  g_assert_cmpuint (counts.runs, <, counts.bands);
}

TEST (a_missing_helper)
{
  check_gives_up (arrange_with ("/nonexistent/dimscope-layout", "models/gpt2-past", 60000));
}

TEST (a_helper_that_dies) { check_gives_up (arrange_with_script ("kill -KILL $$", 60000)); }

TEST (a_helper_that_hangs) { check_gives_up (arrange_with_script ("exec sleep 100", 50)); }

TEST (a_helper_that_talks_nonsense) { check_gives_up (arrange_with_script ("cat", 60000)); }

TEST (the_quick_options_are_tried_before_the_plain_layout)
{
  Counts counts = arrange_with_script ("test \"$1\" = --quick && exec '" LAYOUT_HELPER "' --quick", 60000);

  g_assert_cmpuint (counts.answers, >, 0);
  g_assert_cmpuint (counts.runs, ==, 2 * counts.answers);
}

TEST (repeated_layers_share_their_layout)
{
  Counts counts = arrange_with (LAYOUT_HELPER, "models/llama-80", 60000);

  g_assert_cmpuint (counts.answers, ==, counts.runs);
  g_assert_cmpuint (counts.runs, <, counts.bands / 4);
}

TEST (a_cancelled_layout_starts_no_helper)
{
  g_autoptr (DsArranger) arranger = ds_arranger_new (LAYOUT_HELPER, 60000);
  g_autoptr (DsAnalysis) analysis = analyze_corpus ("models/googlenet");
  g_autoptr (DsView) view = ds_view_new ();
  g_autoptr (DsScene) scene = make_scene (analysis, view);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  guint runs, answers;

  g_cancellable_cancel (cancellable);

  g_autofree double *xs = ds_arranger_arrange (arranger, scene, 0, cancellable);
  ds_arranger_get_counts (arranger, &runs, &answers);
  g_assert_nonnull (xs);
  g_assert_cmpuint (runs, ==, 0);
}
