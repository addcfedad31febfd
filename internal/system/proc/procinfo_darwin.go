package proc

import (
	"encoding/binary"
	"unsafe"

	"golang.org/x/sys/unix"
)

// These are from xnu's sys/proc_info.h and sys/proc_info_private.h. Without cgo there is no libproc,
// whose functions only pass their arguments on to this system call.
const (
	callListPIDs, callPIDInfo, callFDInfo = 1, 2, 3

	byParent = 6 // PROC_PPID_ONLY

	listFDs     = 1 // PROC_PIDLISTFDS: a proc_fdinfo, which is a descriptor and its type, for each
	fdTypeVnode = 1

	taskInfo, taskInfoSize, runningThreadsAt = 4, 96, 88    // PROC_PIDTASKINFO: proc_taskinfo, pti_numrunning
	cwdInfo, cwdInfoSize, cwdPathAt          = 9, 2352, 152 // PROC_PIDVNODEPATHINFO: proc_vnodepathinfo, pvi_cdir.vip_path
	fileInfo, fileInfoSize, filePathAt       = 2, 1200, 176 // PROC_PIDFDVNODEPATHINFO: vnode_fdinfowithpath, pvip.vip_path
)

// procInfo fills the buffer and returns the bytes written. With no buffer, a list gives the size that it needs.
func procInfo(call, pid, flavor, arg int, buffer []byte) (int, error) {
	n, _, errno := unix.Syscall6(unix.SYS_PROC_INFO, uintptr(call), uintptr(pid), uintptr(flavor), uintptr(arg),
		uintptr(unsafe.Pointer(unsafe.SliceData(buffer))), uintptr(len(buffer)))
	if errno != 0 {
		return 0, errno
	}
	return int(int32(n)), nil
}

// listOf returns the 32-bit numbers of a list, or none for a process that is out of reach.
func listOf(call, pid, flavor int) []int {
	size, _ := procInfo(call, pid, flavor, 0, nil)
	if size <= 0 {
		return nil
	}
	buffer := make([]byte, size)
	size, _ = procInfo(call, pid, flavor, 0, buffer)
	list := make([]int, min(size, len(buffer))/4)
	for i := range list {
		list[i] = int(int32(binary.NativeEndian.Uint32(buffer[4*i:])))
	}
	return list
}
