// Intrusive circular lists: a member leaves in constant time, without knowing which list it is in.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// The struct that holds `pointer` as its `member`.
#define OWNER(pointer, Type, member) ((Type *)(void *)((char *)(pointer)-offsetof(Type, member)))

// A list's head, or a member. A head must not move once it is initialised.
typedef struct Link {
    struct Link *previous, *next;
} Link;

static inline void list_init(Link *link) { link->previous = link->next = link; }
static inline bool list_is_empty(const Link *head) { return head->next == head; }

static inline void list_append(Link *head, Link *link) {
    link->previous = head->previous;
    link->next = head;
    head->previous->next = link;
    head->previous = link;
}

// Does nothing to a member that has left already, or was only initialised.
static inline void list_remove(Link *link) {
    link->previous->next = link->next;
    link->next->previous = link->previous;
    list_init(link);
}
