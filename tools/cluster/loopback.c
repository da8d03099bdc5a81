// Preloaded into a TensorFlow server, which asks for every interface whatever its address and has no option against it.
#define _DEFAULT_SOURCE
#include <errno.h>
#include <netinet/in.h>
#include <sys/syscall.h>
#include <unistd.h>

int bind(int fd, const struct sockaddr *address, socklen_t length) {
  // With no IPv6, gRPC listens on IPv4 alone.
  if (address->sa_family == AF_INET6) {
    errno = EADDRNOTAVAIL;
    return -1;
  }
  if (address->sa_family != AF_INET) return syscall(SYS_bind, fd, address, length);
  struct sockaddr_in loopback = *(const struct sockaddr_in *)address;
  loopback.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  return syscall(SYS_bind, fd, &loopback, sizeof loopback);
}
