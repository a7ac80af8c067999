/* A scratch folder that is the current one for as long as it lives, and the files in it. */
#pragma once

#include <dimscope/dimscope.h>

typedef struct Folder Folder;

Folder *folder_enter (void);
void folder_leave (Folder *folder);

/* Each makes the folders that `path` needs. write_bytes() takes `bytes`. */
void write_bytes (const char *path, GBytes *bytes);
void write_text (const char *path, const char *text);
void write_sketch (const char *path, const char *sketch);

GBytes *read_bytes (const char *path);
DsModel *open_model (const char *path);

/* Whether two files hold the same bytes. */
gboolean files_are_equal (const char *first, const char *second);

/* The folder's entries, sorted and joined with spaces, are `expected`. */
void expect_entries (const char *path, const char *expected);

/* Both take their arguments. Messages that are joined are merged, so this adds fields to a model. */
GBytes *join_bytes (GBytes *first, GBytes *second);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Folder, folder_leave)
