#pragma once

/* Configures malloc to grow the heap in large increments, which saves system calls during a load. */
void eg_heap_configure(void);

/* Returns free heap memory to the operating system. Can take many milliseconds. */
void eg_heap_trim(void);
