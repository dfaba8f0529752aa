"""The Linux system calls that computing needs. Every other one fails."""

import errno
import fcntl
import os
import socket
import termios

import pyseccomp
from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, Arg

_ALLOWED = """
    read readv pread64 write writev pwrite64 lseek close close_range dup dup2 dup3 pipe pipe2
    stat lstat fstat newfstatat statx fstatfs access faccessat faccessat2 readlink readlinkat
    getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
    ftruncate fsync fdatasync sendfile umask
    brk mmap munmap mremap mprotect madvise msync
    futex set_robust_list rseq sched_yield sched_getaffinity getcpu restart_syscall exit exit_group
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigtimedwait sigaltstack alarm setitimer pause
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait
    getsockname sendto recvfrom
    getpid getppid gettid getuid geteuid getgid getegid getrlimit uname sysinfo getrandom
"""
# `shutil.copy` needs these to succeed, but Landlock would let them alter any of the user's files.
_IGNORED = "chmod fchmod fchmodat utimensat listxattr llistxattr"
_THREAD = 0x10000 | 0x400  # CLONE_THREAD, and CLONE_FILES so that its open files can be counted


def restrict() -> None:
    calls = pyseccomp.SyscallFilter(ERRNO(errno.EPERM))
    for name in _ALLOWED.split():
        calls.add_rule(ALLOW, name)
    for name in _IGNORED.split():
        calls.add_rule(ERRNO(0), name)
    calls.add_rule(ALLOW, "clone", Arg(0, MASKED_EQ, _THREAD, _THREAD))
    calls.add_rule(ERRNO(errno.ENOSYS), "clone3")  # its flags cannot be seen, so libc uses clone
    for name in ("kill", "tgkill"):
        calls.add_rule(ALLOW, name, Arg(0, EQ, os.getpid()))
    calls.add_rule(ALLOW, "prlimit64", Arg(2, EQ, 0))  # to read a limit, and not to set it
    # asyncio wakes itself through such a pair, which can be connected to nothing else.
    calls.add_rule(ALLOW, "socketpair", Arg(1, MASKED_EQ, 0xF, socket.SOCK_STREAM))
    for request in (termios.TCGETS, termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO):
        calls.add_rule(ALLOW, "ioctl", Arg(1, EQ, request))
    flags = fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_SETFL
    for command in (*flags, fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC):
        calls.add_rule(ALLOW, "fcntl", Arg(1, EQ, command))
    # Before Linux 6.2, Landlock lets a file be emptied by opening it to read with O_TRUNC.
    for name, place in (("open", 1), ("openat", 2)):
        calls.add_rule(ALLOW, name, Arg(place, MASKED_EQ, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            calls.add_rule(ALLOW, name, Arg(place, MASKED_EQ, os.O_ACCMODE, mode))
    calls.load()
