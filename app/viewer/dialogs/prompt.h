/* What makes sense to ask about a dim or a tensor, and the edit that an answer stands for. */
#pragma once

#include "document/document.h"

typedef enum
{
  DS_PROMPT_SYMBOL,  /* a dim that is one symbol: a size pins it, a name renames it */
  DS_PROMPT_FIXED,   /* a fixed dim of an input: a name makes it dynamic, a size frees and pins it */
  DS_PROMPT_DERIVED, /* a dim that follows from others: it takes only a name */
  DS_PROMPT_TENSOR,  /* a tensor's shape, value, type or name, according to `kind` */
  DS_PROMPT_EDIT,    /* the whole text of an edit of `kind` */
} DsPromptMode;

/* A plain value, which is valid as long as its analysis is. */
typedef struct
{
  DsPromptMode mode;
  const DsAnalysis *analysis;
  const DsTensor *tensor;
  int axis;
  const DsSymbol *symbol;
  DsEditKind kind;
  gboolean is_alone; /* the answer is for this input only, and not for its whole series */
} DsPrompt;

/* One click instead of typing: it gives an answer, or else leads to the `next` prompt. */
typedef struct
{
  char *label;
  char *answer;
  DsPrompt next;
} DsOffer;

/* `axis` is -1 for an unknown rank. */
DsPrompt ds_prompt_for_dim (const DsAnalysis *analysis, const DsTensor *tensor, int axis);

/* `kind` is DS_EDIT_SHAPE, DS_EDIT_VALUE or DS_EDIT_DECLARE. */
gboolean ds_prompt_suits_tensor (const DsAnalysis *analysis, const DsTensor *tensor, DsEditKind kind);
DsPrompt ds_prompt_for_tensor (const DsAnalysis *analysis, const DsTensor *tensor, DsEditKind kind);

char *ds_prompt_dup_title (const DsPrompt *prompt);
char *ds_prompt_dup_hint (const DsPrompt *prompt);

/* What the entry starts with. */
char *ds_prompt_dup_text (const DsPrompt *prompt);

/* Both return an array of DsOffer. Completions are the existing symbols that start with `typed`. */
GArray *ds_prompt_list_offers (const DsPrompt *prompt);
GArray *ds_prompt_list_completions (const DsPrompt *prompt, const char *typed);

/* Asks `document` for the edit, or returns FALSE if `answer` stands for none. */
gboolean ds_prompt_answer (const DsPrompt *prompt, DsDocument *document, const char *answer,
                           GAsyncReadyCallback callback, gpointer data, GError **error);
