// YAML as a tree of texts, lists and maps that remember their lines.
#pragma once

#include "base/memory.h"
#include "harness/scenario/mistakes.h"

enum { DOCUMENT_BYTES_MOST = 4 << 20, DOCUMENT_DEPTH_MOST = 32, DOCUMENT_NODES_MOST = 1 << 20 };

typedef enum { NODE_EMPTY, NODE_TEXT, NODE_LIST, NODE_MAP } NodeKind;

typedef struct Node Node;
struct Node {
    NodeKind kind;
    const char *key;          // within a map
    const char *text;         // of a NODE_TEXT
    Origin origin;            // of the key if there is one, else of the value
    bool attached;            // an unquoted text right after a comma, with no space between
    const Node *first, *next; // the members of a list or map
    size_t weight;            // the nodes in it, itself included, with aliases expanded
};

// Parses one document, in UTF-8 or UTF-16. Aliases and `<<` merges are resolved. NULL if it is not YAML.
// `override` is the --set argument that the text comes from, or NULL.
const Node *document_parse(const char *text, size_t length, const char *override, Arena *arena, Mistakes *mistakes);

// The member of a map with this key, ignoring letter case; or NULL.
const Node *node_member(const Node *map, const char *key);
