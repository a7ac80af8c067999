/* The stages that make a scene, in their order. */
#pragma once

#include "scene.h"

/* Makes the boxes, outlets and edges. Boxes come in topological order, and edges in that of their outlets. */
void ds_scene_add_boxes (DsScene *scene, const DsAnalysis *analysis, const DsView *view);

/* Gives each box a rank, and replaces long edges by stubs. */
void ds_scene_rank_boxes (DsScene *scene);

/* Gives each box its text and size, and each outlet its width. */
void ds_scene_add_captions (DsScene *scene, const DsAnalysis *analysis, const DsMetrics *metrics);

/* Makes the slots, links and ranks, gives everything its y, and cuts the ranks into bands. */
void ds_scene_add_ranks (DsScene *scene);

/* For the stages. Each returns the new element's index. An outlet must follow the others of its box. */
guint ds_scene_add_box (DsScene *scene, DsBox box);
guint ds_scene_add_outlet (DsScene *scene, guint box, DsSpan tensors);
void ds_scene_sort_edges (DsScene *scene);
