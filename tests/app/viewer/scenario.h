/* The real window on a model, with a scratch folder, for the length of a test. */
#pragma once

#include "../cli/shell.h"
#include "canvas/canvas.h"
#include "desktop.h"
#include "window/window.h"

typedef struct
{
  Shell *shell;
  DsWindow *window;
} Scenario;

/* The model of `sketch`, as m.onnx in the scratch folder. With NULL, the welcome page. */
Scenario *open_sketch (const char *sketch);

/* A model of tests/corpus, such as "models/bert". */
Scenario *open_corpus (const char *name);

/* Destroys every window. */
void scenario_free (Scenario *s);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Scenario, scenario_free)

DsCanvas *get_canvas (Scenario *s);
DsAnalysis *get_analysis (Scenario *s);
const DsNode *get_node (Scenario *s, const char *name);
const DsTensor *get_tensor (Scenario *s, const char *name);

/* Clicks in the graph, on what is in view there. */
void click_node (Scenario *s, const char *name, int button);
void click_dim (Scenario *s, const char *tensor, int axis);

/* Exports through the dialog, into the scratch folder. */
void export_as (Scenario *s, const char *name);

/* Such as "[N, 3]". */
void expect_shape (Scenario *s, const char *tensor, const char *shape);

/* As flags of the command line. */
void expect_edits (Scenario *s, const char *flags);

/* Whether `tensor` stands out while the rest of the graph fades. */
gboolean is_lit (Scenario *s, const char *tensor);

/* The name of the node or tensor that is selected in the graph. */
void expect_selected (Scenario *s, const char *name);
