/* Scenes for tests, and the promises that every scene keeps. */
#pragma once

#include "check.h"
#include "layout/arranger.h"

/* Every character is 7 points wide. */
const DsMetrics *even_metrics (void);

DsAnalysis *analyze_corpus (const char *name);

/* Of the main graph, and not yet placed. */
DsScene *make_scene (const DsAnalysis *analysis, const DsView *view);

/* With the plain layout if `arranger` is NULL. */
void place_scene (DsScene *scene, DsArranger *arranger);

/* Nothing overlaps, no edge crosses a box, and every edge of the graph is drawn or stubbed. */
void check_scene (const DsScene *scene);

/* The titles of the boxes of nodes and groups, in order and joined with ", ". */
char *list_titles (const DsScene *scene);
