//go:build !linux

package host

import "syscall"

func duplicate(from, to int) error {
	return syscall.Dup2(from, to)
}
