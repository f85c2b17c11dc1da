/* A thread, a forked child, and a child that runs the program named by the first argument. */
#define _GNU_SOURCE
#include "fault.h"

#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

static void *in_thread(void *unused) {
  pthread_setname_np(pthread_self(), "worker");
  fault(2);
  return unused;
}

static CALLED void in_child(void) {
  fault(4);
}

int main(int argc, char **argv) {
  pthread_t thread;
  pthread_create(&thread, NULL, in_thread, NULL);
  pthread_join(thread, NULL);
  if (fork() == 0) {
    in_child();
    return argc < 2 || execv(argv[1], argv + 1);
  }
  wait(NULL);
  fault(6);
  return 0;
}
