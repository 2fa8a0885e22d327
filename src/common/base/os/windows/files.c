/* Files and folders on Windows. */
#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>
#include <windows.h>

#include "common/base/os.h"
#include "common/base/os/windows/unicode.h"

enum { LARGEST_TRANSFER = 1 << 30 };

/* Others may read, replace and remove a file that we have open, as they may on POSIX. */
#define SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

#define WIDE(path) bsp_widen_path(path, &(bsp_wide_path){{0}})

static int errno_of(DWORD error)
{
    switch (error) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_INVALID_NAME:
    case ERROR_BAD_NETPATH:
        return ENOENT;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
        return EEXIST;
    case ERROR_ACCESS_DENIED:
    case ERROR_WRITE_PROTECT:
        return EACCES;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
    case ERROR_USER_MAPPED_FILE:
        return EBUSY;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        return ENOSPC;
    default:
        return EIO;
    }
}

/* Passes on the result of a Windows function. */
static bool succeeded(BOOL result)
{
    if (!result)
        errno = errno_of(GetLastError());
    return result;
}

static HANDLE handle_of(int descriptor)
{
    return (HANDLE)_get_osfhandle(descriptor); /* NOLINT(performance-no-int-to-ptr) */
}

/* With no access, this opens a folder too, and a file that another program keeps to itself. */
static HANDLE open_handle(const char *path, DWORD access, DWORD disposition)
{
    HANDLE handle = CreateFileW(WIDE(path), access, SHARE_ALL, NULL, disposition,
                                access == 0 ? FILE_FLAG_BACKUP_SEMANTICS : 0, NULL);
    return succeeded(handle != INVALID_HANDLE_VALUE) ? handle : NULL;
}

static uint64_t joined(DWORD high, DWORD low)
{
    return (uint64_t)high << 32 | low;
}

bsp_file_stamp bsp_file_stamp_of(const char *path)
{
    /* The clock counts tenths of a microsecond from 1601, which a double would round. */
    const uint64_t ticks_to_1970 = UINT64_C(116444736000000000);
    HANDLE handle = open_handle(path, 0, OPEN_EXISTING);
    if (!handle)
        return (bsp_file_stamp){.type = BSP_FILE_ABSENT};
    BY_HANDLE_FILE_INFORMATION info;
    const bool is_on_disk =
        GetFileType(handle) == FILE_TYPE_DISK && GetFileInformationByHandle(handle, &info);
    CloseHandle(handle);
    if (!is_on_disk)
        return (bsp_file_stamp){.type = BSP_FILE_DEVICE};
    const uint64_t ticks =
        joined(info.ftLastWriteTime.dwHighDateTime, info.ftLastWriteTime.dwLowDateTime);
    return (bsp_file_stamp){
        info.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? BSP_FILE_FOLDER : BSP_FILE_REGULAR,
        info.dwVolumeSerialNumber, joined(info.nFileIndexHigh, info.nFileIndexLow),
        joined(info.nFileSizeHigh, info.nFileSizeLow),
        (double)(int64_t)(ticks - ticks_to_1970) / 10};
}

int bsp_os_open(const char *path, bsp_open_mode mode)
{
    if (mode == BSP_OPEN_READ && strcmp(path, "/dev/stdin") == 0)
        return _dup(BSP_STDIN);
    HANDLE handle = open_handle(path, mode == BSP_OPEN_READ ? GENERIC_READ : GENERIC_WRITE,
                                mode == BSP_OPEN_CREATE ? CREATE_NEW : OPEN_EXISTING);
    if (!handle)
        return -1;
    const int descriptor = _open_osfhandle((intptr_t)handle, _O_BINARY | _O_NOINHERIT);
    if (descriptor < 0)
        CloseHandle(handle);
    return descriptor;
}

void bsp_os_close(int descriptor)
{
    const int cause = errno;
    _close(descriptor);
    errno = cause;
}

ptrdiff_t bsp_os_read(int descriptor, void *buffer, size_t size)
{
    return _read(descriptor, buffer, (unsigned)BSP_MIN(size, (size_t)LARGEST_TRANSFER));
}

bool bsp_os_write(int descriptor, bsp_bytes bytes)
{
    for (size_t done = 0; done < bytes.size;) {
        const DWORD size = (DWORD)BSP_MIN(bytes.size - done, (size_t)LARGEST_TRANSFER);
        DWORD written = 0;
        if (!succeeded(WriteFile(handle_of(descriptor), bytes.data + done, size, &written, NULL)))
            return false;
        done += written;
    }
    return true;
}

bool bsp_os_flush(int descriptor)
{
    const BOOL flushed = FlushFileBuffers(handle_of(descriptor));
    return succeeded(flushed || GetLastError() == ERROR_INVALID_FUNCTION ||
                     GetLastError() == ERROR_NOT_SUPPORTED);
}

/* A new file takes its rights from its folder, as the old one most likely did. */
void bsp_os_copy_attributes(const char *path, int descriptor)
{
    (void)path;
    (void)descriptor;
}

