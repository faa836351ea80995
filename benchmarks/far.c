/* Makes a local database behave like a cloud's. Preloaded into a process, it makes each sync take
   2 ms more and, with FAR_RTT set, each request that follows an answer 1 ms more.

   PostgreSQL, MariaDB and SQLite use these calls. Another server may not, so the `distance`
   measure times a round trip and a commit, to show that the delays are in force. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

#define SYNC_MS 2
#define ROUND_TRIP_MS 1
#define REAL(name) static __typeof__(&name) real; if (!real) real = dlsym(RTLD_NEXT, #name)

/* Both servers give each connection a process or a thread of its own. */
static __thread int has_answered;

static void delay(long milliseconds) {
    struct timespec left = {0, milliseconds * 1000000};
    int saved = errno;
    while (nanosleep(&left, &left) && errno == EINTR) {}
    errno = saved;
}

int fsync(int fd) {
    REAL(fsync);
    delay(SYNC_MS);
    return real(fd);
}

int fdatasync(int fd) {
    REAL(fdatasync);
    delay(SYNC_MS);
    return real(fd);
}

ssize_t send(int fd, const void *data, size_t size, int flags) {
    REAL(send);
    has_answered = 1;
    return real(fd, data, size, flags);
}

ssize_t recv(int fd, void *data, size_t size, int flags) {
    REAL(recv);
    ssize_t got = real(fd, data, size, flags);
    if (got > 0 && has_answered && getenv("FAR_RTT")) {
        has_answered = 0;
        delay(ROUND_TRIP_MS);
    }
    return got;
}
