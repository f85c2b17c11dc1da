#pragma once

#include <glib.h>

/* A function call on the shared thread pool. Joining a task that has not started runs it on the calling
 * thread, so tasks can join tasks without deadlock. */
typedef struct EgTask EgTask;
typedef void (*EgTaskFunc)(gpointer data);

/* Returns the pool's size, from 1 to 16: the value of EMBERGLASS_THREADS, or else the number of processors.
 */
guint eg_get_thread_count(void);

/* Schedules `function(data)`. The caller must pass the result to eg_task_join() exactly once. */
EgTask *eg_task_start(EgTaskFunc function, gpointer data);

/* Waits until `task` has run, and frees it. */
void eg_task_join(EgTask *task);

/* Calls `function` in parallel with a pointer to each of `n_items` elements of `item_size` bytes. The calls
 * start in index order, and all have finished on return. */
void eg_parallel_for(EgTaskFunc function, void *items, gsize n_items, gsize item_size);