/* Virus scanners and indexers hold a fresh file for a moment, so a refusal gets a few more tries.
 * Windows denies access both to a file that is in use and to one that is read-only. */
static bool retry_while_busy(const wchar_t *from, const wchar_t *target)
{
    enum { TRIES = 10, PAUSE_MILLISECONDS = 50 };
    for (int i = 1;; i++) {
        if (succeeded(from ? MoveFileExW(from, target, MOVEFILE_REPLACE_EXISTING)
                           : DeleteFileW(target)))
            return true;
        if (errno == EACCES && !(GetFileAttributesW(target) & FILE_ATTRIBUTE_READONLY))
            errno = EBUSY;
        if (errno != EBUSY || i == TRIES)
            return false;
        Sleep(PAUSE_MILLISECONDS);
    }
}

bool bsp_os_rename(const char *from, const char *to)
{
    return retry_while_busy(WIDE(from), WIDE(to));
}

bool bsp_os_remove(const char *path)
{
    return retry_while_busy(NULL, WIDE(path));
}

bool bsp_os_link(const char *existing, const char *new_name)
{
    return succeeded(CreateHardLinkW(WIDE(new_name), WIDE(existing), NULL));
}

bool bsp_os_make_folder(const char *path)
{
    return succeeded(CreateDirectoryW(WIDE(path), NULL));
}

const char *bsp_os_real_path(bsp_arena *arena, const char *path)
{
    HANDLE handle = open_handle(path, 0, OPEN_EXISTING);
    if (!handle)
        return NULL;
    bsp_wide_path real;
    const DWORD length = GetFinalPathNameByHandleW(handle, real.text, BSP_LONGEST_PATH, 0);
    CloseHandle(handle);
    if (length == 0 || length >= BSP_LONGEST_PATH) /* Some virtual drives cannot say. */
        wcscpy(real.text, WIDE(path));

    char *const text = bsp_narrow(arena, real.text);
    for (char *at = text; (at = strchr(at, '\\'));)
        *at = '/';
    if (strncmp(text, "//?/UNC/", strlen("//?/UNC/")) == 0)
        return bsp_alloc_printf(arena, "/%s", text + strlen("//?/UNC"));
    return strncmp(text, "//?/", strlen("//?/")) == 0 ? text + strlen("//?/") : text;
}

/* Only a link that leads to a file can be followed. */
const char *bsp_os_read_link(bsp_arena *arena, const char *path)
{
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(WIDE(path), &entry);
    if (search == INVALID_HANDLE_VALUE)
        return NULL;
    FindClose(search);
    const bool is_link = entry.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT &&
                         entry.dwReserved0 == IO_REPARSE_TAG_SYMLINK;
    return is_link ? bsp_os_real_path(arena, path) : NULL;
}

static void close_search(void *search)
{
    FindClose(search);
}

void bsp_os_list(bsp_arena *scratch, const char *folder, const char *prefix,
                 bsp_name_visitor *visit, void *context)
{
    bsp_arena *const owner = bsp_arena_child(scratch);
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(WIDE(bsp_alloc_printf(owner, "%s/%s*", folder, prefix)), &entry);
    if (search != INVALID_HANDLE_VALUE) {
        bsp_arena_defer(owner, close_search, search);
        do
            visit(context, bsp_narrow(owner, entry.cFileName));
        while (FindNextFileW(search, &entry));
    }
    bsp_arena_free(owner);
}

/* A process number means nothing on another machine, so nobody may have the file open either. */
bool bsp_os_is_abandoned(const char *path, uint32_t process)
{
    HANDLE maker = OpenProcess(SYNCHRONIZE, FALSE, process);
    const bool is_alive = maker && WaitForSingleObject(maker, 0) == WAIT_TIMEOUT;
    if (maker)
        CloseHandle(maker);
    if (is_alive)
        return false;
    HANDLE alone = CreateFileW(WIDE(path), GENERIC_READ, 0, NULL, OPEN_EXISTING, 0, NULL);
    return alone != INVALID_HANDLE_VALUE && CloseHandle(alone);
}

/* A folder cannot be locked, and the lock is held so briefly that one serves for all. */
intptr_t bsp_os_lock_folder(const char *folder, double seconds)
{
    (void)folder;
    HANDLE mutex = CreateMutexW(NULL, FALSE, L"bsp-tools renames");
    if (mutex)
        WaitForSingleObject(mutex, (DWORD)(seconds * 1000));
    return (intptr_t)mutex;
}

void bsp_os_unlock(intptr_t lock)
{
    HANDLE mutex = (HANDLE)lock; /* NOLINT(performance-no-int-to-ptr) */
    if (mutex) {
        ReleaseMutex(mutex);
        CloseHandle(mutex);
    }
}

void bsp_os_describe_error(int number, char *text, size_t size)
{
    snprintf(text, size, "%s",
             number == EBUSY
                 ? "another program, such as the engine, has it open; close that and run again"
                 : strerror(number));
}

#else
typedef int bsp_os_is_not_windows; /* C allows no empty file. */
#endif
