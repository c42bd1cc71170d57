// Keeps a build by a new glibc loadable by 2.17. The Makefile puts this before every file.
//
// A symbol without a version binds to its oldest one, in whichever library has it. Until 2.34 most of these lay in
// libdl and libpthread, which the VM has loaded. Naming their old version would fail there: it is sought in libc.
#define UNVERSIONED(used, name) __asm__(".symver " #used "," #name "@")

UNVERSIONED(dladdr, dladdr);
UNVERSIONED(dlclose, dlclose);
UNVERSIONED(dlinfo, dlinfo);
UNVERSIONED(dlopen, dlopen);
UNVERSIONED(dlsym, dlsym);
UNVERSIONED(pthread_getspecific, pthread_getspecific);
UNVERSIONED(sem_init, sem_init);
UNVERSIONED(sem_post, sem_post);
UNVERSIONED(sem_wait, sem_wait);
UNVERSIONED(__isoc23_strtol, strtol); // what the headers call since 2.38
