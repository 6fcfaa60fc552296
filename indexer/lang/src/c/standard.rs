//! What the system's own headers have. A repository's namesakes mostly stand in where it is missing.

use crate::word_set::WordSet;

/// The headers of C and POSIX, without their `.h`.
static HEADERS: WordSet = WordSet::new(
    "alloca assert complex ctype dirent dlfcn endian err errno fcntl features fenv float fnmatch \
     getopt glob grp iconv ifaddrs inttypes io langinfo libgen limits locale malloc math memory \
     netdb poll process pthread pwd regex sched search semaphore setjmp signal spawn stdalign \
     stdarg stdatomic stdbool stddef stdint stdio stdlib string strings syslog termios threads time \
     unistd utime wait wchar wctype windows",
);
const HEADER_FOLDERS: [&str; 6] = ["sys", "linux", "net", "netinet", "arpa", "asm"];

/// Those of C++ have no extension.
pub(super) fn is_header(path: &str) -> bool {
    match path.split_once('/') {
        Some((folder, _)) => HEADER_FOLDERS.contains(&folder),
        None => !path.contains('.') || HEADERS.contains(path.trim_end_matches(".h")),
    }
}

/// The functions of C, POSIX and Linux, and the types that are most often missing.
pub(super) static NAMES: WordSet = WordSet::new(
    "_exit abort abs accept accept4 access acct acos addrinfo adjtime alarm aligned_alloc alloca \
     alphasort arc4random arc4random_buf arc4random_uniform asctime asctime_r asin asprintf \
     assert at_quick_exit atan atan2 atexit atof atoi atol atoll backtrace basename bcmp bcopy \
     bind bindresvport bindresvport6 brk bsearch btowc bzero calloc canonicalize_file_name ceil \
     cfgetispeed cfgetospeed cfmakeraw cfsetispeed cfsetospeed cfsetspeed chdir chmod chown \
     chroot clearenv clearerr clock clock_adjtime clock_getcpuclockid clock_getres clock_gettime \
     clock_nanosleep clock_settime clone close close_range closedir closefrom closelog confstr \
     connect copy_file_range cos creat crypt ctermid ctime ctime_r cuserid daemon difftime \
     dirent dirfd dirname div dladdr dladdr1 dlclose dlerror dlinfo dlmopen dlopen dlsym dlvsym \
     dprintf dup dup2 dup3 duplocale dysize eaccess endusershell epoll_create epoll_create1 \
     epoll_ctl epoll_pwait epoll_pwait2 epoll_wait err errno errx euidaccess eventfd \
     eventfd_read eventfd_write execl execle execlp execv execve execveat execvp execvpe exit \
     exp explicit_bzero fabs faccessat fallocate fchdir fchmod fchmodat fchown fchownat fclose \
     fcloseall fcntl fdatasync fdopen fdopendir feof ferror fexecve fflush ffs ffsl ffsll fgetc \
     fgetpos fgets fgetwc fgetws fileno flock flockfile floor fmax fmemopen fmin fmod fnmatch \
     fopen fopencookie fork fpathconf fprintf fputc fputs fputwc fputws fread free freeaddrinfo \
     freeifaddrs freelocale freopen frexp fscanf fseek fseeko fsetpos fstat fstatat fstatvfs \
     fsync ftell ftello ftruncate ftrylockfile funlockfile futimens futimes futimesat fwide \
     fwprintf fwrite fwscanf gai_cancel gai_error gai_strerror gai_suspend get_current_dir_name \
     getaddrinfo getaddrinfo_a getc getchar getcpu getcwd getdate getdate_r getdelim \
     getdirentries getdomainname getdtablesize getegid getentropy getenv geteuid getgid getgrgid \
     getgrgid_r getgrnam getgrnam_r getgrouplist getgroups gethostbyaddr gethostbyaddr_r \
     gethostbyname gethostbyname2 gethostbyname2_r gethostbyname_r gethostid gethostname \
     getifaddrs getipv4sourcefilter getitimer getline getloadavg getlogin getlogin_r getnameinfo \
     getopt getopt_long getopt_long_only getpagesize getpass getpeername getpgid getpgrp getpid \
     getppid getpriority getpt getpw getpwnam getpwnam_r getpwuid getpwuid_r getrandom getresgid \
     getresuid getrlimit getrpcbyname getrpcbyname_r getrpcbynumber getrpcbynumber_r getrusage \
     getservbyname getservbyname_r getservbyport getservbyport_r getsid getsockname getsockopt \
     getsourcefilter getsubopt gettid gettimeofday getuid getumask getusershell getw getwc \
     getwchar getwd glob glob_pattern_p globfree gmtime gmtime_r grantpt group_member gsignal \
     herror hstrerror htonl htons iconv iconv_close iconv_open if_freenameindex if_indextoname \
     if_nameindex if_nametoindex imaxabs imaxdiv index inet6_opt_append inet6_opt_find \
     inet6_opt_finish inet6_opt_get_val inet6_opt_init inet6_opt_next inet6_opt_set_val \
     inet6_option_alloc inet6_option_append inet6_option_find inet6_option_init \
     inet6_option_next inet6_option_space inet6_rth_add inet6_rth_getaddr inet6_rth_init \
     inet6_rth_reverse inet6_rth_segments inet6_rth_space inet_addr inet_aton inet_lnaof \
     inet_makeaddr inet_ntoa inet_ntop inet_pton initgroups initstate initstate_r ioctl iovec \
     isalnum isalpha isascii isatty isblank iscntrl isctype isdigit isfdtype isfinite isgraph \
     isinf islower isnan isprint ispunct isspace isupper iswalpha iswdigit iswlower iswprint \
     iswspace iswupper isxdigit kill killpg labs lchmod lchown ldexp ldiv link linkat listen \
     llabs lldiv localeconv localtime localtime_r lockf log log10 log2 longjmp lseek lstat \
     lutimes madvise malloc mblen mbrlen mbrtowc mbsinit mbsnrtowcs mbsrtowcs mbstowcs mbtowc \
     memccpy memchr memcmp memcpy memfd_create memfrob memmem memmove mempcpy memrchr memset \
     mincore mkdir mkdirat mkdtemp mkfifo mkfifoat mknod mknodat mkostemp mkostemps mkstemp \
     mkstemps mktemp mktime mlock mlock2 mlockall mmap mode_t modf mprotect mremap msync munlock \
     munlockall munmap name_to_handle_at nanosleep newlocale nice ntohl ntohs obstack_printf \
     obstack_vprintf off_t on_exit open open_by_handle_at open_memstream open_wmemstream openat \
     opendir openlog passwd pathconf pause pclose perror pid_t pipe pipe2 poll pollfd popen \
     posix_fadvise posix_fallocate posix_madvise posix_memalign posix_openpt pow ppoll prctl \
     pread preadv preadv2 printf prlimit process_madvise process_mrelease process_vm_readv \
     process_vm_writev profil pselect psiginfo psignal pthread_atfork pthread_barrier_destroy \
     pthread_barrier_init pthread_barrier_wait pthread_cancel pthread_cond_broadcast \
     pthread_cond_clockwait pthread_cond_destroy pthread_cond_init pthread_cond_signal \
     pthread_cond_t pthread_cond_timedwait pthread_cond_wait pthread_create pthread_detach \
     pthread_equal pthread_exit pthread_getconcurrency pthread_getcpuclockid \
     pthread_getschedparam pthread_getspecific pthread_join pthread_key_create \
     pthread_key_delete pthread_kill pthread_mutex_clocklock pthread_mutex_consistent \
     pthread_mutex_destroy pthread_mutex_getprioceiling pthread_mutex_init pthread_mutex_lock \
     pthread_mutex_setprioceiling pthread_mutex_t pthread_mutex_timedlock pthread_mutex_trylock \
     pthread_mutex_unlock pthread_once pthread_rwlock_clockrdlock pthread_rwlock_clockwrlock \
     pthread_rwlock_destroy pthread_rwlock_init pthread_rwlock_rdlock pthread_rwlock_timedrdlock \
     pthread_rwlock_timedwrlock pthread_rwlock_tryrdlock pthread_rwlock_trywrlock \
     pthread_rwlock_unlock pthread_rwlock_wrlock pthread_self pthread_setcancelstate \
     pthread_setcanceltype pthread_setconcurrency pthread_setschedparam pthread_setschedprio \
     pthread_setspecific pthread_sigmask pthread_sigqueue pthread_spin_destroy pthread_spin_init \
     pthread_spin_lock pthread_spin_trylock pthread_spin_unlock pthread_t pthread_testcancel \
     pthread_yield ptsname ptsname_r putc putchar putenv puts putw putwc putwchar pwrite pwritev \
     pwritev2 qsort qsort_r quick_exit raise rand rand_r random random_r rawmemchr \
     re_compile_fastmap re_compile_pattern re_match re_match_2 re_search re_search_2 \
     re_set_registers re_set_syntax read readahead readdir readdir_r readlink readlinkat readv \
     realloc reallocarray realpath recv recvfrom recvmmsg recvmsg regcomp regerror regexec \
     regfree remap_file_pages remove rename renameat renameat2 revoke rewind rewinddir rindex \
     rint rmdir round rpmatch sbrk scandir scandirat scanf sched_get_priority_max \
     sched_get_priority_min sched_getaffinity sched_getcpu sched_getparam sched_getscheduler \
     sched_rr_get_interval sched_setaffinity sched_setparam sched_setscheduler sched_yield \
     secure_getenv seekdir select sem_clockwait sem_close sem_destroy sem_getvalue sem_init \
     sem_open sem_post sem_timedwait sem_trywait sem_unlink sem_wait send sendfile sendmmsg \
     sendmsg sendto setbuf setbuffer setdomainname setegid setenv seteuid setgid setgroups \
     sethostid sethostname setipv4sourcefilter setitimer setjmp setlinebuf setlocale setlogin \
     setlogmask setns setpgid setpgrp setpriority setregid setresgid setresuid setreuid \
     setrlimit setsid setsockopt setsourcefilter setstate setstate_r settimeofday setuid \
     setusershell setvbuf shm_open shm_unlink shutdown sigaction sigaddset sigaltstack sigandset \
     sigblock sigdelset sigemptyset sigfillset siggetmask sighold sigignore siginterrupt \
     sigisemptyset sigismember siglongjmp signal sigorset sigpause sigpending sigprocmask \
     sigqueue sigrelse sigreturn sigset sigsetmask sigstack sigsuspend sigtimedwait sigwait \
     sigwaitinfo sin sleep snprintf sockaddr sockatmark socket socketpair socklen_t splice \
     sprintf sqrt srand srandom srandom_r sscanf ssignal ssize_t stat statvfs statx stpcpy \
     stpncpy strcasecmp strcasestr strcat strchr strchrnul strcmp strcoll strcpy strcspn strdup \
     strerror strerror_r strfromd strfromf strfroml strfry strftime strlcat strlcpy strlen \
     strncasecmp strncat strncmp strncpy strndup strnlen strpbrk strptime strrchr strsep \
     strsignal strspn strstr strtod strtof strtoimax strtok strtok_r strtol strtold strtoll \
     strtoq strtoul strtoull strtoumax strtouq strverscmp strxfrm swab swprintf swscanf symlink \
     symlinkat sync sync_file_range syncfs syscall sysconf sysinfo syslog system sysv_signal tan \
     tcdrain tcflow tcflush tcgetattr tcgetpgrp tcgetsid tcsendbreak tcsetattr tcsetpgrp tee \
     telldir tempnam tgkill time timegm timelocal timer_create timer_delete timer_getoverrun \
     timer_gettime timer_settime timespec timespec_get timespec_getres timeval tmpfile tmpnam \
     tmpnam_r toascii tolower toupper towlower towupper trunc truncate ttyname ttyname_r ttyslot \
     tzset ualarm umask uname ungetc ungetwc unlink unlinkat unlockpt unsetenv unshare uselocale \
     usleep utime utimensat utimes va_arg va_copy va_end va_start valloc vasprintf vdprintf \
     versionsort vfork vfprintf vfscanf vfwprintf vfwscanf vhangup vmsplice vprintf vscanf \
     vsnprintf vsprintf vsscanf vswprintf vswscanf vsyslog vwprintf vwscanf wait wait3 wait4 \
     waitid waitpid warn warnx wcpcpy wcpncpy wcrtomb wcscasecmp wcscat wcschr wcschrnul wcscmp \
     wcscoll wcscpy wcscspn wcsdup wcsftime wcslen wcsncasecmp wcsncat wcsncmp wcsncpy wcsnlen \
     wcsnrtombs wcspbrk wcsrchr wcsrtombs wcsspn wcsstr wcstod wcstof wcstoimax wcstok wcstol \
     wcstold wcstoll wcstombs wcstoq wcstoul wcstoull wcstoumax wcstouq wcswcs wcswidth wcsxfrm \
     wctob wctomb wcwidth wmemchr wmemcmp wmemcpy wmemmove wmempcpy wmemset wprintf write writev \
     wscanf",
);
