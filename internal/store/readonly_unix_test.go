//go:build unix

package store

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestOpenReadOnly_KilledWriterInReadOnlyDirectory(t *testing.T) {
	for name, fileMode := range map[string]os.FileMode{"read-only files": 0o444, "writable files": 0o666} {
		t.Run(name, func(t *testing.T) {
			directory := t.TempDir()
			path := filepath.Join(directory, "history.db")
			s := mustOpen(t, path)
			mustAdd(t, s, newObservation(1, "cart=f"))
			expected := mustExport(t, s)
			killWriter(t, path)

			reader := newRoleCommand(t, "reader", path)
			// Permissions do not restrict root, so the reader then runs as another user, from a copy that it may execute.
			if os.Geteuid() == 0 {
				const nobody = 65534
				reader.Path = filepath.Join(directory, "reader")
				reader.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
				assertNoError(t, copyFile(os.Args[0], reader.Path))
				assertNoError(t, os.Chmod(reader.Path, 0o555))
				assertNoError(t, os.Chmod(filepath.Dir(directory), 0o755))
			}
			assertNoError(t, os.Chmod(path, fileMode))
			assertNoError(t, os.Chmod(path+journalSuffix, fileMode))
			assertNoError(t, os.Chmod(directory, 0o555))
			t.Cleanup(func() { assertNoError(t, os.Chmod(directory, 0o755)) })

			actual, err := reader.Output()
			assertNoError(t, err)
			assertEqual(t, expected, string(actual))
		})
	}
}
